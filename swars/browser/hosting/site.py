"""All the files that a lobby serves to browsers, from the runtime's folder and this install."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lobby.server.browser_client import BrowserClient
from swars.browser.hosting.archives import write_archive
from swars.browser.hosting.bot_editor import bot_editor
from swars.browser.hosting.packages import game_files
from swars.browser.hosting.programs import NotFetched, Programs
from swars.browser.hosting.runtime import FILES, SOURCE, compile_archives, runtime_folder
from swars.picture import palette
from swars.resources import ASSETS

SCRIPT_FOLDERS = "common", "page", "worker"
STYLES = "page.css", "widgets.css", "hud.css"
PICTURES = (
    "sprites/logo.png",
    "sprites/ship-red.png",
    "sprites/ship-yellow.png",
    "fonts/display.woff",
)
DOWNLOADS = "pyodide.asm.wasm", "python_stdlib.zip", "packages.zip", "game.zip"
"""Those that are large enough for a visitor to be shown their progress."""


def browser_client(home: Path, programs: Programs, say: Callable[[str], None]) -> BrowserClient:
    """Once the runtime has been fetched. May raise NotFetched or OSError."""
    folder = runtime_folder(home)
    runtime = {name: _whole(folder / f"{name}.gz") for name in FILES}
    shell = {
        f"{name}/{path.name}": path.read_bytes()
        for name in SCRIPT_FOLDERS
        for path in (SOURCE / name).glob("*.js")
    }
    shell |= {Path(name).name: (ASSETS / name).read_bytes() for name in PICTURES}
    shell["page/style.css"] = _style_sheet()
    shell["page/bots.css"] = (SOURCE / "page" / "bots.css").read_bytes()
    game = {name: gzip.compress(content, mtime=0) for name, content in shell.items()}
    game["game.zip"] = _game_archive(folder, programs, say)
    places = {"runtime": f"browser/{_version(runtime)}/", "game": f"browser/{_version(game)}/"}
    files = {places["runtime"] + name: content for name, content in runtime.items()}
    files |= {places["game"] + name: content for name, content in game.items()}
    sizes = {path: len(gzip.decompress(files[path])) for path in files if path.endswith(DOWNLOADS)}
    script, style = (f"{places['game']}page/{name}" for name in ("main.js", "style.css"))
    editor = bot_editor(f"{places['game']}page/")
    return BrowserClient(files, script, style, {**places, "sizes": sizes}, editor)


def _game_archive(runtime: Path, programs: Programs, say: Callable[[str], None]) -> bytes:
    """Gzipped. It is compiled once for each change, or else left for each browser to compile."""
    files = game_files(say)
    kept = runtime / f"game-{_version(files)}.zip.gz"
    with suppress(NotFetched):
        return _whole(kept)
    sources = write_archive(files)
    try:
        with TemporaryDirectory(dir=runtime) as work:
            draft = Path(work) / "game.zip"
            draft.write_bytes(sources)
            compile_archives(runtime, programs, 0, draft)
            draft.write_bytes(archive := gzip.compress(draft.read_bytes(), mtime=0))
            for old in runtime.glob("game-*.zip.gz"):
                old.unlink(missing_ok=True)
            draft.replace(kept)
    except (NotFetched, OSError) as why:
        say(f"Browsers will start a few seconds later, because the game was not compiled. {why}")
        return gzip.compress(sources, mtime=0)
    return archive


def _style_sheet() -> bytes:
    colours = (
        f"--{name.lower()}: rgb({' '.join(str(round(part * 255)) for part in colour)});"
        for name, colour in vars(palette).items()
        if isinstance(colour, tuple)
    )
    sheets = ((SOURCE / "page" / name).read_text(encoding="utf-8") for name in STYLES)
    return "\n".join((f":root {{ {' '.join(colours)} }}", *sheets)).encode()


def _version(files: Mapping[str, bytes]) -> str:
    digests = (name.encode() + hashlib.sha256(files[name]).digest() for name in sorted(files))
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def _whole(gzipped: Path) -> bytes:
    """A folder may have been copied only in part."""
    try:
        if gzip.decompress(content := gzipped.read_bytes()):
            return content
    except (OSError, EOFError, zlib.error):
        pass
    raise NotFetched(f"{gzipped} is missing or damaged.")
