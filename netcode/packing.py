"""msgpack with limits, for bytes that somebody else wrote."""

import unicodedata
from typing import Any

import msgpack


class Malformed(ValueError):
    """Bytes that do not follow their format."""


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(value)
    return packed


def unpack(data: bytes) -> Any:
    """Decode one value, with arrays as tuples. No length may claim more than `data` holds."""
    try:
        return msgpack.unpackb(data, use_list=False)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Malformed("not valid msgpack") from error


def printable(text: str, limit: int) -> str:
    """Somebody's text, cut to `limit` and without control or invisible characters."""
    visible = (c for c in text[: limit * 4] if unicodedata.category(c)[0] != "C")
    return " ".join("".join(visible).split())[:limit]
