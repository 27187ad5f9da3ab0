"""Who is player 1."""

from collections import Counter
from collections.abc import Iterable

from lobby.server.tournaments.formats.scoring import Pairing


class SideHistory:
    def __init__(self, games: Iterable[Pairing]) -> None:
        self._excess: Counter[int] = Counter()
        """How many more times each has been first than second."""
        self._latest: Counter[int] = Counter()
        for game in games:
            if game.second is not None:
                for player, side in ((game.first, 1), (game.second, -1)):
                    self._excess[player] += side
                    self._latest[player] = side

    def clash(self, a: int, b: int) -> int:
        """How badly both need the same side. 0 if they do not."""
        mine, theirs = (2 * self._excess[each] + self._latest[each] for each in (a, b))
        return min(abs(mine), abs(theirs)) ** 2 if mine * theirs > 0 else 0

    def seat(self, round_: int, a: int, b: int) -> Pairing:
        """`a` is first, unless it is more the turn of `b`."""
        first, second = sorted((a, b), key=lambda each: (self._excess[each], self._latest[each]))
        return Pairing(round_, first, second)
