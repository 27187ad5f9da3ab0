"""Wins, high scores and campaign progress on this computer, with no account."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from netcode.game import Result, Rules, RulesError
from netcode.header import MAX_DATE, rules_to_wire
from swars.client.match.snapshot import MatchView, Snapshot
from swars.client.storage.files import cause, locked, read_at_most, replace_contents
from swars.client.storage.home import data_folder
from swars.modes.mode import AnyMode, Board, Setup

VERSION = 1
MAX_BYTES = 8 * 1024 * 1024
HIGH_SCORES = 10
REMEMBERED_MATCHES = 100


@dataclass(frozen=True)
class PlayerTotals:
    name: str
    mode: str
    wins: int = 0
    losses: int = 0
    draws: int = 0


@dataclass(frozen=True)
class HighScore:
    initials: str
    mode: str
    score: int
    date: int
    seat: str
    """The match and slot that made it. The stored file has this name for them."""


@dataclass(frozen=True)
class Records:
    standings: tuple[PlayerTotals, ...] = ()
    """Most wins first."""
    scores: tuple[HighScore, ...] = ()
    """Highest first, and ten at most of each mode."""
    levels_won: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    counted: tuple[str, ...] = ()
    """The latest matches and slots, so that none counts twice."""
    problem: str | None = None

    def high_scores(self, mode: str) -> tuple[HighScore, ...]:
        return tuple(score for score in self.scores if score.mode == mode)

    def open_levels(self, mode: AnyMode) -> tuple[str, ...]:
        """In a campaign: the first level, those won, and those after one that is won."""
        levels, won = tuple(mode.levels()), self.levels_won.get(mode.name, ())
        return tuple(
            level
            for number, level in enumerate(levels)
            if not mode.campaign or number == 0 or level in won or levels[number - 1] in won
        )


@dataclass(frozen=True)
class Recorded:
    rank: int | None = None
    """The match's place among its mode's high scores, from 1."""
    next_level: str | None = None
    """In a campaign, the level that this win leads to."""
    problem: str | None = None


class _Damaged(Exception):
    pass


def records_path() -> Path:
    return data_folder() / "records.json"


def load_records() -> Records:
    """Never raises over the file: `problem` says what is wrong with it."""
    path = records_path()
    try:
        return _read(path)
    except _Damaged:
        return Records(problem=f"{path} is damaged. The next match sets it aside and starts anew.")
    except OSError as error:
        return Records(problem=f"Cannot read {path}: {cause(error)}.")


def record_match(snapshot: Snapshot, initials: str = "") -> Recorded:
    """Count a match that I played to a result, and ignore any other snapshot.

    Another call for the same match only changes its initials, which default to the name's.
    """
    match, outcome = snapshot.match, snapshot.outcome
    if not match or not outcome or match.slot is None or match.tick <= 0:
        return Recorded()
    result = match.mode.results(outcome)[match.slot]
    if result is Result.ABORTED or outcome.reason == "tutorial":
        return Recorded()
    name = match.header.names[match.slot]
    mode, match_slot = match.mode, f"{match.header.match_id.hex()}-{match.slot + 1}"
    won_by_play = result is Result.WIN and match.game.outcome(match.state) == outcome
    level = _shipped_level(match) if mode.campaign and won_by_play else None
    later = list(mode.levels())[list(mode.levels()).index(level) + 1 :] if level else []
    recorded = Recorded(next_level=later[0] if later else None)
    path = records_path()
    try:
        with locked(path):
            records = _read_or_set_aside(path)
            if match_slot not in records.counted:
                records = _with_result(records, PlayerTotals(name, mode.name), result, match_slot)
            if level:
                won = dict.fromkeys((*records.levels_won.get(mode.name, ()), level))
                records = replace(records, levels_won={**records.levels_won, mode.name: (*won,)})
            if mode.board is Board.SCORE and match.score[match.slot] > 0 and _standard(match):
                letters = "".join(filter(str.isalnum, (initials or name).upper()))[:3] or "???"
                score = match.score[match.slot]
                entry = HighScore(letters, mode.name, score, match.header.date, match_slot)
                records = _with_score(records, entry)
                if entry in (board := records.high_scores(mode.name)):
                    recorded = replace(recorded, rank=board.index(entry) + 1)
            _write(path, records)
    except OSError as error:
        return replace(recorded, problem=f"This match is not in {path}: {cause(error)}.")
    return replace(recorded, problem=records.problem)


def _with_result(records: Records, fresh: PlayerTotals, result: Result, match_slot: str) -> Records:
    def same(standing: PlayerTotals) -> bool:
        return (standing.name.casefold(), standing.mode) == (fresh.name.casefold(), fresh.mode)

    old = next(filter(same, records.standings), fresh)
    new = replace(
        old,
        wins=old.wins + (result is Result.WIN),
        losses=old.losses + (result is Result.LOSS),
        draws=old.draws + (result is Result.DRAW),
    )
    standings = [standing for standing in records.standings if not same(standing)] + [new]
    standings.sort(key=lambda standing: (-standing.wins, standing.name, standing.mode))
    counted = (*records.counted, match_slot)[-REMEMBERED_MATCHES:]
    return replace(records, standings=tuple(standings), counted=counted)


def _with_score(records: Records, entry: HighScore) -> Records:
    board = {score.seat: score for score in (*records.high_scores(entry.mode), entry)}
    best = sorted(board.values(), key=lambda score: -score.score)[:HIGH_SCORES]
    others = (score for score in records.scores if score.mode != entry.mode)
    return replace(records, scores=(*others, *best))


def _shipped_level(match: MatchView) -> str | None:
    """By contents, because a player's own file may bear a shipped level's name."""
    return next((level for level in match.mode.levels() if _plays(match, level)), None)


def _standard(match: MatchView) -> bool:
    """Scores on waves of one's own making compare with nothing."""
    return _plays(match, None) or _shipped_level(match) is not None


def _plays(match: MatchView, level: str | None) -> bool:
    played: Rules = match.header.rules
    try:
        shipped = match.mode.rules(Setup(played.players, level=level))
    except RulesError:
        return False
    return rules_to_wire(shipped) == rules_to_wire(played)


def _read(path: Path) -> Records:
    if (data := read_at_most(path, MAX_BYTES)) is None:
        return Records()
    try:
        stored = json.loads(data)
        if stored["version"] > VERSION:
            raise OSError(f"its version {stored['version']} needs a newer SWARS")
        return Records(
            tuple(_row(PlayerTotals, row) for row in stored["standings"]),
            tuple(_row(HighScore, row) for row in stored["scores"]),
            {mode: tuple(map(str, won)) for mode, won in stored["levels_won"].items()},
            tuple(map(str, stored["counted"])),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise _Damaged from error


Row = TypeVar("Row", PlayerTotals, HighScore)


def _row(kind: type[Row], stored: dict[str, Any]) -> Row:
    if any(type(stored[column.name]) is not column.type for column in fields(kind)):
        raise TypeError("a value of the wrong type")
    if not 0 <= stored.get("date", 0) < MAX_DATE:
        raise ValueError("no such date")
    return kind(**stored)


def _read_or_set_aside(path: Path) -> Records:
    try:
        return _read(path)
    except _Damaged:
        kept = path.rename(path.with_stem(f"{path.stem}-damaged-{time.time_ns()}"))
        return Records(problem=f"The records were damaged, and are kept as {kept}.")


def _write(path: Path, records: Records) -> None:
    stored = {"version": VERSION, **asdict(records)}
    del stored["problem"]
    replace_contents(path, json.dumps(stored, indent=1).encode() + b"\n")
