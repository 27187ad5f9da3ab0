"""A tournament's table in sentences."""

from lobby.messages.tournaments import TournamentFormat, TournamentState, TournamentTable


def place_words(table: TournamentTable, username: str) -> tuple[str, ...]:
    mine = table.line_of(username)
    if mine is None or table.summary.state == TournamentState.OPEN:
        return ()
    points = f"{mine.points:g} point{'s' * (mine.points != 1)}"
    return (f"You are in place {mine.rank} of {len(table.standings)}, with {points}.",)


def waiting_words(table: TournamentTable, username: str) -> str:
    """For one who is ready, in a tournament that is not over."""
    summary = table.summary
    organiser = "you" if summary.organiser == username else summary.organiser or "the host"
    if summary.state == TournamentState.OPEN:
        awaited = f"{organiser} to start it" if summary.entrants > 1 else "a second player"
        return f"You are in. Waiting for {awaited}."
    if summary.state == TournamentState.PAUSED:
        return f"It is paused. Waiting for {organiser} to go on."
    if game := table.open_game_of(username):
        left = game.seconds_to_show_up
        limit = f", who has {left} s to come" if left else ""
        return f"Waiting for {game.opponent_of(username)}{limit}."
    if summary.in_knockout:
        if username not in table.still_in:
            return "You have no more games. You can watch the rest."
        return "You are through. Your next game starts when its other player is known."
    if summary.plan.format == TournamentFormat.ARENA:
        return "Your next game starts as soon as an opponent is free."
    return "You have nothing to play until this round is over."


def ending_words(table: TournamentTable | None, username: str) -> tuple[str, ...]:
    over = "The tournament is over."
    if table is None or not table.podium:
        return (over,)
    podium = "  ".join(f"{line.rank}. {line.name}" for line in table.podium[:8])
    return over, podium, *place_words(table, username)
