"""Cmd+Q, and Quit in the menu or the Dock.

Each sends the application `terminate:`, which ends the process with no Python code run.
"""

import ctypes
import ctypes.util
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_void_p

_METHOD = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)


@contextmanager
def instead_of_terminating(leave: Callable[[], None]) -> Iterator[None]:
    """Gives `terminate:` another body for the while, through the Objective-C runtime."""
    runtime = ctypes.CDLL(ctypes.util.find_library("objc"))

    def function(name: str, *arguments: type) -> Callable[..., int]:
        return ctypes.CFUNCTYPE(c_void_p, *arguments)((name, runtime))

    application = function("objc_getClass", c_char_p)(b"NSApplication")
    selector = function("sel_registerName", c_char_p)(b"terminate:")
    method = function("class_getInstanceMethod", c_void_p, c_void_p)(application, selector)
    set_body = function("method_setImplementation", c_void_p, c_void_p)
    ours = _METHOD(lambda *_: leave())
    original = set_body(method, ours)
    try:
        yield
    finally:
        set_body(method, original)
