"""A released player against today's, with no lobby. `versions` puts each on either side."""

import pytest

from tests.support.duels import HEADLESS, agreed, ending, finish, player, verified
from tests.support.needs import until
from tests.support.release import against_a_release, at_home, lost, output_of, two_places

pytestmark = against_a_release

ENDLESS = "--score-to", 999


def duel(versions, places, *options):
    return [versions[slot](*player(slot + 1, *places[slot], *options)) for slot in (0, 1)]


@pytest.mark.parametrize("link", ["zmq", "udp", "folder"])
def test_the_versions_agree_over_each_link_and_verify_each_others_replay(versions, link, tmp_path):
    options = "--link", link, "--folder", tmp_path, "--time-limit", 3
    programs = duel(versions, two_places(), *options)
    assert agreed(*programs)["ticks"] == 180
    for program, other_version in zip(programs, versions[::-1], strict=True):
        assert list(program.report["net"]["first_arrivals"]) == [link]
        check = verified(other_version, program)
        assert (ending(check), check["outcome"]) == (
            ending(program.report),
            program.report["outcome"],
        )


@pytest.mark.parametrize("mode", ["ranked", "orbit", "rodeo", "swarm"])
def test_a_released_player_takes_the_rules_that_todays_offers(old, new, mode):
    programs = duel((new, old), two_places(), "--mode", mode, "--time-limit", 3)
    for program in programs:
        output_of(program)
    todays, released = (program.report for program in programs)
    assert (released["mode"], ending(released)) == (mode, ending(todays))
    assert lost(dict.fromkeys(released), dict.fromkeys(todays)) == []
    assert lost(dict.fromkeys(released["net"]), dict.fromkeys(todays["net"])) == []


def test_the_versions_find_each_other_by_beacon_and_so_does_a_spectator(versions, network, new):
    hosts = [network.host(ipv6=True) for _ in range(3)]
    new("host", host=hosts[2]).says("Ctrl+C")  # Its announcements must be in nobody's way.
    red = versions[0](*player(1, *ENDLESS), host=hosts[0])
    yellow = versions[1](*player(2, pilot="idle"), host=hosts[1])
    spectator = versions[1]("--watch", *HEADLESS, host=hosts[2])
    spectator.says("score 1-0")
    report = finish(red, yellow)
    assert (spectator.status(), ending(spectator.report)) == (0, ending(report))
    assert report["net"]["dropped"] == yellow.report["net"]["dropped"] == 0


def test_a_spectator_follows_a_match_of_the_other_version(versions):
    watching, playing = versions
    places = two_places()
    red = playing(*player(1, *ENDLESS, *places[0]))
    yellow = playing(*player(2, *places[1], pilot="idle"))
    red.says("match started")
    # Player 2's options point at player 1.
    spectator = watching("--watch", *HEADLESS, *places[1])
    spectator.says("score 1-0")
    report = finish(red, yellow)
    assert (spectator.status(), ending(spectator.report)) == (0, ending(report))


@pytest.mark.parametrize(
    ("survivor", "killed", "restarted", "slot"),
    [("old", "new", "new", 0), ("new", "old", "old", 1), ("old", "old", "new", 1)],
)
def test_a_killed_program_rejoins_across_versions(old, new, survivor, killed, restarted, slot):
    named, places = {"old": old, "new": new}, two_places()
    cast = {slot: named[killed], 1 - slot: named[survivor]}
    programs = duel(cast, places, *ENDLESS)
    victim, other = programs[slot], programs[1 - slot]
    for program in programs:
        program.says("match started")
    pauses = other.output.count("paused")
    victim.kill()
    other.says("paused", pauses + 1)
    home = at_home(victim.folder / "home")
    programs[slot] = named[restarted](*player(slot + 1, *ENDLESS, *places[slot]), env=home)
    programs[slot].says("Rejoined the match")
    until(lambda: other.output.rfind("resumed") > other.output.rfind("paused"), "play to resume")
    report = finish(*programs)
    assert ending(verified(named[survivor], programs[slot])) == ending(report)
