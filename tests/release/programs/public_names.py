"""Prints the public classes and functions of the given modules, and how each may be called.

MODULE.* is every module of a package, and MODULE:NAME is only that name.
"""

import inspect
import json
import pkgutil
import sys
from enum import Enum
from importlib import import_module

PACKAGES = "netcode", "lobby", "swars"


def parameters(function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:  # An exception that has only the built-in constructor.
        return None
    return [[p.name, p.kind.name, p.default is not p.empty] for p in found]


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.split(".")[0] in PACKAGES]
    names = {name for base in ours for name in vars(base)}
    return sorted(name for name in names if not name.startswith("_"))


def describe(module, only):
    for name, value in vars(module).items():
        defined_here = getattr(value, "__module__", None) == module.__name__
        offered = name in getattr(module, "__all__", ())
        if name.startswith("_") or only not in ("", name) or not (defined_here or offered):
            continue
        path = f"{module.__name__}:{name}"
        if not inspect.isclass(value):
            yield path, parameters(value) if inspect.isroutine(value) else None
            continue
        is_constructed = not (issubclass(value, Enum) or getattr(value, "_is_protocol", False))
        yield path, parameters(value) if is_constructed else None
        for member in members(value):
            found = getattr(value, member)
            is_method = inspect.isfunction(found) or inspect.ismethod(found)
            yield f"{path}.{member}", parameters(found) if is_method else None


def modules(name):
    if not name.endswith(".*"):
        return [import_module(name)]
    package = import_module(name[:-2])
    return [import_module(m.name) for m in pkgutil.walk_packages(package.__path__, name[:-1])]


said = {}
for asked in sys.argv[1:]:
    name, _, only = asked.partition(":")
    for module in modules(name):
        said.update(describe(module, only))
print(json.dumps(said))
