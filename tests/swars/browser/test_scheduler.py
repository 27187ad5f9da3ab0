from types import SimpleNamespace

import pytest

from swars.browser.scheduler import Scheduler


class Requests(list):
    def __call__(self):
        self.append(SimpleNamespace(done=False, number=len(self) + 1))
        return self[-1]

    def answer_the_last(self, scheduler):
        self[-1].done = True
        scheduler.run_due(lambda: 0, has_news=True)


def test_a_call_with_two_requests_sends_each_once_and_cannot_catch_its_own_unwinding():
    scheduler, requests = Scheduler(), Requests()

    def call():
        try:
            return [scheduler.wait_for(path, requests).number for path in ("/login", "/me")]
        except Exception:
            return "caught"

    answer = scheduler.run(call)
    scheduler.run_due(lambda: 0, has_news=True)
    assert (len(requests), answer.done()) == (1, False)
    requests.answer_the_last(scheduler)
    assert (len(requests), answer.done()) == (2, False)
    requests.answer_the_last(scheduler)
    assert (len(requests), answer.result(0)) == (2, [1, 2])


def test_a_call_inside_another_has_its_answer_when_it_returns():
    scheduler, requests = Scheduler(), Requests()
    answer = scheduler.run(
        lambda: scheduler.run(lambda: scheduler.wait_for("/addscore", requests)).result(0).number
    )
    requests.answer_the_last(scheduler)
    assert answer.result(0) == 1


def test_a_call_that_never_asks_the_same_twice_is_stopped():
    scheduler, requests = Scheduler(), Requests()
    answer = scheduler.run(lambda: scheduler.wait_for(len(requests), requests))
    while not answer.done():
        requests.answer_the_last(scheduler)
    assert (len(requests), str(answer.exception())) == (200, "a call to the lobby does not end")


def test_waiting_outside_a_call_is_an_error():
    with pytest.raises(RuntimeError, match="only in run_aside"):
        Scheduler().wait_for("/me", Requests())


def test_a_loop_runs_when_it_is_due_or_has_news_until_it_ends():
    scheduler, steps, now = Scheduler(), [], 0
    scheduler.repeat(lambda: steps.append(now) or len(steps) < 3, lambda at: at + 10)
    dues = []
    for now, has_news in ((0, False), (5, False), (6, True), (15, False), (16, False), (99, True)):
        dues.append(scheduler.run_due(lambda now=now: now, has_news))
    assert (steps, dues) == ([0, 6, 16], [10, 10, 16, 16, None, None])
