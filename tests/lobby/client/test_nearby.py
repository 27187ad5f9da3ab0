from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from lobby.announcement import Announcement
from lobby.client.nearby import MAX_LOBBIES, HeardLobbies
from lobby.server.accounts import accounts
from netcode.wire.packing import pack
from swars.client.online import account
from swars.client.online.logins import save_login

PIN = "ab" * 32
CLUB = Announcement("The club", 8470, PIN).encode()


def raw(*fields):
    return b"SWARS lobby\n" + pack(fields)


def listed(heard, now=0):
    return [(lobby.title, str(lobby.invitation)) for lobby in heard.listed(now)]


def test_a_lobby_is_where_it_was_heard_from_until_it_falls_silent():
    heard = HeardLobbies()
    heard.hear(CLUB, "127.0.0.1", 0)
    heard.hear(CLUB, "10.0.0.5", 0)
    assert listed(heard, 4) == [("The club", f"https://10.0.0.5:8470/#sha256={PIN}")]
    assert listed(heard, 5) == []


def test_a_title_is_one_short_plain_line_and_later_fields_are_passed_over():
    heard = HeardLobbies()
    heard.hear(raw(1, "\x1b[2J\u202ea\n" + "b" * 900, 80, bytes(32), "later"), "10.0.0.5", 0)
    assert heard.listed(0)[0].title == "[2Ja" + "b" * 28


def test_only_this_computer_may_offer_a_lobby_without_a_certificate():
    heard = HeardLobbies()
    for source in ("10.0.0.5", "127.0.0.1"):
        heard.hear(Announcement("Open", 8470, "").encode(), source, 0)
    assert listed(heard) == [("Open", "http://127.0.0.1:8470")]


def test_a_flood_is_bounded_and_does_not_push_a_lobby_off_the_list():
    heard = HeardLobbies()
    heard.hear(CLUB, "10.0.0.5", 0)
    for port in range(1, 50):
        heard.hear(raw(1, "Junk", port, bytes(32)), "10.0.0.6", 0)
    assert len(heard.listed(0)) == 3
    for number in range(250):
        heard.hear(CLUB, f"10.0.1.{number}", 0)
    assert (len(heard.listed(0)), heard.listed(0)[0].invitation.host) == (MAX_LOBBIES, "10.0.0.5")


@given(
    st.binary(max_size=60), st.sampled_from([(2, "a", 1), (1, 1, 1), (1, "a", 0), (1, "a", True)])
)
def test_junk_is_not_listed(junk, fields):
    heard = HeardLobbies()
    for datagram in (junk, CLUB[:12] + junk[:30], CLUB[:-1], raw(*fields, bytes(32))):
        heard.hear(datagram, "10.0.0.5", 0)
    assert heard.listed(0) == []


def test_a_lobby_that_copies_anothers_title_is_not_sent_my_login(lobbies, tmp_path, monkeypatch):
    real, copy = (lobbies(tmp_path / name / "lobby.sqlite") for name in ("real", "copy"))
    login = account.enter(real.url, "Ada")
    # It has even taken over the address at which the real one once was.
    save_login(replace(login, lobby=copy.url))
    tokens_seen, look_up = [], accounts.holder
    monkeypatch.setattr(
        accounts,
        "holder",
        lambda c, token, now: tokens_seen.append(token) or look_up(c, token, now),
    )
    heard = HeardLobbies()
    heard.hear(Announcement("The club", copy.http.base_url.port, "").encode(), "127.0.0.1", 0)
    assert account.enter(str(heard.listed(0)[0].invitation), "Ada").token != login.token
    assert tokens_seen == []
    assert (account.enter(real.url, "Ada").token, tokens_seen) == (login.token, [login.token])
