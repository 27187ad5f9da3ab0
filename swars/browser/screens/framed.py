"""What the screens that the website shows in a frame have in common."""

from dataclasses import replace

from swars.client.screens.replay_viewer import ViewerScreen
from swars.client.ui.page import Page, PageLayout, Widget
from swars.client.ui.screen import Screen


def message(title: str, widgets: list[Widget], busy: bool = True) -> Page:
    return Page(PageLayout.PANEL, title, tuple(widgets), busy=busy)


class Framed(Screen):
    """A frame has nothing behind it to go back to."""

    def back(self) -> None:
        pass


class FramedReplay(Framed, ViewerScreen):
    def stop_at(self, tick: int) -> None:
        self._jump(tick)
        self._paused = True

    def page(self) -> Page:
        page = super().page()
        return replace(page, hints=page.hints[:-1])
