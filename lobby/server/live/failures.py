"""A round of work that fails must not end the rounds after it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from lobby.server.db.database import Unavailable

log = logging.getLogger(__name__)


@contextmanager
def logged_failure(task: str) -> Iterator[None]:
    try:
        yield
    except Unavailable as error:  # The node's health says so already.
        log.debug("could not %s: %s", task, error)
    except Exception:
        log.exception("could not %s", task)
