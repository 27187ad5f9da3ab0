"""The example plug-in, as an installer would leave it."""

from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "docs" / "tictactoe" / "swars_tictactoe.py"


def lay_out_plug_in(folder, *replacements, name="tictactoe", metadata=""):
    """With some of its text replaced."""
    source = EXAMPLE.read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    info = folder / "example-1.dist-info"
    info.mkdir(parents=True)
    (folder / "example.py").write_text(source, encoding="utf-8")
    (info / "METADATA").write_text(f"Name: example\nVersion: 1\n{metadata}")
    (info / "entry_points.txt").write_text(f"[swars.modes]\n{name} = example:TICTACTOE\n")
