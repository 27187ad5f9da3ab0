"""Logins and waiting reports follow a lobby's key, and go to nobody who only claims it."""

import json
import shutil
import ssl
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from lobby.identity import identity_proof, key_proven_by
from lobby.invitation import Invitation, fingerprint
from lobby.messages import Refusal
from lobby.pins import key_fingerprint
from netcode.crypto.primitives import SigningKey
from swars.client.online import account
from swars.client.online.journal import MatchJournal
from swars.client.online.logins import Login, filing_names, load_logins, save_login
from swars.client.online.saved_reports import SavedReports
from tests.support.certificates import Authority
from tests.support.lobbies import PASSWORD

SAMPLES = Path(__file__).parents[3] / "samples"


class Website(HTTPServer):
    """Lets anybody log in, answers /identity as it is told to, and keeps all that it is sent."""

    def __init__(self, identity, certificate=None):
        self.heard = heard = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.say(*identity(self.path, self.headers["host"]))

            def do_POST(self):
                self.rfile.read(int(self.headers["content-length"]))
                heard.append(self.path)
                self.say(200, {"token": "mine", "username": "Ada", "settled": False})

            def say(self, status, said):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(said).encode())

        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(certificate)}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


@pytest.fixture
def website():
    started = []
    yield lambda *args: started.append(Website(*args)) or started[-1]
    for each in started:
        each.shutdown()
        each.server_close()


@pytest.fixture
def home_lobby(lobbies, tmp_path):
    return lobbies(tmp_path / "lobby.sqlite")


def no_such_route(path, host):
    return 404, {"error": "Not Found.", "field": None}


def relaying(lobby):
    return lambda path, host: (200, lobby.http.get(path, headers={"host": host}).json())


def pins_of(file):
    pem = file.read_text().partition("-----BEGIN PRIVATE")[0]
    return fingerprint(pem), key_fingerprint(ssl.PEM_cert_to_DER_cert(pem))


def with_a_report(login):
    account.saved_reports(login).add(b"a replay")
    return login


def test_reports_count_at_a_new_address_with_or_without_a_new_login(home_lobby, lobbies):
    duel = home_lobby.duel().play(ticks=190).quit(1).play()
    moved = lobbies(home_lobby.place)
    for slot, arrive in enumerate(
        (
            lambda name: account.current_login(moved.url),
            lambda n: account.log_in(moved.url, n, PASSWORD),
        )
    ):
        name = duel.players[slot].name
        before = account.log_in(home_lobby.url, name, PASSWORD)
        account.saved_reports(before).add(duel.replay(slot))
        after = arrive(name)
        assert (after.lobby, after.key) == (moved.url, before.key)
        assert account.send_saved_reports(after) == 1
        assert account.saved_reports(before).names() == []
    assert [line[1] for line in moved.board()] == [1658, 1342]


def test_logging_out_ends_the_login_at_every_address(home_lobby, lobbies):
    account.register(home_lobby.url, "Ada", PASSWORD)
    assert account.log_out(lobbies(home_lobby.place).url)
    assert [login.token for login in load_logins()] == ["", ""]


def test_a_login_of_the_first_release_learns_the_key_and_keeps_its_files(home_lobby, lobbies):
    login = save_login(Login(home_lobby.url, "Ada", home_lobby.player("Ada").client.token))
    account.client_of(login).solo_header("swarm", 1)
    name = SavedReports.of(home_lobby.url, "Ada").add(b"a replay")
    journal = MatchJournal.of(home_lobby.url, "Ada", 0)
    journal.resume()
    journal.close()
    moved = account.current_login(lobbies(home_lobby.place).url)
    assert account.saved_reports(moved).names() == [name]
    key, *addresses = filing_names(moved)
    assert MatchJournal.of(key, "Ada", 0, addresses).path == journal.path


@pytest.mark.e2e
@pytest.mark.parametrize("trick", ["relays", "rewrites", "signs"])
def test_an_impostor_gets_no_token_and_no_report(home_lobby, website, trick):
    real = with_a_report(account.register(home_lobby.url, "Ada", PASSWORD))

    def identity(path, host):
        proof = relaying(home_lobby)(path, host)[1]
        if trick == "rewrites":
            proof["invitations"] = [f"http://{host}"]
        if trick == "signs":
            nonce, sign = bytes.fromhex(path[-64:]), SigningKey(bytes(32)).sign
            proof = identity_proof(bytes.fromhex(real.key), sign, nonce, [f"http://{host}"])
        return 200, proof

    impostor = website(identity)
    with pytest.raises(Refusal, match="not logged in"):
        account.current_login(impostor.url)
    assert account.send_saved_reports(account.register(impostor.url, "Ada", "another one")) == 0
    assert impostor.heard == ["/adduser"]
    assert account.current_login(home_lobby.url) == real


@pytest.mark.parametrize("borrowed", ["nothing", "the certificate's pin"])
def test_an_impostor_gains_nothing_by_a_pinned_invitation(lobbies, website, tmp_path, borrowed):
    authority = Authority(tmp_path)
    real_file, own_file = authority.issue(), authority.issue()
    (real_pin, real_key), (own_pin, own_key) = pins_of(real_file), pins_of(own_file)
    printed = f"https://club.example/?key={real_key}#sha256={real_pin}"
    lobby = lobbies(tmp_path / "lobby.sqlite", invitations=(printed,))
    proxy, impostor = (website(relaying(lobby), file) for file in (real_file, own_file))
    real = with_a_report(account.log_in(f"{proxy.url}/#sha256={real_pin}", "Ada", PASSWORD))
    assert len(real.key) == 64

    pin = own_pin if borrowed == "nothing" else real_pin
    bait = f"{impostor.url}/?key={own_key}#sha256={pin}"
    with pytest.raises(Refusal, match="not logged in"):
        account.current_login(bait)
    assert account.send_saved_reports(account.register(bait, "Ada", "another one")) == 0
    assert impostor.heard == ["/adduser"]
    assert account.send_saved_reports(real) == 1


@pytest.mark.e2e
@pytest.mark.parametrize("successor", ["another lobby", "a lobby with no key", "an impostor"])
def test_nothing_is_sent_to_whoever_takes_over_the_address(
    home_lobby, lobbies, website, tmp_path, successor
):
    real = with_a_report(account.register(home_lobby.url, "Ada", PASSWORD))
    if successor == "another lobby":
        url = lobbies(tmp_path / "another.sqlite").url
    else:
        url = website(relaying(home_lobby) if successor == "an impostor" else no_such_route).url
    client = account.client_of(replace(real, lobby=url))
    for use in (client.log_out, client.socket().__enter__, lambda: client.report(b"")):
        with pytest.raises(Refusal, match="cannot prove that it is the one where you logged in"):
            use()
    assert account.send_saved_reports(account.register(url, "Ada", PASSWORD)) == 0
    assert len(account.saved_reports(real).names()) == 1


def test_a_lobby_with_no_proof_is_followed_by_its_pinned_certificate(website, tmp_path):
    file = Authority(tmp_path).issue()
    before, after = (website(no_such_route, file) for _ in range(2))
    pin = f"/#sha256={pins_of(file)[0]}"
    with_a_report(save_login(Login(before.url + pin, "Ada", "a token")))
    assert account.send_saved_reports(account.current_login(after.url + pin)) == 1
    assert (before.heard, after.heard) == ([], ["/addscore"])


def test_a_proof_is_good_for_one_nonce_and_one_path():
    key, lobby = SigningKey(bytes(32)), Invitation.parse("https://club.example/chess")
    proof = identity_proof(key.public, key.sign, b"nonce", ["from a later release", str(lobby)])
    assert key_proven_by(proof, b"nonce", lobby, b"") == key.public.hex()
    assert key_proven_by(proof, b"other", lobby, b"") == ""
    assert key_proven_by(proof, b"nonce", replace(lobby, path="/go"), b"") == ""
    for junk in (None, [], {}, proof | {"key": "ab"}, proof | {"signature": 5}):
        assert key_proven_by(junk, b"nonce", lobby, b"") == ""


def test_a_saved_key_opens(home):
    home.mkdir()
    shutil.copy(SAMPLES / "logins-1-with-key.json", home / "logins.json")
    assert account.saved_login("club.example:8470").key == "cd" * 32
