"""A link as a QR code."""

from functools import lru_cache
from itertools import zip_longest

QUIET_ZONE = 2
"""Half of what the standard asks, so that a code fits in 24 rows. Phones need no more."""

Modules = tuple[tuple[bool, ...], ...]
"""By row from the top, with the light border. True is dark."""


@lru_cache(4)
def qr_modules(text: str) -> Modules:
    import segno  # Slow to import, and few runs show a code.

    code = segno.make_qr(text, error="l")
    return tuple(tuple(map(bool, row)) for row in code.matrix_iter(border=QUIET_ZONE))


def qr_rows(text: str) -> list[str]:
    """Two modules to a character. The ink is what is light, so write it white on black."""
    modules = qr_modules(text)
    pairs = zip_longest(modules[::2], modules[1::2], fillvalue=[False] * len(modules))
    return [
        "".join("█▄▀ "[upper + 2 * lower] for upper, lower in zip(*pair, strict=True))
        for pair in pairs
    ]
