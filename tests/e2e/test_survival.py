"""Real programs on networks and folders that fail."""

import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.disks import fill
from tests.support.duels import agreed, finish, player, verified
from tests.support.needs import need_programs, need_root, until
from tests.support.programs import Program
from tests.support.slow_folder import SlowFolder
from tests.support.suspensions import RED, SuspendedMatch

pytestmark = pytest.mark.e2e

ENDLESS = "--score-to", 999
FOLDER_ONLY = "--link", "folder", "--folder"


def playing(swars, hosts, *options):
    programs = [swars(*player(n, *ENDLESS, *options), host=hosts[n - 1]) for n in (1, 2)]
    for program in programs:
        program.says("match started")
    return programs


def after(action, programs, text):
    """Do something, and wait for each program to say `text` once more."""
    counts = [program.output.count(text) for program in programs]
    action()
    for program, count in zip(programs, counts, strict=True):
        program.says(text, count + 1)


def test_udp_joins_on_a_slow_lossy_network(swars, network):
    hosts = network.host(delay_ms=50), network.host()
    for host in hosts:
        host.lose_incoming(5)
    report = agreed(*(swars(*player(n, "--time-limit", 4), host=hosts[n - 1]) for n in (1, 2)))
    assert report["net"]["first_arrivals"]["udp"] > 50
    assert report["net"]["rtt_ms"] >= 95


@pytest.mark.parametrize("deaf", [(0,), (0, 1)])
def test_a_match_moves_to_the_folder_and_back(swars, network, tmp_path, deaf):
    hosts = network.host(), network.host()
    programs = playing(swars, hosts, "--folder", tmp_path)
    after(lambda: [hosts[n].drop_incoming() for n in deaf], programs, "through the shared folder")
    after(lambda: [hosts[n].heal() for n in deaf], programs, "through the network")
    assert finish(*programs)["net"]["first_arrivals"]["folder"] > 30


def test_players_who_meet_in_a_folder_move_to_a_network_without_broadcast(swars, network, tmp_path):
    hosts = network.host(), network.host()
    for host in hosts:
        host.drop_incoming("udp dport 29169")
    options = "--folder", tmp_path, "--time-limit", 2
    report = agreed(*(swars(*player(n, *options), host=hosts[n - 1]) for n in (1, 2)))
    assert report["net"]["first_arrivals"]["zmq"] > 0


@pytest.mark.parametrize("link", ["zmq", "udp"])
def test_a_match_resumes_at_a_changed_address(swars, network, link):
    hosts = network.host(), network.host()
    programs = playing(swars, hosts, "--link", link)
    after(lambda: hosts[0].ip("address flush dev eth0"), programs, "paused")
    after(lambda: hosts[0].ip("address add 10.77.0.99/24 brd + dev eth0"), programs, "resumed")
    finish(*programs)


@pytest.mark.long
def test_after_a_long_outage_both_say_so_and_both_replays_open(swars, network):
    hosts = network.host(), network.host()
    programs = playing(swars, hosts)
    hosts[0].ip("link set eth0 down")
    for program in programs:
        assert program.status() == 1
        assert "The connection was lost for 30 s" in program.output
        assert (program.report["outcome"], program.report["reason"]) == ("aborted", "timeout")
        assert verified(swars, program) | {"net": program.report["net"]} == program.report


def test_a_suspended_player_resumes_on_zeromq_alone_and_is_still_watched(swars, network):
    match = SuspendedMatch(network, [swars] * 3, links="zmq")
    match.until_playing()
    match.suspend(RED, 6)
    match.finish()


@pytest.mark.parametrize(("victim", "through_folder"), [(0, False), (1, False), (1, True)])
def test_a_killed_program_rejoins_its_match(swars, network, tmp_path, victim, through_folder):
    hosts = network.host(), network.host()
    options = (*FOLDER_ONLY, tmp_path) if through_folder else ()
    programs = playing(swars, hosts, *options)
    killed, survivor = programs[victim], programs[1 - victim]
    after(killed.kill, [survivor], "paused")
    same_home = {"SWARS_HOME": str(killed.folder / "home")}
    restarted = swars(*player(victim + 1, *ENDLESS, *options), host=hosts[victim], env=same_home)
    restarted.says("Rejoined the match")
    until(lambda: survivor.output.rfind("resumed") > survivor.output.rfind("paused"))
    programs[victim] = restarted
    report = finish(*programs)
    assert verified(swars, restarted)["state_hash"] == report["state_hash"]
    assert [path.suffix for path in (killed.folder / "home" / "replays").iterdir()] == [".swars"]


def test_a_folder_match_opens_no_socket(swars, tmp_path):
    need_programs("strace")
    calls = tmp_path / "calls.txt"
    traced = "strace", "-f", "--seccomp-bpf", "-e", "trace=socket,socketpair,unlink", "-o", calls
    options = *FOLDER_ONLY, tmp_path, "--time-limit", 1
    report = agreed(swars(*player(1, *options), prefix=traced), swars(*player(2, *options)))
    assert list(report["net"]["first_arrivals"]) == ["folder"]
    assert ".link" in calls.read_text()
    assert "socket" not in calls.read_text().replace(str(tmp_path), "")


def test_two_user_accounts_share_a_folder():
    need_root()
    need_programs("setpriv")
    root = Path(tempfile.mkdtemp())
    root.chmod(0o1777)
    # Each may read this checkout wherever it is, and write only as its own user.
    reader = "--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"
    umask, programs = os.umask(0o077), []
    try:
        for n in (1, 2):
            user = "setpriv", f"--reuid={60000 + n}", f"--regid={60000 + n}", "--clear-groups"
            options = *FOLDER_ONLY, root, "--time-limit", 1, "--player", n, "--ui", "none"
            programs.append(Program(root / str(n), options, (*user, *reader)))
        until(lambda: [p.stat().st_mode & 0o777 for p in root.glob("*.link")] == [0o644] * 2)
        for program in programs:
            assert program.status() == 0
            assert "match over: draw 0-0 (time)" in program.output
            assert "The replay is not being saved" in program.output
        assert not list(root.glob("*.link"))
    finally:
        os.umask(umask)
        for program in programs:
            program.kill()
        shutil.rmtree(root)


@pytest.mark.parametrize(("delay", "status", "words"), [(0.5, 0, "is slow"), (2, 1, "needs 1.8 s")])
def test_a_slow_folder_warns_and_a_slower_one_is_refused(swars, tmp_path, delay, status, words):
    with closing(SlowFolder(tmp_path, delay)) as folder:
        programs = [
            swars(*player(n, *FOLDER_ONLY, folder.ends[n - 1], "--time-limit", 2)) for n in (1, 2)
        ]
        for program in programs:
            assert program.status() == status
            assert words in program.output
        if status == 0:
            agreed(*programs)


@pytest.mark.parametrize(("mount", "cause"), [("ro", "Read-only"), ("size=4k", "No space left")])
def test_a_read_only_or_full_folder_is_explained(swars, tmp_path, mount, cause):
    need_root()
    need_programs("unshare")
    folder = tmp_path / "share"
    folder.mkdir()
    script = f'mount -t tmpfs -o {mount} none "$0"; cat /dev/zero 2>/dev/null >"$0/x"; exec "$@"'
    mounted = "unshare", "--mount", "sh", "-c", script, folder
    program = swars(*player(1, *FOLDER_ONLY, folder), prefix=mounted)
    assert program.status() == 1
    assert f"Cannot write in the shared folder {folder}: {cause}" in program.output


def test_two_doctors_measure_a_folder_and_one_finds_blocked_udp(swars, network, tmp_path):
    hosts = network.host(), network.host()
    hosts[1].nft(
        "table inet f { chain c { type filter hook input priority 0; meta l4proto udp drop; }; }"
    )
    well, blocked = (swars("doctor", "--folder", tmp_path, host=host) for host in hosts)
    assert (well.status(), blocked.status()) == (0, 0)
    assert "ok    udp" in well.output
    assert "warn  udp" in blocked.output
    assert "warn  broadcast" in blocked.output
    assert "there and back" in well.output


def test_with_no_display_a_full_disk_is_told_of_and_keeps_no_empty_replay(small_disk, swars):
    disk = small_disk(16)
    fill(disk)
    options = "--vs-bot", "idle", "--time-limit", 1, "--ui", "none"
    program = swars(*options, env={"SWARS_HOME": str(disk)})
    assert program.status() == 0
    assert program.output.index("is not being saved") < program.output.index("match started")
    assert f"This match is not in {disk / 'records.json'}: " in program.output
    assert list((disk / "replays").iterdir()) == []
