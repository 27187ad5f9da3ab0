"""A mode needs no line in a front end."""

import re
from pathlib import Path

import swars
from swars.modes.registry import installed_modes


def test_no_screen_and_no_line_of_the_window_names_a_mode():
    package = Path(swars.__file__).parent
    names = "|".join(mode.name for mode in installed_modes().modes)
    sources = [*package.glob("window/*.py"), *package.glob("client/screens/*.py")]
    assert len(sources) > 30
    assert [p.name for p in sources if re.search(rf"\b({names})\b", p.read_text("utf-8"))] == []
