"""A released game's settings, records and replays, after an upgrade."""

import json
import shutil

from tests.support.duels import HEADLESS, verified
from tests.support.release import against_a_release, at_home, lost, output_of

pytestmark = against_a_release

LOSE_A_MATCH = "--vs-bot", "hard", "--score-to", 1, *HEADLESS


def test_settings_records_and_replays_open_whole_and_go_on_growing(release, old, new, tmp_path):
    home = tmp_path / "player"
    home.mkdir()
    env = at_home(home)
    settings = {
        "name": "Zoë",
        "initials": "ZED",
        "shared_folder": str(tmp_path),
        "volume": 40,
        "mute": True,
        "reduced_motion": True,
        "full_screen": True,
        "tutorial_seen": True,
        "keys": {"fire": ["left_click", "x"], "move": ["space"]},
    }
    # A high score and a won level take a person to make. The release writes them out again below.
    shutil.copy(release.source / "tests" / "samples" / "records-1.json", home / "records.json")
    old.ask("stored_files.py", json.dumps(settings), env=env)
    match = old(*LOSE_A_MATCH, env=env)
    output_of(match)
    before = old.ask("stored_files.py", env=env)
    assert lost(settings, before["settings"]) == []
    assert lost({"name": "Zoë", "losses": 8}, before["records"]["standings"][0]) == []

    assert lost(before, new.ask("stored_files.py", env=env)) == []
    assert lost(match.report, verified(new, match)) == []

    output_of(new(*LOSE_A_MATCH, env=env))
    after = new.ask("stored_files.py", json.dumps({"volume": 55}), env=env)
    before["settings"]["volume"] = 55
    before["records"]["standings"][0]["losses"] = 9
    before["records"]["counted"].append(after["records"]["counted"][-1])
    assert lost(before, after) == []
