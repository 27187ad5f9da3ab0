"""Calls each method of the lobby's client, and prints the answers: INVITATION PASSWORD REPLAY.

Ada has an account, and the replay is of a game that she played alone.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from lobby.client import Client
from lobby.invitation import Invitation
from lobby.messages import Refusal


def refusal(call, *args):
    try:
        call(*args)
    except Refusal as refused:
        return [refused.status, refused.field, refused.passing]
    return None


invitation, password, replay = sys.argv[1:]
ada, bob = (Client(Invitation.parse(invitation)) for _ in range(2))
said = {
    "registered": bob.register("Bob", password, "BOB"),
    "name taken": refusal(bob.register, "ADA", password),
    "logged in": ada.log_in("ada", password),
    "verdict": asdict(ada.report(Path(replay).read_bytes())),
    "board": [asdict(line) for line in ada.leaderboard("swarm")],
    "modes": ada.presence().modes,
    "issued to": bob.solo_header("swarm", 1).names,
}
bob.change_password(password, password[::-1])
said["former password"] = refusal(bob.log_in, "Bob", password)
bob.log_out()
said["logged out"] = refusal(bob.solo_header, "swarm", 1)
print(json.dumps(said))
