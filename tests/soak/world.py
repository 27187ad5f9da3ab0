"""The soak's programs, and the faults that befall them."""

import random
import time
from collections import Counter, defaultdict

from tests.support.hosting import Hosted, Member, footprint
from tests.support.routers import Router, home

ROUTERS = None, Router.ORDINARY, Router.RANDOMISING, Router.WITHOUT_UDP
SKILLS = "hard", "normal", "normal", "easy"
SERVERS_SPARED_AFTER = 0.4
SAMPLE_SECONDS = 5
REPORT_WAIT = 15
LONGEST_PROGRAM = 300
"""Seconds that one visit to the queue and its match may take, before that counts as a hang."""


class World:
    def __init__(self, swars, network, folder, seed):
        self.data = folder / "data"
        self.finished = []
        """Players' programs that ended by themselves."""
        self.hung = []
        self.programs = []
        self.faults = Counter()
        self.footprints = defaultdict(list)
        """Of each server, since it was last killed."""
        self._swars = swars
        self._chance = random.Random(seed)
        self._lobby_host, self._relay_host = network.host(), network.host()
        self._relay_address = f"{self._relay_host.address}:9000"
        options = "--allow-bots", "--score-to", 3, "--pair-cap", 100_000
        options += "--report-wait", REPORT_WAIT, "--relay", self._relay_address
        self._lobby = Hosted(swars, self.data, *options, host=self._lobby_host)
        self.programs.append(self._lobby.program)
        self._start_relay()
        hosts = [home(network, kind) if kind else network.host() for kind in ROUTERS]
        self._members = [
            Member(swars, self._lobby, f"bot{n}", folder, h) for n, h in enumerate(hosts)
        ]
        for member in self._members:
            assert member.signing_up.status() == 0, member.signing_up.output
        self._playing = {}
        self._cuts = {}
        self._began = time.monotonic()

    def run(self, seconds):
        next_fault, next_sample = 15, 0
        while (now := self._now()) < seconds:
            self._mend_cuts(now)
            self._collect()
            for member in self._members:
                if member not in self._playing:
                    self._queue(member)
            if now >= next_fault:
                self._break_something(servers_too=now < SERVERS_SPARED_AFTER * seconds)
                next_fault = self._now() + self._chance.uniform(5, 25)
            if now >= next_sample:
                next_sample = now + SAMPLE_SECONDS
                for name, program in self.servers.items():
                    self.footprints[name].append(footprint(program))
            time.sleep(0.25)
        self._say("letting the last matches end")
        self._mend_cuts(float("inf"))
        while self._playing:
            self._collect()
            time.sleep(0.25)
        time.sleep(REPORT_WAIT + 5)

    @property
    def servers(self):
        return {"lobby": self._lobby.program, "relay": self._relay}

    def _queue(self, member):
        program = member.play(SKILLS[self._members.index(member)], "--wait", 40)
        self.programs.append(program)
        self._playing[member] = program, self._now()

    def _collect(self):
        for member, (program, since) in list(self._playing.items()):
            if program.process.poll() is not None:
                self.finished.append(program)
            elif self._now() - since > LONGEST_PROGRAM:
                self.hung.append(program)
                program.kill()
            else:
                continue
            del self._playing[member]

    def _break_something(self, servers_too):
        chance = self._chance
        faults = ["cut a player"] * 4 + ["kill a player"] * 2 + ["cut the relay", "cut the lobby"]
        fault = chance.choice(faults + ["kill the lobby", "kill the relay"] * 2 * servers_too)
        member, outage = chance.choice(self._members), chance.choice((1, 3, 5, 10, 20, 40))
        self.faults[fault] += 1
        who = member.name if "player" in fault else ""
        self._say(" ".join(filter(None, (fault, who, f"for {outage} s" * ("cut" in fault)))))
        match fault:
            case "cut a player":
                self._cut(member.host, outage)
            case "cut the relay":
                self._cut(self._relay_host, outage)
            case "cut the lobby":
                self._cut(self._lobby_host, outage)
            case "kill a player":
                self._playing.pop(member)[0].kill()
            case "kill the lobby":
                self._lobby.program.kill()
                self._lobby.start()
                self.programs.append(self._lobby.program)
                self.footprints["lobby"].clear()
            case "kill the relay":
                self._relay.kill()
                self._start_relay()
                self.footprints["relay"].clear()

    def _cut(self, host, seconds):
        """Half of the cuts are in one direction only."""
        host.drop_incoming()
        if self._chance.random() < 0.5:
            host.nft(
                "table inet faults { chain leaving { type filter hook postrouting priority 300; "
                'oifname != "lo" drop; }; }\n'
            )
        self._cuts[host] = self._now() + seconds

    def _mend_cuts(self, now):
        for host in [host for host, until in self._cuts.items() if until <= now]:
            host.heal()
            del self._cuts[host]

    def _start_relay(self):
        options = "--lobby-key", self._lobby.relay_key, "--bind", self._relay_host.address
        command = "lobby", "relay", self._relay_address, *options
        self._relay = self._swars(*command, host=self._relay_host)
        self._relay.says("relay listening")
        self.programs.append(self._relay)

    def _now(self):
        return time.monotonic() - self._began

    def _say(self, text):
        print("{:3}:{:02} {}".format(*divmod(int(self._now()), 60), text), flush=True)
