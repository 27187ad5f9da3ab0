"""One tournament of real programs, to which everything happens."""

import json
import re
import signal

import httpx

from tests.support.hosting import Member
from tests.support.needs import until
from tests.tournaments import audit

RULES = "--mode", "classic", "--score-to", 1, "--time-limit", 5
PATIENCE = 1800


class Event:
    """`nodes` are hosted lobbies on one database. The players are shared out among them."""

    def __init__(self, swars, folder, nodes, size):
        self.nodes = nodes
        self.members = []
        for n in range(size + 2):
            node = nodes[n % len(nodes)]
            self.members.append(Member(swars, node, f"P{n}", folder, guest=n % 2 == 1))
            if n % 4 == 3:
                self.members[-1].signing_up.status()
        assert [member.signing_up.status() for member in self.members] == [0] * (size + 2)
        self.organiser, self.outsider = self.members.pop(), self.members.pop()
        self.code = None

    def command(self, *words):
        program = self.organiser.run("tournament", *words)
        assert program.status() == 0, program.output
        return program.output

    def create(self, kind, *options, rules=RULES):
        made = self.command("create", "The cup", "--format", kind, *rules, *options)
        self.code = re.search(r"^code: (\d{6})$", made, re.M)[1]

    def enter(self, member):
        skill = ("hard", "idle", "normal")[int(member.name[1:]) % 3]
        quiet = "--ui", "none", "--bind", "127.0.0.1", "--report", "report.json"
        return member.run("--tournament", self.code, "--autopilot", skill, *quiet)

    def fetch(self, path):
        return httpx.get(self.nodes[-1].invitation + path, trust_env=False, timeout=60)

    def games(self):
        return self.fetch(f"/tournaments/{self.code}?games=all").json()["games"]

    def replay(self, match):
        return self.fetch(f"/replay/{match}").content

    def audited(self, kind):
        """The standings, as the command prints them."""
        table = json.loads(self.command("standings", self.code, "--json"))
        assert table["state"] == "finished" and len(table["standings"]) == len(self.members)
        audit.check(kind, self.games(), table["standings"], self.replay)
        return table["standings"]

    def hold_with_mishaps(self, kind, *options):
        """A no-show, a latecomer, a quitter and a crash, and then the lobby is killed."""
        self.create(kind, "--show-up", 10, *options)
        quitter, crasher, *_, absent, late = self.members
        takes_latecomers = kind in ("arena", "swiss")
        on_time = self.members[: -1 if takes_latecomers else None]
        programs = {member: self.enter(member) for member in on_time}
        for program in programs.values():
            program.says("Your next game starts by itself.", timeout=PATIENCE)
        frozen = programs.pop(absent)
        frozen.process.send_signal(signal.SIGSTOP)
        self.command("start", self.code)
        latecomer = self.enter(late if takes_latecomers else self.outsider)

        due = {quitter, crasher}

        def playing():
            return [member for member in due if "match started" in programs[member].output]

        while due:
            due.remove(member := until(playing, "a match to start", PATIENCE)[0])
            if member is quitter:
                programs[quitter].process.send_signal(signal.SIGINT)
            else:
                programs[crasher].kill()
                programs[crasher] = self.enter(crasher)

        if takes_latecomers:
            latecomer.says("Your next game starts by itself.", timeout=PATIENCE)
            programs[late] = latecomer
        else:
            assert latecomer.status() == 1 and "too far on" in latecomer.output
        # A program gives up on a lobby that it has never reached.
        back = re.compile("Rejoined the match|countdown|starts by itself")
        until(lambda: back.search(programs[crasher].output), "the restart", PATIENCE)
        until(lambda: any(g["result"] and g["match"] for g in self.games()), "a result", PATIENCE)
        assert self.fetch(f"/tournaments/{self.code}").json()["summary"]["state"] == "running"
        self.nodes[0].program.kill()
        self.nodes[0].start()

        programs.pop(quitter).status(PATIENCE)
        for program in programs.values():
            assert program.status(PATIENCE) == 0 and "is over" in program.output, program.output
        frozen.kill()
        standings = self.audited(kind)
        no_show = next(line for line in standings if line["name"] == absent.name)
        assert no_show["draws"] == 0 and (no_show["losses"] or kind == "arena"), no_show
        return standings, "Rejoined the match." in programs[crasher].output
