"""Accounts for a whole class at once, and the slips that tell each pupil of one."""

import itertools
import os
import re
import time
import unicodedata
from collections.abc import Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import jinja2
import sqlalchemy as sa
from anyascii import anyascii

from lobby.server.accounts import accounts
from lobby.server.accounts.acts import Act, note_act
from lobby.server.accounts.invite_codes import random_groups
from lobby.server.accounts.passwords import hash_password
from lobby.server.db.database import Database, HostError
from lobby.server.db.tables import accounts as account_table
from lobby.server.hosting.class_list import ListedPerson
from lobby.server.hosting.last_start import last_start
from lobby.server.settings import LobbySettings

LONGEST_NAME = 20


@dataclass(frozen=True)
class Slip:
    real_name: str
    username: str
    password: str


def names_in_use(database: Database) -> set[str]:
    """In lower case."""
    with database.read() as connection:
        return set(connection.scalars(sa.select(account_table.c.name_key)))


def with_account_names(people: Sequence[ListedPerson], avoiding: Set[str]) -> list[ListedPerson]:
    """Namesakes get numbers, in the order of the list. May raise HostError."""
    wanted = [_account_name(person) for person in people]
    reserved, given, named = {name.lower() for name in wanted}, set(avoiding), []
    for person, name in zip(people, wanted, strict=True):
        if name.lower() in given:
            numbered = (f"{name[: LONGEST_NAME - len(str(n))]}{n}" for n in itertools.count(2))
            name = next(n for n in numbered if n.lower() not in given and n.lower() not in reserved)
        given.add(name.lower())
        named.append(replace(person, username=name))
    return named


def new_slips_file(folder: Path) -> Path:
    names = (folder / f"slips-{number}.html" for number in itertools.count(1))
    return next(path for path in names if not path.exists())


def enrol(database: Database, people: Sequence[ListedPerson], slips_file: Path) -> list[Slip]:
    """The accounts and the file both come to be, or neither. May raise HostError or Refusal."""
    slips = [Slip(each.real_name, each.username, random_groups(3).lower()) for each in people]
    with database.read() as connection:
        template = Path(__file__).with_name("slips.html").read_text(encoding="utf-8")
        page = jinja2.Template(template, autoescape=True).render(
            slips=slips, lobby=last_start(connection)
        )
    with _kept_if_all_goes_well(slips_file, page):
        with ThreadPoolExecutor(LobbySettings.workers) as pool:
            hasher = partial(hash_password, kib=LobbySettings.password_kib)
            hashes = list(pool.map(hasher, [slip.password for slip in slips]))
        with database.write() as connection:
            now = time.time()
            for slip, hashed in zip(slips, hashes, strict=True):
                initials = accounts.checked_initials(None, slip.username)
                accounts.create(connection, slip.username, initials, hashed, now)
                note_act(connection, Act.ADD_USER, slip.username, now)
    return slips


def _account_name(person: ListedPerson) -> str:
    """José García is Jose_Garcia. A name that is too long loses its middle, and then its end."""
    written = person.username.partition("@")[0] or person.real_name
    letters = "".join(c for c in written if unicodedata.category(c) != "So")  # No emoji.
    spelt = re.sub("['`]", "", anyascii(letters))
    words = re.findall("[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*", spelt)
    if len("_".join(words)) > LONGEST_NAME and len(words) > 2:
        words = [words[0], words[-1]]
    name = "_".join(words)[:LONGEST_NAME].rstrip("_-")
    if len(name) < 2:
        raise HostError(
            f"Row {person.row}: a name needs two letters or digits. No account was made."
        )
    return name


@contextmanager
def _kept_if_all_goes_well(path: Path, text: str) -> Iterator[None]:
    """Only its owner can read the file. One that exists may be the only copy of other slips."""
    created = False
    try:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
                created = True
                file.write(text)
        except OSError as error:
            raise HostError(
                f"Cannot write {path}: {error.strerror}. Give other --slips. No account was made."
            ) from error
        yield
    except BaseException:
        if created:
            path.unlink(missing_ok=True)
        raise
