"""The game's name, large."""

from swars.terminal import palette
from swars.terminal.grid import Strip, StyledText
from swars.terminal.text import in_half_blocks

_PICTURE = """\
..#########..###.......###.....#####.....#########......#########
.##########..###.......###....#######....##########....##########
.###.........###.......###...###...###...###....###....###.......
.###.........###...#...###..###.....###..###....###....###.......
.#########...###..###..###..###.....###..#########.....#########.
..#########..###.#####.###..###########..########.......#########
........###..######.######..###########..###..###.............###
........###..#####...#####..###.....###..###...###............###
###########..####.....####..###.....###..###....###...###########
##########...###.......###..###.....###..###.....###..##########.
""".splitlines()


def logo(width: int, height: int) -> list[Strip]:
    """As large as fits, shading from one side's colour to the other's. Empty if it cannot fit."""
    scale = min(width // len(_PICTURE[0]), 2 * height // len(_PICTURE), 2)
    if scale < 1:
        return []
    rows = ["".join(pixel * scale for pixel in row) for row in _PICTURE for _ in range(scale)]
    lines = in_half_blocks(rows)
    return [
        [StyledText(line, palette.mixed(palette.YELLOW, palette.RED, y / (len(lines) - 1)))]
        for y, line in enumerate(lines)
    ]
