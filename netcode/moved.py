"""Import paths of release 1.0, for the programs that were written against it.

Only those are here without which `Session`, `Peer` or a link could not be called.
"""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

_NEW_PATHS = {
    "netcode.actions": "netcode.session.actions",
    "netcode.agreement": "netcode.session.agreement",
    "netcode.keys": "netcode.crypto.keys",
    "netcode.letters": "netcode.wire.control",
    "netcode.links.bundle": "netcode.transport",
    "netcode.packing": "netcode.wire.packing",
    "netcode.proof": "netcode.crypto.proof",
    "netcode.rejoin": "netcode.session.rejoin",
}
_OLD_NAMES = {"Transport": "Bundle", "ResumeKey": "Latchkey", "ControlMessage": "Letter"}


class _MovedModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _NEW_PATHS else None

    def exec_module(self, module: ModuleType) -> None:
        for name, value in vars(import_module(_NEW_PATHS[module.__name__])).items():
            if not name.startswith("_"):
                setattr(module, name, value)
                setattr(module, _OLD_NAMES.get(name, name), value)


def keep_old_paths() -> None:
    sys.meta_path.append(_MovedModules())
