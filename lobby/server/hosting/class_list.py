"""Who is on a class list: which of its columns hold names, and which of its rows people."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise
from pathlib import Path
from string import ascii_uppercase

from anyascii import anyascii

from lobby.server.db.database import HostError
from lobby.server.hosting.sheets import SAVE_AS_UTF8, SheetLine, read_sheet

MAX_PEOPLE = 2000
HEADER_WITHIN = 10
MOST_WORDS = 10


class Heading(Enum):
    """What a column holds, by the ways in which it is headed, without accents or spaces."""

    USERNAME = "username user login account accountname nickname benutzername identifiant usuario"
    FIRST = "first firstname forename given givenname vorname prenom nombre voornaam nome imie"
    LAST = (
        "last lastname surname family familyname nachname familienname nomdefamille apellido "
        "apellidos achternaam cognome sobrenome nazwisko familiya"
    )
    WHOLE = (
        "name fullname displayname student pupil player learner member participant child "
        "nom eleve schuler schueler naam leerling alumno estudiante navn namn nimi imya "
        "lastnamefirstname lastfirst surnameforename namevorname nomprenom"
    )
    OTHER = "id no nr number class group grade year form email mail password klasse classe clase"


@dataclass(frozen=True)
class ListedPerson:
    row: int
    real_name: str
    username: str = ""
    """Empty until one is chosen, unless the list has a column of them."""


@dataclass(frozen=True)
class ClassList:
    people: list[ListedPerson]
    notes: list[str]
    """How the file was read, in sentences."""


def read_class_list(path: Path, letters: Sequence[str], encoding: str | None) -> ClassList:
    """`letters` name the columns to use, where the host has chosen. May raise HostError."""
    try:
        sheet = read_sheet(path, encoding)
        header, lines = _header_and_rest(sheet.lines)
        named = {} if letters or not header else _named_columns(header)
        logins = named.pop(Heading.USERNAME, None)
        columns = [*map(_column, letters)] or [*named.values()]
        columns = columns or (_likely(lines) if logins is None else [logins])
        people = _people(lines, columns, logins)
        if sheet.guessed_encoding and (garbled := next(filter(_is_garbled, people), None)):
            raise HostError(f'Row {garbled.row} reads as "{garbled.real_name}". {SAVE_AS_UTF8}')
    except HostError as error:
        raise HostError(f"{path}: {error} No account was made.") from None
    where = " and ".join(ascii_uppercase[column] for column in columns)
    where = f"column{'s' * (len(columns) > 1)} {where}"
    notes = [f"Read the names from {where}, rows {people[0].row} to {people[-1].row}."]
    if sheet.guessed_encoding:
        notes.append(
            f"Took it for {sheet.guessed_encoding}. If accents are wrong, give --encoding."
        )
    if header and "password" in map(_word, header.cells):
        notes.append("Its passwords are not used: the lobby makes its own.")
    return ClassList(people, notes)


def _header_and_rest(lines: list[SheetLine]) -> tuple[SheetLine | None, list[SheetLine]]:
    """What is above the header is a title. A long list may repeat the header on each page."""
    for above, line in enumerate(lines[:HEADER_WITHIN]):
        if _is_header(line, lines[:above]):
            rest = [each for each in lines[above:] if each.cells != line.cells]
            if len(line.cells) == 1:  # Where the delimiter is a semicolon, a comma is not quoted.
                rest = [each._replace(cells=[",".join(each.cells[:2])]) for each in rest]
            return line, rest
    if _begins_with_a_title(lines):
        raise HostError(
            f'Row {lines[0].row} may be a title. Delete it, or put "Name" above the first name.'
        )
    return None, lines


def _begins_with_a_title(lines: list[SheetLine]) -> bool:
    """One cell, above rows that are wider or that begin after the only blank row."""
    if len(lines) < 3 or _filled(lines[0]) > 1:
        return False
    gaps = [n for n, (a, b) in enumerate(pairwise(lines)) if b.row > a.row + 1]
    return gaps in ([0], [1]) or all(_filled(line) > 1 for line in lines[2:])


def _is_header(line: SheetLine, above: list[SheetLine]) -> bool:
    """One heading among other words may be a pupil's surname or role, as in Julia, Child."""
    headings = [heading for cell in line.cells if (heading := _heading(cell))]
    if set(headings) <= {Heading.OTHER}:
        return len(headings) > 1 and not above
    only_titles_above = all(_filled(each) < max(_filled(line), 2) for each in above)
    plainly = _heading(line.cells[0]) or any(_word(cell).endswith("name") for cell in line.cells)
    return len(headings) > 1 or bool(plainly and only_titles_above)


def _named_columns(header: SheetLine) -> dict[Heading, int]:
    """In the order in which a name is said."""
    found: dict[Heading | None, int] = {}
    for column, cell in enumerate(header.cells[: len(ascii_uppercase)]):
        found.setdefault(_heading(cell), column)
    # Beside one half of a name, "Name" or "Nom" is the other half, or else the whole.
    if Heading.FIRST in found and Heading.LAST in found:
        order = [Heading.FIRST, Heading.LAST]
    else:
        order = [Heading.FIRST, Heading.WHOLE, Heading.LAST]
    return {heading: found[heading] for heading in (Heading.USERNAME, *order) if heading in found}


def _likely(lines: list[SheetLine]) -> list[int]:
    """The first column that holds names, and the next too if both hold halves of names."""

    def holds_names(column: int) -> bool:
        cells = [line.cell(column) for line in lines]
        names = [cell for cell in cells if _is_a_name(cell)]
        return 2 * len(names) > len(cells) and (len(cells) < 3 or 2 * len(set(names)) > len(cells))

    def holds_halves(column: int) -> bool:
        return 2 * sum(" " not in line.cell(column) for line in lines) >= len(lines)

    columns = [column for column in range(len(ascii_uppercase)) if holds_names(column)]
    if not columns:
        if all(_filled(line) == 1 and line.cells[0] for line in lines):
            return [0]
        raise HostError('No column looks like names. Head one "Name", or give its --column.')
    first = columns[0]
    return [first, first + 1] if first + 1 in columns and holds_halves(first) else [first]


def _people(lines: list[SheetLine], columns: list[int], logins: int | None) -> list[ListedPerson]:
    if not lines:
        raise HostError("It lists nobody.")
    if len(lines) > MAX_PEOPLE:
        raise HostError(f"It has {len(lines)} rows, and the limit is {MAX_PEOPLE}. Split it.")
    people = []
    for line in lines:
        parts = [_in_spoken_order(line.cell(column)) for column in columns]
        whole = max(parts, key=len)  # A column of whole names may stand beside one of halves.
        repeats = " " in whole and all(set(part.split()) <= set(whole.split()) for part in parts)
        name = whole if repeats else " ".join(filter(None, parts))
        username = "" if logins is None else line.cell(logins)
        if not (name or username):
            raise HostError(f"Row {line.row} has no name. Fill it in, or delete the row.")
        if "\n" in name + username or len(name.split()) > MOST_WORDS:
            raise HostError(f"Row {line.row} holds more than a name. Is a quotation mark open?")
        people.append(ListedPerson(line.row, name or username, username))
    return people


def _in_spoken_order(name: str) -> str:
    """A register writes "Lovelace, Ada"."""
    last, _, first = name.partition(",")
    return f"{first.strip()} {last.strip()}".strip()


def _is_a_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not re.search(r"[\d@/:]", cell)


def _is_garbled(person: ListedPerson) -> bool:
    """A name has no signs in it, no accented capital after a small letter, and not only accents."""
    words = re.split(r"[ -@\[-`\u2019\u2013]+", person.real_name)
    return any(
        not word.isalpha()
        or any(a.islower() and b.isupper() and not b.isascii() for a, b in pairwise(word))
        or (len(word) > 2 and not any(map(str.isascii, word)))
        for word in words
        if not word.isascii()
    )


def _filled(line: SheetLine) -> int:
    return sum(map(bool, line.cells))


def _word(cell: str) -> str:
    return "".join(re.findall("[a-z0-9]+", re.sub(r"\(.*\)|'s\b", "", anyascii(cell).lower())))


def _heading(cell: str) -> Heading | None:
    word = _word(cell)
    bare = re.sub("^(student|pupil|player|legal)s?(?=.{2})", "", word)
    spellings = {word, word.removesuffix("s"), bare, bare.removesuffix("s")}
    return next((each for each in Heading if spellings & set(each.value.split())), None)


def _column(letter: str) -> int:
    if len(letter) != 1 or letter.upper() not in ascii_uppercase:
        raise HostError("Name a --column by its letter, from A to Z.")
    return ascii_uppercase.index(letter.upper())
