"""Zip files whose bytes depend on nothing but what is in them."""

import io
import zipfile
from collections.abc import Mapping


def write_archive(files: Mapping[str, bytes]) -> bytes:
    """Not compressed: gzip does better with the whole, and a browser undoes that natively."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for name in sorted(files):
            writing.writestr(zipfile.ZipInfo(name), files[name])
    return archive.getvalue()
