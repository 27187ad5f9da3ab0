"""What one player can say to the other in a lobby's match, and blocking that player."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from lobby.messages.challenging import Greeting
from swars.client.online import account
from swars.client.screens.lobby_call import in_background
from swars.client.ui.page import Button, Row
from swars.client.ui.stack import Stack

_AFTERWARDS = Greeting.GOOD_GAME, Greeting.WELL_PLAYED, Greeting.THANKS, Greeting.GOOD_LUCK


class Courtesies:
    """For one match. `greet` sends a greeting."""

    def __init__(
        self, stack: Stack, lobby: str | None, opponent: str, greet: Callable[[str], None]
    ) -> None:
        self.news = ""
        """What I did last, in a sentence."""
        self._stack, self._lobby, self._opponent, self._greet = stack, lobby, opponent, greet
        self._said: set[Greeting] = set()
        self._blocked = False
        self._changing: Future[bool] | None = None

    def update(self) -> None:
        if not (self._changing and self._changing.done()):
            return
        changed, self._changing = self._changing, None
        if error := changed.exception():
            self._stack.notify(str(error))
        else:
            self._blocked = changed.result()
            self.news = f"{self._opponent} is {'' if self._blocked else 'no longer '}blocked."

    def wish_luck(self) -> None:
        self._say(Greeting.GOOD_LUCK)
        self._stack.notify(f"You: {Greeting.GOOD_LUCK.words}.", seconds=2)

    def greetings(self) -> Row:
        return Row(tuple(Button(g, g.words, partial(self._say_after, g)) for g in _AFTERWARDS))

    def block_button(self) -> Button:
        return Button("block", "Unblock" if self._blocked else "Block", self._change_block)

    def _say_after(self, greeting: Greeting) -> None:
        self._say(greeting)
        self.news = f"You: {greeting.words}."

    def _say(self, greeting: Greeting) -> None:
        """Each only once, which keeps an eager hand within the lobby's limit."""
        if greeting not in self._said:
            self._said.add(greeting)
            self._greet(greeting.value)

    def _change_block(self) -> None:
        change = partial(account.set_blocked, self._lobby, self._opponent, not self._blocked)
        self._changing = self._changing or in_background(change)
