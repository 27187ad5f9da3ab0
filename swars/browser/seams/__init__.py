"""The browser's own form of each module through which the client touches a computer."""

import sys
from importlib import import_module

SEAMS = {
    "netcode.crypto.primitives": "swars.browser.seams.primitives",
    "swars.client.system": "swars.browser.seams.system",
    "swars.client.online.network": "swars.browser.seams.network",
}


def install() -> None:
    """Before anything else of the game is imported."""
    for name, ours in SEAMS.items():
        module = sys.modules[name] = import_module(ours)
        package, _, child = name.rpartition(".")
        setattr(import_module(package), child, module)
