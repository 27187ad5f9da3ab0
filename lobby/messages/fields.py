"""A dataclass as a map of its fields, and back again with every type checked."""

from dataclasses import fields, is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

from lobby.messages.basics import MAX_CAPABILITIES, MAX_CAPABILITY_BYTES, MAX_SENTENCE
from netcode.header import Header
from netcode.history import Span
from netcode.wire.packing import Malformed, printable

Record = TypeVar("Record")
_ONE_A_SLOT = 2
"""The longest that a tuple may be, unless its type is annotated with another length."""


def to_fields(record: Any) -> dict[str, Any]:
    return {name: _to_wire(getattr(record, name)) for name in _types_of(record.__class__)}


def from_fields(kind: type[Record], body: object) -> Record:
    """Unknown fields are ignored, so that a later release may add some. May raise Malformed."""
    if not isinstance(body, dict):
        raise Malformed("a field of the wrong type")
    values = {
        name: _capabilities(body[name]) if name == "capabilities" else _checked(body[name], wanted)
        for name, wanted in _types_of(cast(Any, kind)).items()
        if name in body
    }
    try:
        return kind(**values)
    except TypeError as error:
        raise Malformed("a field is missing") from error


def from_json(kind: type[Record], said: object) -> Record:
    """As `from_fields`, for a stranger's JSON. Its text comes back fit to be printed."""
    return with_printable_text(from_fields(kind, _with_tuples(said)))


def with_printable_text(value: Record) -> Record:
    cleaned: Any = value
    if isinstance(cleaned, str):
        cleaned = printable(cleaned, MAX_SENTENCE)
    elif isinstance(cleaned, tuple):
        cleaned = tuple(map(with_printable_text, cleaned))
    elif is_dataclass(value):
        texts = {f.name: with_printable_text(getattr(cleaned, f.name)) for f in fields(cleaned)}
        cleaned = replace(cleaned, **texts)
    return cast(Record, cleaned)


def _with_tuples(said: object) -> object:
    if isinstance(said, dict):
        return {name: _with_tuples(value) for name, value in said.items()}
    return tuple(map(_with_tuples, said)) if isinstance(said, list) else said


@cache
def _types_of(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    return {each.name: hints[each.name] for each in fields(kind)}


def _to_wire(value: Any) -> Any:
    if value is None or isinstance(value, bytes | str | int | float):
        return value
    if isinstance(value, Header | Span):
        return value.to_wire()
    return tuple(map(_to_wire, value)) if isinstance(value, tuple) else to_fields(value)


def _checked(value: Any, wanted: Any, longest: int = _ONE_A_SLOT) -> Any:
    if type(value) is wanted:
        return value
    origin, inner = get_origin(wanted), get_args(wanted)
    if origin is Annotated:
        return _checked(value, *inner)
    if origin is UnionType:
        return None if value is None else _checked(value, inner[0])
    if origin is tuple and isinstance(value, tuple) and len(value) <= longest:
        return tuple(_checked(item, inner[0]) for item in value)
    if wanted in (Header, Span):
        return wanted.from_wire(value)
    if isinstance(wanted, type) and is_dataclass(wanted):
        return from_fields(wanted, value)
    raise Malformed("a field of the wrong type")


def _capabilities(value: Any) -> tuple[str, ...]:
    if not isinstance(value, tuple) or len(value) > MAX_CAPABILITIES:
        raise Malformed(f"capabilities are a list of at most {MAX_CAPABILITIES} names")
    if not all(isinstance(n, str) and len(n.encode()) <= MAX_CAPABILITY_BYTES for n in value):
        raise Malformed(f"a capability is a name of at most {MAX_CAPABILITY_BYTES} bytes")
    return value
