"""Every command, by name."""

import typer

from swars.cli import account, bot, lobby, modes, people, tournament
from swars.cli.demo import demo
from swars.cli.doctor import doctor
from swars.cli.league import league
from swars.cli.play import play
from swars.cli.replay import replay
from swars.cli.serve import serving_command

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(play)
app.command()(demo)
app.command()(replay)
app.command()(doctor)
app.add_typer(bot.app, name="bot")
app.command()(league)
app.add_typer(modes.app, name="modes")
account.app.command()(people.block)
app.add_typer(account.app, name="account")
app.command()(people.players)
app.command()(account.leaderboard)
app.command("host", help="Host a lobby for a room: guests, a QR code, and nothing to paste.")(
    serving_command(for_a_room=True)
)
app.add_typer(tournament.app, name="tournament")
app.add_typer(lobby.app, name="lobby")
