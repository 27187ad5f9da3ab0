"""Prints the settings and records as the game reads them, after saving any settings given."""

import json
import pkgutil
import sys
from dataclasses import asdict
from importlib import import_module

import swars.client


def internal(name):
    """Each version may keep it in another module."""
    for found in pkgutil.walk_packages(swars.client.__path__, "swars.client."):
        if hasattr(module := import_module(found.name), name):
            return getattr(module, name)
    raise LookupError(f"swars.client has no {name}")


for changes in sys.argv[1:]:
    internal("SettingsFile")().change(**json.loads(changes))
settings, records = internal("SettingsFile")(), internal("load_records")()
said = {"settings": asdict(settings.current), "problem": settings.problem}
print(json.dumps(said | {"records": asdict(records)}, default=str))
