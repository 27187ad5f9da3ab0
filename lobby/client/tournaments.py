"""Asking a lobby about its tournaments. Every function blocks, and may raise Refusal."""

from functools import partial
from urllib.parse import quote

from lobby.client.calls import LobbyCalls
from lobby.messages.fields import from_json, to_fields
from lobby.messages.tournaments import TournamentPlan, TournamentSummary, TournamentTable, tidy_code

_read_summary = partial(from_json, TournamentSummary)


def listed(client: LobbyCalls) -> list[TournamentSummary]:
    return client.call("/tournaments", lambda said: [*map(_read_summary, said)])


def table(client: LobbyCalls, code: str, all_games: bool = False) -> TournamentTable:
    read = partial(from_json, TournamentTable)
    return client.call(_path(code), read, games="all" if all_games else "open")


def create(client: LobbyCalls, plan: TournamentPlan) -> TournamentSummary:
    asked = to_fields(plan)
    return client.call(
        "/tournaments", _read_summary, {"token": client.token} | asked.pop("terms") | asked
    )


def command(client: LobbyCalls, code: str, act: str, **details: object) -> TournamentSummary:
    """`act` is start, pause, finish, withdraw, remove or result."""
    return client.call(f"{_path(code)}/{act}", _read_summary, {"token": client.token} | details)


def _path(code: str) -> str:
    digits = tidy_code(code)[:20].strip(".") or "none"
    return f"/tournaments/{quote(digits, safe='', errors='replace')}"
