"""msgpack with limits, for bytes that somebody else wrote."""

import re
from typing import Any

import msgpack

# Listed, because Unicode's categories differ between Pythons, and names stand in match headers.
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ud800-\uf8ff"
    r"\ufeff\ufff9-\uffff\U000e0000-\U0010ffff]"
)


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
    return " ".join(_UNPRINTABLE.sub("", text[: limit * 4]).split())[:limit].rstrip()
