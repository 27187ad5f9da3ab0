"""What the library raises. Each message is a sentence that can be shown as it is."""


class GameError(Exception):
    """The game object is at fault. The message names the member or the tick.

    Where the game itself raised, its exception is this one's `__cause__`.
    """


class ConnectError(Exception):
    """There will be no match: a link cannot be opened, nobody came, or the opponent refused."""
