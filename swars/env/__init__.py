"""Environments for learning agents. They need the extra `rl`, and docs/learning.md describes them.

Importing this registers `swars/Duel-v0` with Gymnasium.
"""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'swars.env needs {error.name}. In SWARS\'s folder, run: pip install ".[rl]"',
        name=error.name,
    ) from None

from swars.env.parallel import parallel_env
from swars.env.single import DuelEnv

__all__ = ["DuelEnv", "parallel_env"]

gymnasium.register("swars/Duel-v0", "swars.env:DuelEnv")
