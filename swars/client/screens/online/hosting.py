"""Hosting a lobby from the menu. It runs for as long as this screen is on the stack."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from lobby.announcement import MAX_TITLE
from lobby.client.http import Client
from lobby.invitation import Invitation, is_loopback
from lobby.messages.people import SignUp
from netcode.wire.packing import printable
from swars.client.online.own_lobby import OwnLobby
from swars.client.screens.lobby_call import Poll
from swars.client.ui.page import Button, Page, PageLayout, QrCode, Row, Text, Tone, Widget
from swars.client.ui.screen import MENU_HINTS, Screen, complaint
from swars.client.ui.stack import Stack

TITLE = "YOUR LOBBY"


class HostingView(Enum):
    LINK = auto()
    INVITATION = auto()
    STOPPING = auto()


class LobbyHostScreen(Screen):
    """`way_in` makes the screen by which the host enters the profile's lobby."""

    def __init__(self, stack: Stack, way_in: Callable[[Stack], Screen]) -> None:
        super().__init__(stack)
        name = stack.profile.name
        self._title = printable(f"{name}'s lobby" if name else "", MAX_TITLE)
        self._way_in = way_in
        self._view = HostingView.LINK
        self._start()

    def update(self) -> None:
        if self._is_up:
            self._counts.update()

    def close(self) -> None:
        self._lobby.stop()

    def back(self) -> None:
        if not self._is_up:
            self.stack.pop()
        else:
            self._show(HostingView.STOPPING if self._view is HostingView.LINK else HostingView.LINK)

    def page(self) -> Page:
        if ended := self._lobby.state.ended:
            advice = Text(
                "If this computer has a lobby already, it is under Play, Online.", Tone.DIM
            )
            retry = Button("retry", "Try again", self._start)
            return self.panel(TITLE, [*complaint(ended), advice], [retry])
        if not self._is_up:
            starting = self.panel(TITLE, [Text("Starting the lobby...", Tone.DIM)], busy=True)
            return replace(starting, key="starting")
        views = {
            HostingView.LINK: self._link,
            HostingView.INVITATION: self._invitation,
            HostingView.STOPPING: self._stopping,
        }
        widgets = tuple(views[self._view]())
        return Page(PageLayout.PANEL, TITLE, widgets, MENU_HINTS, key=self._view.name)

    @property
    def _is_up(self) -> bool:
        return bool(self._lobby.state.browser) and not self._lobby.state.ended

    def _start(self) -> None:
        lobby = self._lobby = OwnLobby(self._title, self.stack.profile.defaults.bind)
        self._counts = Poll(
            lambda: Client(Invitation.parse(lobby.state.invitation)).presence(), self.stack.clock
        )

    def _link(self) -> list[Widget]:
        state = self._lobby.state
        if is_loopback(Invitation.parse(state.invitation).host):
            advice = Text("Only this computer can reach it. Is it on a network?", Tone.BAD)
        else:
            advice = Text(f"{self._way_for_others()} {self._company()}")
        buttons = (
            Button("play", "Play here", self._play),
            Button("invitation", "Invitation", lambda: self._show(HostingView.INVITATION)),
            Button("back", "Stop", self.back),
        )
        return [QrCode(state.browser), Text(state.browser, Tone.STRONG), advice, Row(buttons)]

    def _invitation(self) -> list[Widget]:
        state = self._lobby.state
        copy = Button("copy", "Copy", lambda: self.stack.copy(state.invitation))
        return [
            Text("Whoever does not see your lobby listed can paste this under Play, Online."),
            Text(state.invitation, Tone.STRONG),
            Text(f"On this network, typing {state.browser} there is enough.", Tone.DIM),
            Row((copy, Button("back", "Back", self.back))),
        ]

    def _stopping(self) -> list[Widget]:
        warning = f"Stop the lobby for everybody? {self._company()}"
        buttons = Button("keep", "Keep it going", self.back), Button("stop", "Stop it", self._stop)
        return [Text(warning), Text("Names and results are kept.", Tone.DIM), Row(buttons)]

    def _way_for_others(self) -> str:
        if code := self._lobby.state.invite_code:
            return f"It is under Play, Online. Invite code: {code}."
        if self._counts.answer and self._counts.answer.signup is SignUp.CLOSED:
            return "It is under Play, Online. Sign-up is closed."
        return "Others here find it under Play, Online."

    def _company(self) -> str:
        return f"{self._counts.answer.online} online." if self._counts.answer else ""

    def _show(self, view: HostingView) -> None:
        self._view = view
        self.stack.focus_on(self.page().rows()[0][0].key)

    def _play(self) -> None:
        self.stack.profile.use_lobby(self._lobby.state.invitation)
        self.stack.push(self._way_in(self.stack))

    def _stop(self) -> None:
        self.stack.pop()
