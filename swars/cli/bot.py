"""`swars bot`: start a bot of one's own."""

from pathlib import Path
from typing import Annotated

import typer

from swars.bots.pilots import starter_source
from swars.client.match.request import CannotPlay

app = typer.Typer(help="Write a bot of your own, in one file.", no_args_is_help=True)


@app.command()
def new(file: Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]) -> None:
    """Write a short bot that already plays, for you to change."""
    if file.suffix.lower() != ".py":
        file = Path(f"{file}.py")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as written:
            written.write(starter_source())
    except FileExistsError as error:
        raise CannotPlay(f"{error.filename} exists already. Choose another name.") from None
    except OSError as error:
        raise CannotPlay(f"Cannot write {file}: {error.strerror}.") from None
    typed = f'"{file}"' if " " in str(file) else file
    print(f"Wrote {file}. Open it in an editor, and change it.")
    print(f"To watch it play the computer:  swars --autopilot {typed} --vs-bot easy")
    print(f"To play against it yourself:    swars --vs-bot {typed}")
