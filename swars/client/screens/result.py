"""How a match ended, in words and figures."""

from netcode.game import Outcome, Result
from swars.client.screens.arena import clock_time, timeline_marks
from swars.client.screens.page import Table, Text, Timeline, Tone, Widget
from swars.client.snapshot import Stage
from swars.scene import NEUTRAL, Tally

_HEADLINES = {
    Result.WIN: ("VICTORY", Tone.GOOD),
    Result.LOSS: ("DEFEAT", Tone.BAD),
    Result.DRAW: ("DRAW", Tone.STRONG),
    Result.ABORTED: ("MATCH ABORTED", Tone.BAD),
}


def headline(stage: Stage, outcome: Outcome) -> tuple[str, Tone]:
    results = outcome.results
    together = len(set(results)) == 1
    if together and results[0] is Result.LOSS:
        return "GAME OVER", Tone.BAD
    if stage.slot is None and not together and Result.WIN in results:
        return f"{stage.header.names[results.index(Result.WIN)]} wins", Tone.STRONG
    return _HEADLINES[results[stage.slot or 0]]


def summary(stage: Stage, outcome: Outcome, tallies: tuple[Tally, ...]) -> list[Widget]:
    rows = (("Score", *map(str, stage.score)), *((each.name, *each.values) for each in tallies))
    sides = (NEUTRAL, *range(len(stage.score)))
    widgets: list[Widget] = [Table(("", *stage.header.names), rows, sides=sides)]
    if marks := timeline_marks(stage):
        widgets.append(Timeline("timeline", clock_time(stage.tick), marks))
    if reason := _reason(stage, outcome):
        widgets.insert(0, Text(reason))
    return widgets


def _reason(stage: Stage, outcome: Outcome) -> str:
    if outcome.reason == "quit" and Result.WIN in outcome.results:
        return f"{stage.header.names[1 - outcome.results.index(Result.WIN)]} left the match."
    return "Time ran out." if outcome.reason == "time" else ""
