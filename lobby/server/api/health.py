"""A node's health: a short list of checks, for /healthz and for the host's log."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

Check = Callable[[], Awaitable[str | None]]
"""Gives None, or what is wrong in a sentence that anybody may read. It must be cheap."""

PATIENCE = 5
WATCH_SECONDS = 5

log = logging.getLogger(__name__)


class NodeHealth:
    def __init__(self) -> None:
        self._checks: dict[str, Check] = {}
        self._latest: dict[str, str | None] = {}
        self._examining: asyncio.Task[dict[str, str | None]] | None = None

    def add(self, name: str, check: Check) -> None:
        self._checks[name] = check

    async def problems(self) -> dict[str, str | None]:
        """By check. Those who ask while the checks run share their answer."""
        if self._examining is None or self._examining.done():
            self._examining = asyncio.create_task(self._examine())
        return await asyncio.shield(self._examining)

    async def run(self) -> None:
        """So that the log tells of a problem though nobody asks."""
        while True:
            await self.problems()
            await asyncio.sleep(WATCH_SECONDS)

    async def _examine(self) -> dict[str, str | None]:
        names = list(self._checks)
        found = dict(zip(names, await asyncio.gather(*map(self._ask, names)), strict=True))
        for name, problem in found.items():
            if problem and problem != self._latest.get(name):
                log.error("unhealthy (%s): %s", name, problem)
            elif self._latest.get(name) and not problem:
                log.info("healthy again (%s)", name)
        self._latest = found
        return found

    async def _ask(self, name: str) -> str | None:
        try:
            async with asyncio.timeout(PATIENCE):
                return await self._checks[name]()
        except TimeoutError:
            return f"The lobby's {name} gave no answer in {PATIENCE} s."
        except Exception:
            log.exception("the check of the %s failed", name)
            return f"The lobby could not check its {name}."
