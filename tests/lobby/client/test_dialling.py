"""Proxies, trust and pins, against real TLS servers on loopback. No name is really looked up."""

import base64
import os
import socket
import ssl
import threading
import time
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lobby.client import Client
from lobby.invitation import Invitation
from lobby.messages import Refusal
from lobby.server.hosting.certificate import _new_certificate
from lobby.server.hosting.invitations import invitations
from lobby.server.hosting.options import ServeOptions
from swars.client.online import account
from tests.support.certificates import Authority, new_key
from tests.support.relaying import free_port
from tests.support.web_proxy import WebProxy


class Answers(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        self.server.told.append(self.rfile.read(int(self.headers["content-length"])))
        self.do_HEAD()
        self.wfile.write(b'{"token": "t", "username": "Ada"}')

    def date_time_string(self, timestamp=None):
        return super().date_time_string(time.time() + self.server.days_ahead * 24 * 3600)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Takes any login."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answers)
        self.told, self.days_ahead, self.certificate = [], 0, None
        self.url = f"https://club.example:{self.server_address[1]}"

    def server_bind(self):
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def finish_request(self, request, address):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate)
        with suppress(OSError), context.wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, address)


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known, real = {"club.example": ["127.0.0.1"]}, socket.getaddrinfo

    def look_up(name, *rest, **more):
        if not (hosts := [name] if name.startswith("127.") else known.get(name)):
            raise socket.gaierror(socket.EAI_NONAME, "Name not known")
        return [found for host in hosts for found in real(host, *rest, **more)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return known


@pytest.fixture
def authority(tmp_path, monkeypatch):
    made = Authority(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(made.file))
    return made


@pytest.fixture
def site(authority):
    with Site() as made:
        made.certificate = authority.issue()
        threading.Thread(target=made.serve_forever, args=(0.01,), daemon=True).start()
        yield made
        made.shutdown()


@pytest.fixture
def proxy(monkeypatch):
    with closing(WebProxy(("127.0.0.1", 0), {"club.example": "127.0.0.1"}).start()) as made:
        monkeypatch.setenv("HTTPS_PROXY", made.url)
        yield made


def log_in(address):
    return Client(Invitation.parse(str(address))).log_in("Ada", "secret")


def refusal(site, address=None):
    before = len(site.told)
    with pytest.raises(Refusal) as refused:
        log_in(address or site.url)
    assert len(site.told) == before
    return str(refused.value)


def pinned(site, url=None):
    public = Invitation.parse(url or site.url)
    return invitations(
        ServeOptions("127.0.0.1", 1, None, public_url=public, pin=site.certificate), ""
    )[0]


def day(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%d}"


def test_an_authority_that_the_system_trusts_is_trusted_and_another_is_named(site, monkeypatch):
    assert log_in(site.url) == "Ada"
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "is signed by Club CA, which this computer does not trust" in refusal(site)


@pytest.mark.parametrize(
    ("days", "days_ahead", "cause"),
    [
        ((-90, -3), 0, f"expired on {day(-3)}."),
        ((-50, -20), -40, "this computer's clock is 40 days ahead"),
        ((30, 90), 40, "this computer's clock is 40 days behind"),
        ((30, 90), 0, f"is not valid before {day(30)}."),
    ],
)
def test_an_expired_certificate_is_told_from_a_wrong_clock(
    site, authority, days, days_ahead, cause
):
    site.certificate, site.days_ahead = authority.issue(days=days), days_ahead
    assert cause in refusal(site)


def test_a_certificate_for_another_name_gives_that_name(site, authority):
    site.certificate = authority.issue("www.club.example")
    assert "is for www.club.example. Use that address" in refusal(site)


def test_only_the_lobbys_own_certificate_asks_for_the_rest_of_the_invitation(site):
    site.certificate.write_bytes(_new_certificate())
    assert "with the part after #" in refusal(site)


def test_plain_http_to_a_lobby_that_speaks_tls_asks_for_the_invitation(site):
    said = refusal(site, f"127.0.0.1:{site.server_address[1]}")
    assert "takes only its https:// invitation" in said


def test_a_pin_outlasts_a_renewal_with_the_same_key_and_no_other(site, authority, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    site.certificate = authority.issue(key=(key := new_key()))
    invitation = pinned(site)
    without_key = f"{site.url}/#sha256={invitation.fingerprint}"
    account.log_in(without_key, "Ada", "secret")
    site.certificate = authority.issue(key=key)
    assert log_in(invitation) == "Ada"
    assert account.log_in(without_key, "Ada", "secret").lobby == str(invitation)
    site.certificate = authority.issue()
    assert "does not match the invitation" in refusal(site, invitation)


def test_every_address_of_a_name_is_tried_and_a_silent_one_is_not_waited_for(site, names):
    port = site.server_address[1]
    with ExitStack() as stack:
        # A listener whose queue is full drops callers without a word.
        stack.enter_context(socket.create_server(("127.0.0.2", port), backlog=0))
        stack.enter_context(socket.create_connection(("127.0.0.2", port)))
        names["club.example"] = ["127.0.0.2", "127.0.0.3", "127.0.0.1"]
        assert log_in(site.url) == "Ada"


def test_the_proxy_is_the_way_out_and_the_pin_is_checked_through_it(site, authority, proxy, names):
    names.clear()
    invitation = pinned(site)
    assert (log_in(site.url), log_in(invitation)) == ("Ada", "Ada")
    assert proxy.asked == [site.url.removeprefix("https://")] * 2
    site.certificate = authority.issue()
    assert "does not match the invitation" in refusal(site, invitation)


def test_a_proxy_that_says_no_is_named_without_its_password(site, proxy, names, monkeypatch):
    names.clear()
    proxy.login = base64.b64encode(b"ada:p@ss").decode()
    assert f"the proxy at {proxy.url[7:]} wants a login" in refusal(site)
    monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", "//ada:p%40ss@"))
    assert log_in(site.url) == "Ada"
    said = refusal(site, "https://other.example")
    assert f"(the proxy at {proxy.url[7:]} does not allow it, status 403)" in said


def test_loopback_the_lan_and_exempt_names_go_direct(site, proxy, names, monkeypatch):
    assert log_in(pinned(site, site.url.replace("club.example", "127.0.0.1"))) == "Ada"
    assert log_in(site.url) == "Ada"
    names.clear()
    monkeypatch.setenv("NO_PROXY", ".example")
    assert "(Name not known)" in refusal(site)
    assert proxy.asked == []


@pytest.mark.parametrize(
    ("scheme", "cause"), [("http", "Connection refused"), ("socks5", "only an http:// proxy")]
)
def test_a_dead_or_socks_proxy_is_named_only_if_there_is_no_other_way(
    site, names, monkeypatch, scheme, cause
):
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://127.0.0.1:{free_port()}")
    assert log_in(site.url) == "Ada"
    monkeypatch.setattr("lobby.client.dialling.is_nearby", lambda host: False)
    assert log_in(site.url) == "Ada"
    names.clear()
    assert f"{cause}; Name not known" in refusal(site)
