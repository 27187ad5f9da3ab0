"""Other players' challenges: those that come to me, and one that waits under a code."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lobby.client import people
from lobby.client.connection import LobbyState
from lobby.messages.challenging import ChallengeOffer, Decline
from netcode.game import RulesError
from swars.client.online.seekers import check_playable
from swars.client.screens.visit import Visit
from swars.client.ui.page import Button, Callout, Page, PageLayout, Row, Text, Tone
from swars.client.ui.screen import MENU_HINTS, Screen, complaint
from swars.client.ui.stack import Stack


class IncomingChallenges:
    """Shown one at a time, the oldest first. `clear` closes the screens above the Online screen."""

    def __init__(self, stack: Stack, visit: Visit, clear: Callable[[], None]) -> None:
        self._stack, self._visit, self._clear = stack, visit, clear
        self._turns = 0

    def callout(self) -> Callout | None:
        """Nothing disturbs a match, whose result screen answers for a rematch."""
        connection = self._visit.connection
        offers = [offer for offer in connection.inbox.offers if not offer.rematch_of]
        if not offers or connection.state is LobbyState.TICKETED:
            return None
        place = self._turns % len(offers)
        offer = offers[place]
        buttons = [
            Button(f"accept {offer.name}", "Accept", partial(self._accept, offer)),
            Button(f"decline {offer.name}", "Decline", partial(connection.say, Decline(offer.id))),
            Button(f"block {offer.name}", f"Block {offer.name}", partial(self._block, offer.name)),
        ]
        if len(offers) > 1:
            buttons.append(Button("next offer", f"Next ({place + 1} of {len(offers)})", self._turn))
        return Callout(
            f"{_who(offer)} challenges you: {_terms(offer, self._visit)}.", tuple(buttons)
        )

    def _turn(self) -> None:
        self._turns += 1

    def _accept(self, offer: ChallengeOffer) -> None:
        if not (problem := _why_unplayable(offer)):
            self._clear()
            problem = self._visit.play(accept=offer.name, offer=offer.id)
        if problem:
            self._stack.notify(problem)

    def _block(self, name: str) -> None:
        self._visit.change_account(partial(people.set_blocked, name=name, blocked=True))


class RoomOfferScreen(Screen):
    def __init__(self, stack: Stack, visit: Visit, offer: ChallengeOffer) -> None:
        super().__init__(stack)
        self._visit, self._offer = visit, offer
        self._problem = _why_unplayable(offer)

    def page(self) -> Page:
        offer = self._offer
        buttons = (
            Button("accept", "Accept", self._accept, enabled=not self._problem),
            Button("decline", "Decline", self.back),
        )
        words = (
            Text(f"{_who(offer)} is waiting for you.", Tone.STRONG),
            Text(f"Terms: {_terms(offer, self._visit)}."),
        )
        widgets = (*words, *complaint(self._problem), Row(buttons))
        return Page(PageLayout.PANEL, "A CHALLENGE", widgets, MENU_HINTS)

    def _accept(self) -> None:
        self.stack.pop()
        if problem := self._visit.play(accept=self._offer.name, offer=self._offer.id):
            self.stack.notify(problem)


def _who(offer: ChallengeOffer) -> str:
    return f"{offer.name} ({offer.rating})" if offer.rating else offer.name


def _terms(offer: ChallengeOffer, visit: Visit) -> str:
    """A guest's match is unrated, whatever was asked for."""
    rated = offer.terms.rated and not visit.is_guest
    return str(replace(offer, terms=replace(offer.terms, rated=rated)))


def _why_unplayable(offer: ChallengeOffer) -> str:
    try:
        check_playable(offer.terms.mode, offer.mode_version)
    except RulesError as error:
        return str(error)
    return ""
