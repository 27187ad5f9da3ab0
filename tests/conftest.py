import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

pytest_plugins = [
    "tests.support.display",
    "tests.support.lobbies",
    "tests.support.network",
    "tests.support.postgres",
    "tests.support.programs",
    "tests.support.terminal",
    "tests.support.turns",
]


def pytest_addoption(parser):
    parser.addoption("--e2e", action="store_true", help="also drive real programs in real time")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--e2e") or os.environ.get("CI") == "true":
        return
    slow = [item for item in items if item.get_closest_marker("e2e")]
    config.hook.pytest_deselected(items=slow)
    items[:] = [item for item in items if item not in slow]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the settings or replays of whoever runs it."""
    monkeypatch.setenv("SWARS_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
