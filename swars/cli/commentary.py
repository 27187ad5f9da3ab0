"""`--ui none`: a line of text as each thing happens."""

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from netcode.game import TICK_RATE
from swars.client.launch import launch
from swars.client.records import record_match
from swars.client.request import Request
from swars.client.snapshot import Phase, Snapshot, Stage

LOOK_SECONDS = 0.02


def play_without_display(request: Request) -> Snapshot:
    interrupts: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN):
            signal.signal(number, lambda received, _: interrupts.append(received))
    runner = launch(request)
    commentator = Commentator()
    while runner.running and not interrupts and not (snapshot := runner.snapshot).report:
        commentator.tell(snapshot)
        time.sleep(LOOK_SECONDS)
    last = runner.finish()
    commentator.tell(last)
    if request.autopilot is None:
        record_match(last)
    return last


class Commentator:
    def __init__(self) -> None:
        self._told = Snapshot(Phase.WAITING)
        self._started = False

    def tell(self, snapshot: Snapshot) -> None:
        stream = sys.stderr if snapshot.phase is Phase.FAILED else sys.stdout
        with suppress(OSError):  # A closed pipe or terminal must not leave the opponent waiting.
            for line in self._news(self._told, snapshot):
                print(line, file=stream)
        self._told = snapshot

    def _news(self, before: Snapshot, now: Snapshot) -> Iterator[str]:
        if now.notice and now.notice != before.notice:
            yield now.notice
        if now.stage:
            yield from self._match_news(before, now, now.stage)
        yield from (line for line in now.lines if line not in before.lines)

    def _match_news(self, before: Snapshot, now: Snapshot, stage: Stage) -> Iterator[str]:
        if before.stage is None:
            yield f"countdown: {' against '.join(stage.header.names)}"
        if stage.tick >= 0 and not self._started:
            self._started = True
            yield f"match started: {stage.mode.name}"
        told_until = before.stage.score_log[-1][0] if before.stage and before.stage.score_log else 0
        for tick, score in stage.score_log:
            if tick > told_until:
                yield f"score {_dashed(score)} at {tick / TICK_RATE:.1f} s"
        if now.phase is Phase.PAUSED and before.phase is not Phase.PAUSED:
            yield "paused: waiting for the opponent"
        if before.phase is Phase.PAUSED and now.phase in (Phase.COUNTDOWN, Phase.PLAYING):
            yield "resumed"
        if now.outcome and now.report:
            report = now.report
            result = f"player {report.player}: " if stage.slot is None else ""
            yield f"match over: {result}{report.outcome} {_dashed(report.score)} ({report.reason})"


def _dashed(score: Sequence[int]) -> str:
    return "-".join(map(str, score))
