"""The Python that a page runs: this very install's client, and the plug-ins beside it."""

from collections.abc import Callable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import Distribution, PackageNotFoundError, distribution, entry_points
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from swars.modes.registry import GROUP
from swars.resources import ASSETS

OURS = "swars", "netcode", "lobby"
LIBRARIES = "platformdirs", "tomlkit"
IN_THE_RUNTIME = "swars", "numpy", "msgpack"
NOT_IN_A_PAGE = (
    *("swars/cli/", "swars/window/", "swars/terminal/", "swars/client/lan/", "swars/modes/check/"),
    *("swars/browser/hosting/", "swars/browser/node_modules/", "lobby/server/", "lobby/relay/"),
    *("swars/env/", "swars/bots/league/"),
)
ASSET_FOLDERS = "levels", "sounds", "sprites"
MAX_PLUGIN_BYTES = 8 * 1024 * 1024


class NotForBrowsers(Exception):
    pass


def game_files(say: Callable[[str], None]) -> dict[str, bytes]:
    """By their paths in site-packages. `say` hears of each plug-in that is left out."""
    files = {
        name: path.read_bytes()
        for package in (*OURS, *LIBRARIES)
        for name, path in _files_of(package)
        if name.endswith(".py")
    }
    for folder in ASSET_FOLDERS:
        found = _files_in(ASSETS / folder, f"swars/assets/{folder}")
        files |= {name: path.read_bytes() for name, path in found}
    modes: dict[str, list[str]] = {}
    for entry in entry_points(group=GROUP):
        package = entry.module.partition(".")[0]
        try:
            if package not in OURS:
                files |= _plugin_files(package, entry.dist)
            owner = entry.dist.name if entry.dist else package
            modes.setdefault(owner, []).append(f"{entry.name} = {entry.value}\n")
        except (NotForBrowsers, PackageNotFoundError, OSError, ValueError) as why:
            say(f"Browsers cannot play the mode {entry.name}: {why}.")
    for owner, lines in modes.items():
        info = f"{canonicalize_name(owner).replace('-', '_')}-0.dist-info"
        files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {owner}\nVersion: 0\n".encode()
        files[f"{info}/entry_points.txt"] = f"[{GROUP}]\n{''.join(lines)}".encode()
    return files


def _plugin_files(package: str, plugin: Distribution | None) -> dict[str, bytes]:
    """An editable install lists no files of its own, so its package is looked for as well."""
    paths = dict(_files_of(package))
    for each in _with_requirements(plugin, set(IN_THE_RUNTIME)) if plugin else ():
        for file in each.files or ():
            if _is_importable(file.parts):
                paths[file.as_posix()] = Path(str(file.locate()))
    if compiled := next((n for n in paths if n.endswith((*EXTENSION_SUFFIXES, ".dll"))), None):
        raise NotForBrowsers(f"it needs {compiled}, which is not plain Python")
    if sum(path.stat().st_size for path in paths.values()) > MAX_PLUGIN_BYTES:
        raise NotForBrowsers(f"with what it needs, it is over {MAX_PLUGIN_BYTES >> 20} MiB")
    return {name: path.read_bytes() for name, path in paths.items()}


def _with_requirements(needy: Distribution, had: set[str]) -> Iterator[Distribution]:
    had.add(canonicalize_name(needy.name))
    yield needy
    for needed in map(Requirement, needy.requires or ()):
        applies = needed.marker is None or needed.marker.evaluate({"extra": ""})
        if applies and canonicalize_name(needed.name) not in had:
            yield from _with_requirements(distribution(needed.name), had)


def _files_of(package: str) -> Iterator[tuple[str, Path]]:
    if (spec := find_spec(package)) is None:
        raise NotForBrowsers(f"its module {package} is missing")
    for folder in spec.submodule_search_locations or ():
        yield from _files_in(Path(folder), package)
    if spec.origin and not spec.submodule_search_locations:
        yield Path(spec.origin).name, Path(spec.origin)


def _files_in(folder: Path, name: str) -> Iterator[tuple[str, Path]]:
    for path in folder.iterdir():
        inner = f"{name}/{path.name}"
        if not _is_importable((path.name,)) or f"{inner}/" in NOT_IN_A_PAGE:
            continue
        if path.is_dir():
            yield from _files_in(path, inner)
        elif path.is_file():
            yield inner, path


def _is_importable(parts: tuple[str, ...]) -> bool:
    """Not a script, a cache, a note of the installer's, or a hidden file, which may be a secret."""
    unwanted = ".dist-info", ".egg-info", "__pycache__", ".pth"
    return not any(
        part.startswith((".", "__editable__")) or part.endswith(unwanted) for part in parts
    )
