"""Command lines for a duel between real programs, and the check that they agree."""

import json

HEADLESS = "--ui", "none", "--report", "report.json"


def player(number, *options, pilot="hard"):
    return "--player", number, "--autopilot", pilot, *HEADLESS, *options


def ending(report):
    return report["score"], report["ticks"], report["state_hash"], report["reason"]


def agreed(first, second):
    """Player 1's report, once both programs have ended well and alike."""
    assert (first.status(), second.status()) == (0, 0), first.output + second.output
    assert ending(first.report) == ending(second.report)
    outcomes = {first.report["outcome"], second.report["outcome"]}
    assert outcomes in ({"win", "loss"}, {"draw"})
    return first.report


def verified(swars, program):
    """The report that re-simulating a program's replay gives."""
    check = swars("replay", program.folder / program.report["replay"], "--verify")
    assert check.status() == 0, check.output
    return json.loads(check.output)


def finish(first, second):
    """Player 1 quits, to end a match that has shown what it was for."""
    first.process.terminate()
    report = agreed(first, second)
    assert (report["outcome"], report["reason"]) == ("loss", "quit")
    return report
