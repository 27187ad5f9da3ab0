"""A tournament's table for a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from lobby.messages.tournaments import TableLine

_NOT_TAKEN_AS_TEXT = re.compile(r"\s*[-=+@].*|[\d.,/eE -]*\d|true|false", re.IGNORECASE | re.DOTALL)


def standings_csv(lines: Sequence[TableLine]) -> str:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    rows.writerow(("rank", "name", "points", "wins", "draws", "losses", "tie_break"))
    for s in lines:
        points, tie_break = f"{s.points:g}", f"{s.tie_break:g}"
        rows.writerow((s.rank, as_text(s.name), points, s.wins, s.draws, s.losses, tie_break))
    return text.getvalue()


def as_text(name: str) -> str:
    """A spreadsheet would run `-A1` as a formula, and show `007` as 7."""
    return f"'{name}" if _NOT_TAKEN_AS_TEXT.fullmatch(name) else name
