"""What a test needs of the machine: a skip on a user's, a failure in CI."""

import os
import shutil
import time

import pytest


def need(condition, what):
    if not condition:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def need_programs(*names):
    for name in names:
        need(shutil.which(name), name)


def need_root():
    need(hasattr(os, "geteuid") and os.geteuid() == 0, "root")


def until(condition, what="the condition", timeout=60):
    """Wait for `condition()` to be true, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value
