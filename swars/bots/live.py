"""A bot file in a match that runs on the clock, which must never wait inside a tick."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from netcode.game import Command, Game
from netcode.header import Header
from swars.bots.eye import check_suits_bots
from swars.bots.faults import BotFault
from swars.bots.pilots import FilePilot, bot_seed
from swars.bots.process import BotProcess, show_prints
from swars.bots.script import Decision
from swars.bots.view import Glance
from swars.modes.registry import find_mode

Question = tuple[Glance, Future[Decision]]


class LivePilot(FilePilot):
    """Its orders are taken on the first tick after they come. May raise BotFault or RulesError."""

    def __init__(
        self, path: Path, header: Header, game: Game[Any], slot: int, may_debug: bool
    ) -> None:
        check_suits_bots(find_mode(header.rules.mode), header.rules)
        self._process = BotProcess(
            path, bot_seed(header, slot), show_prints, _read_line if may_debug else None
        )
        super().__init__(self._process, header, game, slot)
        self._asked: Question | None = None
        self._questions: SimpleQueue[Question | None] = SimpleQueue()
        Thread(target=self._answer, name="bot", daemon=True).start()

    @property
    def is_thinking(self) -> bool:
        return self._asked is not None and not self._asked[1].done()

    def act(self, state: object, tick: int) -> Sequence[Command]:
        if self.is_thinking:
            return ()
        if self._asked:
            (glance, answer), self._asked = self._asked, None
            try:
                return self._obey(glance, answer.result(), late=tick - glance.tick - 1)
            except BotFault as fault:
                self.fault = fault
        elif latest := self._glance(state, tick):
            self._asked = latest, Future()
            self._questions.put(self._asked)
        return ()

    def close(self) -> None:
        self._questions.put(None)
        super().close()

    def _answer(self) -> None:
        try:
            self._process.load()  # During the countdown.
        except BotFault as fault:
            self.fault = fault
        for glance, answer in iter(self._questions.get, None):
            try:
                if self.fault:
                    raise self.fault
                answer.set_result(self._process.decide(glance))
            except Exception as error:
                answer.set_exception(error)


def _read_line() -> str:
    # A game that is drawn in the terminal has the keyboard, and has replaced `sys.stdout`.
    if sys.__stdin__ is None or sys.stdout is not sys.__stdout__:
        return "continue\n"
    # Unbuffered, because Python cannot exit while a thread is inside `sys.stdin`'s buffer.
    with open(0, "rb", buffering=0, closefd=False) as keyboard:
        return keyboard.readline().decode(errors="replace")
