"""A tournament's table in sentences."""

from lobby.messages.tournaments import TournamentState, TournamentTable


def place_words(table: TournamentTable, username: str) -> tuple[str, ...]:
    mine = table.line_of(username)
    if mine is None or table.summary.state == TournamentState.OPEN:
        return ()
    points = f"{mine.points:g} point{'s' * (mine.points != 1)}"
    return (f"You are in place {mine.rank} of {len(table.standings)}, with {points}.",)


def ending_words(table: TournamentTable | None, username: str) -> tuple[str, ...]:
    over = "The tournament is over."
    if table is None or not table.podium:
        return (over,)
    podium = "  ".join(f"{line.rank}. {line.name}" for line in table.podium[:8])
    return over, podium, *place_words(table, username)
