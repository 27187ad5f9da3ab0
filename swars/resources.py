"""Where the sprites, sounds and levels are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

# An installed copy has them inside the package; a checkout, beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
