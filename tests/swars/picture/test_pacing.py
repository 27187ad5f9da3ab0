"""The time between frames."""

import pytest

from swars.client.ui.page import Page, PageLayout
from swars.picture.pacing import FramePacer


def test_a_menu_left_alone_slows_down_only_where_frames_are_costly():
    def interval(layout, cost, touched_at=0):
        pacer = FramePacer(60)
        pacer.touch(touched_at)
        return [pacer.interval(Page(layout), 10, cost) for _ in range(60)][-1]

    assert interval(PageLayout.TITLE, 0.010) == pytest.approx(0.125, rel=0.01)
    assert interval(PageLayout.TITLE, 0.001) < 1 / 60
    assert interval(PageLayout.TITLE, 0.010, touched_at=9) < 1 / 60
    assert interval(PageLayout.PLAY, 0.010) < 1 / 60
