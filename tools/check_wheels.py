"""Checks that the game installs with no compiler on every Python that pyproject.toml admits.

An installer takes the newest release of a dependency even if it must compile it. So each case is
first resolved as a player's installer would, and exactly those releases must then have wheels.
"""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from packaging.specifiers import SpecifierSet
from uv import find_uv_bin

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"
UV = find_uv_bin()  # Before any thread: the sysconfig of Python 3.11 fills its table with no lock.
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
)
EXTRAS = ((), ("--extra", "lobby"))


def admitted_pythons() -> list[str]:
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    return list(SpecifierSet(project["requires-python"]).filter(f"3.{n}" for n in range(30)))


def problem(python: str, platform: str, extra: tuple[str, ...]) -> str | None:
    def resolve(*arguments: str, pins: str | None = None) -> str:
        target = "--python", sys.executable, "--python-version", python
        command = UV, "pip", "compile", *target, "--python-platform", platform
        options = "--no-header", "--no-annotate", *arguments
        done = subprocess.run(
            [*command, *options], input=pins, capture_output=True, text=True, check=True
        )
        return done.stdout

    try:
        pins = resolve(str(PYPROJECT), *extra)
        resolve("-", "--no-deps", "--only-binary", ":all:", pins=pins)
    except subprocess.CalledProcessError as error:
        return f"Python {python} on {' '.join((platform, *extra))}:\n{error.stderr}"
    return None if "arcade==" in pins else f"Python {python} on {platform} gets no window."


def main() -> None:
    cases = list(product(admitted_pythons(), PLATFORMS, EXTRAS))
    with ThreadPoolExecutor(4) as pool:
        problems = list(filter(None, pool.map(lambda case: problem(*case), cases)))
    print(*problems, f"{len(cases) - len(problems)} of {len(cases)} install from wheels.", sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
