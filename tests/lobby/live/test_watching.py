"""Matches streamed to a real lobby, and watched with the real driver."""

from lobby.messages import Cancel, Ticket
from lobby.messages.challenging import AskRematch
from lobby.messages.live import LiveRecords, StreamPace, Watching
from lobby.server.hosting import moderation
from lobby.server.live import streams
from swars.client.match.snapshot import Phase
from swars.client.online import watch
from tests.support.lobbies import Duel
from tests.support.needs import until
from tests.support.viewers import Watcher, challenge, is_true, kept_rows, on_now, stream


def ending_of(snapshot):
    return snapshot.outcome, snapshot.report.state_hash


def true_ending(duel):
    return duel.played.outcome, duel.played.state_hash.hex()


def test_a_late_viewer_catches_up_and_ends_on_the_ruling_and_nothing_is_kept(lobby):
    duel = challenge(lobby, rated=True).play(until_score=1).play(ticks=70)
    stream(duel, 0)
    (listed,) = on_now(lobby)
    assert [(p.username, p.rating) for p in listed.players] == [
        (n, 1500) for n in duel.header.names
    ]
    assert (listed.rated, listed.score, listed.ticks) == (True, (1, 0), duel.played.tick)
    viewer = Watcher(lobby)
    shown = viewer.reaches(duel.played.tick)
    assert (is_true(shown, duel), shown.ratings) == (True, (1500, 1500))
    until(lambda: on_now(lobby)[0].viewers == 1, "the viewer to be counted")

    stream(duel.play(), 1, last=True)
    assert viewer.until(lambda shown: shown.notice == watch.AWAITING_RULING).outcome is None
    assert kept_rows(lobby) == 4
    duel.finish()
    assert ending_of(viewer.ends()) == true_ending(duel)
    until(lambda: kept_rows(lobby) == 0, "the streams to be deleted")
    assert on_now(lobby) == []
    afterwards = Watcher(lobby, match=duel.header.match_id.hex())
    assert ending_of(afterwards.ends()) == true_ending(duel)


def test_the_list_puts_the_strongest_first_and_leaves_out_what_is_private_or_silent(sqlite_lobby):
    lobby = sqlite_lobby
    guests = challenge(lobby, lobby.person("Cy", guest=True), lobby.person("Di", guest=True))
    members, secret = challenge(lobby), challenge(lobby, "Eve", "Fay", private=True)
    challenge(lobby, "Gus", "Hal")
    for duel in (members, guests):
        stream(duel.play(ticks=10), 0)
    secret.play(ticks=10).players[0].say(
        LiveRecords(secret.header.match_id, (secret.span(0), secret.span(1)))
    )
    assert secret.players[0].expect(StreamPace).seconds == 0
    assert [match.id for match in on_now(lobby)] == [
        duel.header.match_id.hex() for duel in (members, guests)
    ]
    assert (on_now(lobby)[1].players[0].rating, kept_rows(lobby)) == (None, 4)
    assert Watcher(lobby).reaches(-175).match.header.names == members.header.names
    refused = Watcher(lobby, match=secret.header.match_id.hex()).ends()
    assert refused.lines == ("That match is private, so nobody may watch it.",)
    lobby.clock.skipped += 16
    assert on_now(lobby) == []


def test_a_viewer_is_told_why_there_is_nothing_to_see(sqlite_lobby):
    for choice, why in [
        ({"match": "0" * 32}, "This lobby has no such match."),
        ({"match": "<b>"}, "This lobby has no such match."),
        ({"follow": "Nobody"}, "No player here has that name."),
        ({"follow": "a\0"}, "No player here has that name."),
        ({"wait": 1}, "No match to watch began within 1 s."),
    ]:
        shown = Watcher(sqlite_lobby, **choice).ends()
        assert (shown.phase, shown.lines) == (Phase.FAILED, (why,))


def test_a_follower_sees_the_rematch_and_stops_when_the_player_leaves(lobby):
    first = challenge(lobby, score_to=1)
    viewer = Watcher(lobby, follow="ADA")
    stream(first.play(ticks=200), 0)
    viewer.reaches(10)
    first.finish()
    assert (ending_of(viewer.ends()), viewer.snapshot.continues) == (true_ending(first), True)
    for player in first.players:
        player.ask(AskRematch, first.header.match_id)
    second = Duel(first.players)
    stream(second.play(ticks=200), 1)
    viewer.until(lambda shown: shown.match.header.match_id == second.header.match_id)
    second.finish()
    assert ending_of(viewer.ends()) == true_ending(second)
    lobby.hang_up(*second.players, seconds=0)

    def has_stopped(shown):
        lobby.clock.skipped += 0.1
        return not shown.continues

    assert "has left the lobby" in viewer.until(has_stopped).lines[-1]


def test_a_viewer_goes_on_through_a_restart_without_going_back(lobbies, place):
    lobby = lobbies(place)
    duel = challenge(lobby).play(ticks=300)
    stream(duel, 0)
    viewer = Watcher(lobby)
    viewer.reaches(120)
    sockets = lobby.sockets.pop_all()
    lobby.close()
    viewer.until(lambda shown: shown.notice == watch.RECONNECTING)
    viewer.lobby = lobby = lobbies(place, lobby.clock)
    lobby.sockets.push(sockets)
    for player in duel.players:
        player.connect(lobby).say(player.asked).expect(Ticket)
    assert stream(duel.play(ticks=30), 0) == (150, 150)
    assert viewer.reaches(150).notice is None
    duel.finish()
    assert ending_of(viewer.ends()) == true_ending(duel)
    ticks = [shown.match.tick for shown in viewer.seen]
    assert ticks == sorted(ticks)


def test_a_match_with_no_referee_says_so_and_ends_with_its_streams(sqlite_lobby):
    lobby = sqlite_lobby
    ada, old = lobby.person("Ada", guest=True), lobby.player("Bob")
    duel = lobby.duel(ada, old).play(ticks=200)
    assert duel.header.signing_keys == ()
    stream(duel, duel.players.index(ada))
    assert [(match.refereed, match.score) for match in on_now(lobby)] == [(False, None)]
    viewer = Watcher(lobby)
    assert viewer.reaches(10).notice == watch.UNREFEREED
    stream(duel.play(), duel.players.index(ada), last=True)
    assert ending_of(viewer.ends()) == true_ending(duel)
    lobby.clock.skipped += 61
    until(lambda: kept_rows(lobby) == 0, "the streams to be deleted")


def test_a_crowded_node_slows_only_the_streams_that_nobody_watches(sqlite_lobby, monkeypatch):
    monkeypatch.setattr(streams, "UNWATCHED_A_SECOND", 0.5)
    duel = challenge(sqlite_lobby).play(ticks=10)
    ada = duel.players[0].say(LiveRecords(duel.header.match_id))
    assert ada.expect(StreamPace).seconds == 2
    viewer = Watcher(sqlite_lobby, match=duel.header.match_id.hex())
    assert ada.expect(StreamPace).seconds == 0.5
    viewer.driver.close()
    assert ada.expect(StreamPace).seconds == 2


def test_presence_shows_a_viewer_as_watching_unless_it_has_more_to_do(sqlite_lobby):
    def becomes(activity):
        def listed():
            return sqlite_lobby.http.get("/presence", params={"name": "Cy"}).json()

        until(lambda: [each["activity"] for each in listed()] == [activity], activity)

    cy = sqlite_lobby.person("Cy").say(Watching(True))
    becomes("watching")
    cy.queue()
    becomes("queued")
    cy.say(Cancel())
    becomes("watching")
    cy.say(Watching(False))
    becomes("idle")


def test_a_banned_player_is_neither_listed_nor_named(sqlite_lobby):
    duel = challenge(sqlite_lobby).play(ticks=10)
    stream(duel, 0)
    moderation.set_banned(sqlite_lobby.database, "Bob", True)
    shown = Watcher(sqlite_lobby, match=duel.header.match_id.hex()).reaches(-175)
    assert (on_now(sqlite_lobby), sorted(shown.match.header.names)) == (
        [],
        ["Ada", "Banned player"],
    )
