"""However the program is closed, the opponent is told at once and the report is written."""

import ctypes
import os
import signal
import subprocess
import sys
from ctypes import c_int, c_long, c_ulong, c_void_p
from ctypes.util import find_library

import psutil
import pytest

from tests.support.needs import need, until

pytestmark = pytest.mark.e2e

# What Cocoa does for Cmd+Q, in any Objective-C runtime: here `terminate:` exits with status 9.
COCOA = """
import os
from ctypes import CDLL, CFUNCTYPE, c_char_p, c_size_t, c_void_p as ptr
from ctypes.util import find_library
from swars.window.macos_quit import instead_of_terminating

def call(name, types, *arguments):
    return CFUNCTYPE(ptr, *types)((name, runtime))(*arguments)

def command_q():
    body = call("class_getMethodImplementation", [ptr, ptr], application, terminate)
    Method(body)(None, terminate, None)

runtime, Method = CDLL(find_library("objc")), CFUNCTYPE(None, ptr, ptr, ptr)
application = call("objc_allocateClassPair", [ptr, c_char_p, c_size_t], None, b"NSApplication", 0)
terminate, end = call("sel_registerName", [c_char_p], b"terminate:"), Method(lambda *_: os._exit(9))
call("class_addMethod", [ptr, ptr, ptr, c_char_p], application, terminate, end, b"v@:@")
call("objc_registerClassPair", [ptr], application)
with instead_of_terminating(lambda: print("left", flush=True)):
    command_q()
command_q()
"""


@pytest.fixture
def lan(request):
    room = f"{os.getpid()}-{request.node.name[-20:]}"
    return "--bind", "127.0.0.1", "--room", room, "--report", "report.json"


def assert_left_as_by_q(leaver, stayer):
    """An opponent who is not told reports a timeout."""
    assert stayer.status() == 0
    assert (stayer.report["outcome"], stayer.report["reason"]) == ("win", "quit")
    assert (leaver.report["outcome"], leaver.report["reason"]) == ("loss", "quit")
    assert leaver.report["state_hash"] == stayer.report["state_hash"]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def click_the_close_button(window):
    """As a window manager does."""

    class Message(ctypes.Structure):
        _fields_ = (
            *[("type", c_int), ("serial", c_ulong), ("sent", c_int), ("display", c_void_p)],
            *[("window", c_ulong), ("kind", c_ulong), ("format", c_int), ("data", c_long * 24)],
        )

    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = c_void_p
    server = c_void_p(x11.XOpenDisplay(window.display.name.encode()))
    kind, delete = (x11.XInternAtom(server, n, 0) for n in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    message = Message(type=33, window=window.id, kind=kind, format=32, data=(delete,))
    x11.XSendEvent(server, c_ulong(window.id), 0, c_long(0), ctypes.byref(message))
    x11.XCloseDisplay(server)


@pytest.mark.parametrize("way", ["kill-pane", "SIGHUP", "kill-pane, with no signal"])
def test_closing_the_terminal(terminal, swars, lan, way):
    deaf = ("sh", "-c", "trap '' HUP; exec \"$@\"", "sh") if "no signal" in way else ()
    stayer = swars("--player", 1, "--ui", "none", *lan)
    leaver = terminal("--player", 2, "--ui", "terminal", *lan, prefix=deaf)
    stayer.says("match started")
    program = psutil.Process(leaver.shell_id).children()[0]
    try:
        if way == "SIGHUP":
            program.send_signal(signal.SIGHUP)
            assert (leaver.status(), leaver.taken_over) == (0, False)
        else:
            leaver.kill_pane()
        until(lambda: has_ended(program), "the program to end", 20)
    finally:
        if not has_ended(program):
            program.kill()
    assert_left_as_by_q(leaver, stayer)


@pytest.mark.parametrize("way", ["button", "SIGHUP"])
def test_closing_the_window_or_the_terminal_that_started_it(display, swars, lan, way):
    stayer = swars("--player", 1, "--ui", "none", *lan)
    window = display.open(swars, "--player", 2, *lan)
    window.playing()
    if way == "button":
        click_the_close_button(window)
    else:
        window.program.process.send_signal(signal.SIGHUP)
    assert window.program.status() == 0
    assert_left_as_by_q(window.program, stayer)


def test_command_q_leaves_instead_of_ending_the_process():
    need(sys.platform == "linux" and find_library("objc"), "GNU's Objective-C runtime")
    done = subprocess.run([sys.executable, "-c", COCOA], capture_output=True, text=True)
    assert (done.stdout, done.stderr, done.returncode) == ("left\n", "", 9)
