import json
import shutil
import sys

import pytest

from lobby.server.browser_client import BrowserWait
from swars.browser.hosting import runtime as recipe
from swars.browser.hosting.offer import BrowserOffer, prepare
from swars.browser.hosting.packages import game_files
from swars.browser.hosting.programs import NotFetched, Programs
from tests.support.browsers import give_runtime
from tests.support.needs import until
from tests.support.plug_ins import lay_out_plug_in


def packed(monkeypatch, folder, metadata=""):
    lay_out_plug_in(folder, metadata=metadata)
    monkeypatch.syspath_prepend(folder)
    said = []
    return game_files(said.append), said


def test_a_page_gets_the_client_and_a_plug_in_with_what_that_requires(tmp_path, monkeypatch):
    needs = "Requires-Dist: numpy\nRequires-Dist: segno\nRequires-Dist: pyzmq; extra == 'x'\n"
    files, said = packed(monkeypatch, tmp_path, needs)
    wanted = {"example.py", "segno/encoder.py", "netcode/peer.py", "swars/assets/sounds/go.wav"}
    assert said == [] and wanted <= files.keys()
    assert b"tictactoe = example:TICTACTOE" in files["example-0.dist-info/entry_points.txt"]
    assert b"ranked = swars.modes" in files["swars-0.dist-info/entry_points.txt"]
    assert [n for n in files if n.startswith(("numpy", "zmq", "lobby/server", "..", "/"))] == []


@pytest.mark.parametrize(
    ("needed", "why"), [("pyzmq", "which is not plain Python"), ("not-here", "not-here")]
)
def test_a_plug_in_that_no_page_could_run_is_named_and_left_out(tmp_path, monkeypatch, needed, why):
    files, (said,) = packed(monkeypatch, tmp_path, f"Requires-Dist: {needed}\n")
    assert said.startswith("Browsers cannot play the mode tictactoe: ") and why in said
    assert [name for name in files if name.startswith("example")] == []


def test_the_lock_files_hash_everything_and_name_no_registry():
    locked = json.loads((recipe.SOURCE / "package-lock.json").read_bytes())["packages"]
    assert [k for k, v in locked.items() if k and ("resolved" in v or "integrity" not in v)] == []
    wheels = (recipe.SOURCE / "recipe" / "requirements.txt").read_text().splitlines()[1:]
    assert wheels and all("--hash=sha256:" in line and "://" not in line for line in wheels)


def test_with_no_node_the_host_is_told_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    offer = BrowserOffer(tmp_path, (said := []).append)
    offer.fetch_in_background()
    until(lambda: len(said) == 2, "the complaint")
    assert offer() is BrowserWait.MISSING
    assert "Node.js 18 or later" in said[1] and f'fetch-browser --data "{tmp_path}"' in said[1]


def test_a_program_ends_with_the_lobby(tmp_path):
    programs = Programs()
    programs.stop()
    with pytest.raises(NotFetched, match="has stopped"):
        programs.run("Python", [sys.executable, "-c", "open('ran', 'w')"], tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.e2e
def test_with_no_internet_a_damaged_copy_is_named_and_used_once_it_is_whole(tmp_path, runtime):
    give_runtime(tmp_path, runtime)
    whole = (script := next(tmp_path.rglob("ciphers.js.gz"))).read_bytes()
    script.write_bytes(whole[:1000])
    with pytest.raises(NotFetched, match=r"npm failed: .* With Node.js and the internet, run"):
        prepare(tmp_path, Programs(), (said := []).append)
    assert said[0] == f"{script} is missing or damaged."
    assert list((tmp_path / "browser").iterdir()) == [script.parent]
    (offer := BrowserOffer(tmp_path, said.append)).load()
    assert offer() is BrowserWait.MISSING
    script.write_bytes(whole)
    until(lambda: not isinstance(offer(), BrowserWait), "the copy to be noticed")


@pytest.mark.e2e
@pytest.mark.long
@pytest.mark.parametrize(
    ("file", "hash_start", "complaint"),
    [
        ("package-lock.json", '"integrity": "sha512-', "EINTEGRITY"),
        ("recipe/requirements.txt", "sha256:", "DO NOT MATCH"),
    ],
)
def test_a_download_with_another_hash_is_refused(
    tmp_path, monkeypatch, file, hash_start, complaint
):
    monkeypatch.delenv("npm_config_offline")
    source = tmp_path / "source"
    shutil.copytree(recipe.SOURCE, source, ignore=shutil.ignore_patterns("node_modules"))
    first, *parts = (source / file).read_text().split(hash_start)
    (source / file).write_text(hash_start.join((first, *(f"abab{part[4:]}" for part in parts))))
    monkeypatch.setattr(recipe, "SOURCE", source)
    with pytest.raises(NotFetched, match=complaint):
        prepare(tmp_path, Programs(), print)
