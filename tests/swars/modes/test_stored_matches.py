"""Matches recorded once, which must play the same in every release, Python and numpy."""

import pytest

from swars.client.match.report import Report
from tests.support.mode_samples import match_path

ENDINGS = {
    "classic": ("win", "score", (5, 4), 1360, "e89fcc8e6f37ee7b"),
    "ranked": ("win", "score", (5, 4), 1171, "70ba5c42c7c9e507"),
    "orbit": ("win", "score", (5, 4), 1072, "d579fa37283503cb"),
    "rodeo": ("win", "score", (2, 1), 893, "4d86547e8b0714ba"),
    "swarm": ("loss", "time", (2685, 2535), 2400, "1ffc84b52a271886"),
}


@pytest.mark.parametrize("mode", ENDINGS)
def test_a_stored_match_ends_as_it_did(mode):
    report = Report.of_replay(match_path(mode))
    ending = report.outcome, report.reason, report.score, report.ticks, report.state_hash
    assert (report.mode, ending) == (mode, ENDINGS[mode])
