"""A league's page: one file, with no script, which needs nothing from a network."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from swars.bots.league.playing import PlayedMatch
from swars.bots.league.schedule import LeagueMatch
from swars.bots.league.table import LeagueLine

MAKER = '<meta name="generator" content="swars league">'
"""Tells a page that a later league may replace from one that it may not."""
MOST_KINDS_OF_FAULT = 10


def replay_name(match: LeagueMatch) -> str:
    """It is a good file name on any system, and in a shell."""
    first, second = (
        "".join(c if c.isalnum() else "_" for c in side.name[:24]) for side in match.sides
    )
    return f"{match.number:03}-{first}-v-{second}.swars"


def league_page(terms: str, table: Sequence[LeagueLine], played: Sequence[PlayedMatch]) -> str:
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{MAKER}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>League · SWARS</title>
<style>{style}</style>
</head>
<body>
<h1>SWARS league</h1>
<p>{escape(terms)}</p>
<h2>Standings</h2>
<p>A win is worth 1, and a draw a half.</p>
{_standings(table)}
<h2>Every match</h2>
<p>A row has that bot's kills first. A star marks a match that a fault ended. Each score links to
its replay, which <code>swars replay FILE</code> shows.</p>
<div class="wide">{_cross_table(table, played)}</div>
<h2>Faults</h2>
{_faults(table, played) or "<p>No bot had one.</p>"}
</body>
</html>
"""


def _standings(table: Sequence[LeagueLine]) -> str:
    rows = []
    for number, line in enumerate(table):
        faults = f'<a class="loss" href="#faults-{number}">{line.faults}</a>' if line.faults else 0
        figures = f"<b>{line.points:g}</b>", line.wins, line.draws, line.losses, faults
        rows.append(f"<td>{line.rank}</td>{_name(line.name)}{_cells(figures)}")
    return _table(map(str.capitalize, LeagueLine._fields), rows)


def _cross_table(table: Sequence[LeagueLine], played: Sequence[PlayedMatch]) -> str:
    scores = defaultdict(list)
    for each in played:
        for slot, side in enumerate(each.match.sides):
            result, other = each.outcome.results[slot], each.match.sides[1 - slot]
            words = f"{each.score[slot]}-{each.score[1 - slot]}{'*' * any(each.faults)}"
            title = escape(f"{result.capitalize()} for {side.name} against {other.name}")
            link = f'<a class="{result}" title="{title}" href="{_link(each)}">'
            scores[side.name, other.name].append(f"{link}{result[0].upper()} {words}</a>")
    rows = (
        f"<td>{number}</td>{_name(line.name)}"
        + _cells("<br>".join(scores[line.name, other.name]) for other in table)
        for number, line in enumerate(table, 1)
    )
    columns = (f'<span title="{escape(o.name)}">{n}</span>' for n, o in enumerate(table, 1))
    return _table(("", "Name", *columns), rows)


def _faults(table: Sequence[LeagueLine], played: Sequence[PlayedMatch]) -> str:
    kinds: dict[str, dict[tuple[str, ...], list[tuple[PlayedMatch, int]]]] = defaultdict(dict)
    for each in played:
        for slot, fault in enumerate(each.faults):
            if fault:
                own = kinds[each.match.sides[slot].name]
                own.setdefault(fault.lines, []).append((each, slot))
    parts = []
    for number, line in enumerate(table):
        if line.faults:
            parts.append(f'<h3 id="faults-{number}">{escape(line.name)}</h3>')
        for (problem, *code), cases in [*kinds[line.name].items()][:MOST_KINDS_OF_FAULT]:
            first, slot = cases[0]
            other = escape(first.match.sides[1 - slot].name)
            count = "once" if len(cases) == 1 else f"in {len(cases)} matches, first"
            parts.append(f'<p class="loss">{escape(problem)}</p>')
            parts += [f"<pre>{escape(text)}</pre>" for text in code]
            parts.append(
                f'<p>It happened {count} <a href="{_link(first)}">against {other}</a>.</p>'
            )
            if said := first.last_prints[slot].strip():
                parts.append(f"<p>The last that it printed there:</p><pre>{escape(said)}</pre>")
    return "\n".join(parts)


def _link(played: PlayedMatch) -> str:
    return f"replays/{quote(replay_name(played.match))}"


def _name(name: str) -> str:
    return f'<th scope="row">{escape(name)}</th>'


def _cells(contents: Iterable[object]) -> str:
    return "".join(f"<td>{content}</td>" for content in contents)


def _table(columns: Iterable[str], rows: Iterable[str]) -> str:
    head = "".join(f'<th scope="col">{column}</th>' for column in columns)
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"
