"""The guide's program and the example, as their readers would run them."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from tests.support.display import Display
from tests.support.needs import until

pytestmark = pytest.mark.e2e

CHECKOUT = Path(__file__).parents[2]
PADDLES = CHECKOUT / "examples" / "paddles.py"
GREEN, GREY = (0, 255, 127), (128, 128, 128)


@pytest.fixture
def lossy_hosts(network):
    """A round trip of 100 ms, and a tenth lost each way."""
    hosts = network.host(delay_ms=25, jitter_ms=5), network.host(delay_ms=25, jitter_ms=5)
    for host in hosts:
        host.lose_incoming(10)
    return hosts


@contextmanager
def running(host, *arguments, env=None):
    command = [*host.prefix, sys.executable, *arguments]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | (env or {}), **output) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(process):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0, output
    return output


def test_the_guides_program_plays_between_two_hosts_on_a_lossy_link(lossy_hosts, tmp_path):
    guide = (CHECKOUT / "docs" / "netcode.md").read_text(encoding="utf-8")
    script = tmp_path / "tug.py"
    script.write_text(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1], encoding="utf-8")
    with running(lossy_hosts[0], script, "0") as one, running(lossy_hosts[1], script, "1") as two:
        endings = [output_of(process).strip().rpartition(" ") for process in (one, two)]
    assert endings[0][0] == endings[1][0]
    assert "50" in endings[0][0]
    assert sorted(ending[2] for ending in endings) in (["loss", "win"], ["draw", "draw"])


def test_the_examples_rules_pass_the_check():
    said = subprocess.check_output([sys.executable, PADDLES, "check"], text=True)
    assert said == "The rules are deterministic.\n"


def test_the_example_plays_in_two_windows_on_a_lossy_link(lossy_hosts):
    with ExitStack() as stack:
        displays = [stack.enter_context(closing(Display((800, 500)))) for _ in range(2)]
        players = [
            stack.enter_context(running(host, PADDLES, side, env=display.env))
            for host, side, display in zip(lossy_hosts, ("left", "right"), displays, strict=True)
        ]

        def bats(display, left_y, right_y):
            picture = display.grab()
            return picture.getpixel((30, left_y)), picture.getpixel((770, right_y))

        until(lambda: bats(displays[1], 250, 250) == (GREY, GREEN), "the countdown")
        until(lambda: bats(displays[0], 250, 250) == (GREEN, GREY), "the countdown")
        for display, y in zip(displays, (20, 480), strict=True):
            display.xdotool("mousemove", 400, y)
        until(lambda: bats(displays[0], 20, 480) == (GREEN, GREY), "both bats to move")
        until(lambda: bats(displays[1], 20, 480) == (GREY, GREEN), "both bats to move")
        if folder := displays[0].screenshots:
            displays[0].grab().save(Path(folder, "paddles.png"))
        endings = [output_of(player).splitlines()[-1] for player in players]
    assert re.fullmatch(r"\d - \d: (win|loss) after \d+ ticks \(score\)", endings[0])
    swapped = re.sub("win|loss", lambda word: {"win": "loss", "loss": "win"}[word[0]], endings[0])
    assert endings[1] == swapped
