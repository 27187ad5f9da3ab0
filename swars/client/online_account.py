"""My account at a lobby. All but `saved_login` block, and may raise Refusal."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from lobby.client import Client, Presence
from lobby.invitation import Invitation
from lobby.messages import Refusal, Standing
from swars.client.home import settings_folder
from swars.client.storage import cause, locked, write_privately

VERSION = 1


@dataclass(frozen=True)
class Login:
    lobby: str
    username: str
    token: str
    """Empty once logged out; the lobby and the name are still remembered."""


def saved_login(lobby: str | None = None) -> Login | None:
    """My login at that lobby or, with none named, at the last one used. Never raises."""
    with suppress(Refusal):
        for login in _load():
            # An address without the fingerprint means the same lobby, and keeps the pin.
            saved = Invitation.parse(login.lobby)
            if not lobby or str(Invitation.parse(lobby)) in (str(saved), saved.url()):
                return login
    return None


def register(lobby: str | None, username: str, password: str, initials: str = "") -> Login:
    _load()
    client = visitor(lobby)
    return _save(client, client.register(username, password, initials))


def log_in(lobby: str | None, username: str, password: str) -> Login:
    _load()
    client = visitor(lobby)
    return _save(client, client.log_in(username, password))


def change_password(lobby: str | None, password: str, new_password: str) -> None:
    login = current_login(lobby)
    client = client_of(login)
    client.change_password(password, new_password)
    _save(client, login.username)


def log_out(lobby: str | None = None) -> bool:
    """Forget the token. Returns whether the lobby could be told to revoke it as well."""
    login = current_login(lobby)
    _save(visitor(login.lobby), login.username)
    try:
        client_of(login).log_out()
    except Refusal:
        return False
    return True


def leaderboard(lobby: str | None, mode: str | None = None) -> list[Standing]:
    return visitor(lobby).leaderboard(mode)


def presence(lobby: str | None) -> Presence:
    return visitor(lobby).presence()


def current_login(lobby: str | None) -> Login:
    _load()
    if lobby:
        Invitation.parse(lobby)
    login = saved_login(lobby)
    if login is None or not login.token:
        raise Refusal(
            "You are not logged in to that lobby. Run `swars account login NAME --lobby "
            "INVITATION`, or `swars account register` if you have no account there.",
            401,
        )
    return login


def client_of(login: Login) -> Client:
    return Client(Invitation.parse(login.lobby), login.token)


def visitor(lobby: str | None) -> Client:
    address = login.lobby if (login := saved_login(lobby)) else lobby
    if not address:
        raise Refusal("No lobby is known yet. Give its invitation with --lobby.", field="lobby")
    return Client(Invitation.parse(address))


def _path() -> Path:
    return settings_folder() / "logins.json"


def _load() -> list[Login]:
    """The latest first. A damaged file costs only a new login, so it reads as empty."""
    try:
        saved = json.loads(_path().read_bytes())
        if saved["version"] > VERSION:
            raise Refusal(
                f"{_path()} is from a newer release (format {saved['version']}). Upgrade."
            )
        return [
            Login(str(s["lobby"]), str(s["username"]), str(s["token"])) for s in saved["logins"]
        ]
    except (OSError, ValueError, KeyError, TypeError):
        return []


def _save(client: Client, username: str) -> Login:
    login = Login(str(client.lobby), username, client.token)
    try:
        with locked(_path()):
            logins = [login, *(other for other in _load() if other.lobby != login.lobby)]
            saved = {"version": VERSION, "logins": [asdict(each) for each in logins]}
            write_privately(_path(), json.dumps(saved, indent=1).encode())
    except OSError as error:
        raise Refusal(
            f"The login cannot be saved in {_path().parent}: {cause(error)}. "
            "Set SWARS_HOME to a folder that you can write to, and log in again."
        ) from error
    return login
