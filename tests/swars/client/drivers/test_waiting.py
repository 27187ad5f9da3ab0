from netcode.game import Result
from swars.client.drivers.waiting import Wait
from swars.client.match.report import Report
from swars.client.match.snapshot import Phase


def test_the_limit_keeps_the_advice_and_spares_an_agreement_under_way():
    wait = Wait(2, "orbit", limit=1.5)
    assert wait.snapshot(10, ("Waiting.",)).phase is Phase.WAITING
    assert wait.snapshot(11.5, ("Waiting.",), agreeing=True).phase is Phase.WAITING
    last = wait.snapshot(11.5, ("Waiting.",), advice=("Try this.",))
    assert last.lines == ("No opponent came within 1.5 s.", "Try this.")
    assert (last.phase, last.report) == (
        Phase.FAILED,
        Report(2, None, "orbit", Result.ABORTED, "timeout"),
    )
    assert '"outcome": "aborted", "reason": "timeout"' in last.report.to_json()


def test_a_quit_gives_an_agreement_under_way_a_second_to_finish():
    wait = Wait(1, "classic")
    wait.quit()
    reports = [wait.snapshot(now, (), agreeing=True).report for now in (5, 5.9, 6)]
    assert reports == [None, None, Report(1, None, "classic", Result.ABORTED, "quit")]
