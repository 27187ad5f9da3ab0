"""The report of a match, which `--report` writes and `replay --verify` prints."""

import json
from collections.abc import Container
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Self

from netcode.game import Outcome, Result
from netcode.header import Header
from netcode.playback import Playback
from netcode.replay import load_replay
from swars.modes.registry import find_mode, open_game


class AbortReason(StrEnum):
    """Why a run has no match to report. The values are those of the JSON."""

    REFUSED = "refused"
    TIMEOUT = "timeout"
    QUIT = "quit"
    ERROR = "error"


@dataclass(frozen=True)
class NetReport:
    rtt_ms: float
    frozen_ms: int
    rollbacks: int
    mean_rollback: float
    max_rollback: int
    first_arrivals: dict[str, int]
    dropped: int
    """Datagrams that were junk, forged or oversized."""


@dataclass(frozen=True)
class Report:
    player: int
    opponent: str | None
    mode: str | None
    outcome: Result
    reason: str
    score: tuple[int, ...] = (0, 0)
    ticks: int = 0
    state_hash: str | None = None
    replay: str | None = None
    net: NetReport | None = None
    name: str | None = None
    """Of `player`, whose `outcome` this is."""

    @classmethod
    def of_match(
        cls,
        header: Header,
        slot: int,
        played: Playback[Any],
        outcome: Outcome,
        replay: Path | None,
        net: NetReport | None = None,
    ) -> Self:
        return cls(
            player=slot + 1,
            opponent=header.names[1 - slot] if len(header.names) > 1 else None,
            mode=header.rules.mode,
            outcome=find_mode(header.rules.mode).results(outcome)[slot],
            reason=outcome.reason,
            score=played.score,
            ticks=max(played.tick, 0),
            state_hash=played.state_hash.hex(),
            replay=str(replay) if replay else None,
            net=net,
            name=header.names[slot],
        )

    @classmethod
    def aborted(cls, player: int, mode: str | None, reason: AbortReason) -> Self:
        """Of a run that has no match to report."""
        return cls(player, None, mode, Result.ABORTED, reason)

    @classmethod
    def of_replay(cls, path: Path, my_names: Container[str] = ()) -> Self:
        """Re-simulate a replay. May raise ReplayError or RulesError.

        A lobby's copy is told from my side if I played, and otherwise from the winner's.
        """
        replay = load_replay(path)
        played = replay.playback(open_game)
        played.run()
        header, slot, outcome = replay.header, replay.slot, replay.outcome(played)
        if replay.is_in_one_piece and played.tick > 0:
            mine = [each for each, name in enumerate(header.names) if name in my_names]
            winners = [each for each, result in enumerate(outcome.results) if result is Result.WIN]
            slot = (mine or winners or [slot])[0]
        return cls.of_match(header, slot, played, outcome, path)

    def to_json(self) -> str:
        fields = asdict(self)
        if self.net is None:
            del fields["net"]
        return json.dumps(fields)
