"""Every command, by name."""

import typer

from swars.cli import account, lobby, modes
from swars.cli.demo import demo
from swars.cli.doctor import doctor
from swars.cli.play import play
from swars.cli.replay import replay

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(play)
app.command()(demo)
app.command()(replay)
app.command()(doctor)
app.add_typer(modes.app, name="modes")
app.add_typer(account.app, name="account")
app.command()(account.leaderboard)
app.add_typer(lobby.app, name="lobby")
