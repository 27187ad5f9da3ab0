"""Under `pytest -n`, gives a test marked `alone` the whole machine."""

import os

import pytest


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item):
    if "PYTEST_XDIST_WORKER" not in os.environ or os.name != "posix":
        return (yield)
    import fcntl

    shared = item.config._tmp_path_factory.getbasetemp().parent
    with (shared / "queue").open("a") as queue, (shared / "machine").open("a") as machine:
        # Whoever waits for the machine holds the queue, so that nobody slips in ahead.
        fcntl.flock(queue, fcntl.LOCK_EX)
        fcntl.flock(machine, fcntl.LOCK_EX if item.get_closest_marker("alone") else fcntl.LOCK_SH)
        fcntl.flock(queue, fcntl.LOCK_UN)
        return (yield)
