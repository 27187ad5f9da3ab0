"""A tournament's table, worked out again from its replays with none of the lobby's code."""

from collections import Counter, defaultdict

from netcode.game import Result
from netcode.replay import parse_replay
from swars.modes.registry import open_game

FORFEITS = {"1-0 forfeit": (1, 0), "0-1 forfeit": (0, 1), "0-0 forfeit": (0, 0)}
BYES = {"bye": 1, "half bye": 0.5}


def shares_of(game, fetch_replay):
    """The lobby is believed only that a game was not played. None if it counts for nobody."""
    if game["result"] in ("void", "unplayed", *FORFEITS):
        return FORFEITS.get(game["result"])
    replay = parse_replay(fetch_replay(game["match"]))
    assert replay.header.names == (game["first"], game["second"])
    played = replay.playback(open_game)
    played.run()
    worth = {Result.WIN: 1, Result.DRAW: 0.5, Result.LOSS: 0}
    return [worth[result] for result in replay.outcome(played).results]


def check(kind, games, standings, fetch_replay):
    met, points = defaultdict(list), Counter()
    for game in games:
        if game["result"] in BYES:
            points[game["first"]] += BYES[game["result"]]
        elif shares := shares_of(game, fetch_replay):
            met[game["first"]].append((game["second"], shares[0]))
            met[game["second"]].append((game["first"], shares[1]))
    for name, mine in met.items():
        taken = [share for _, share in mine]
        for n, share in enumerate(taken):
            doubled = n >= 2 and taken[n - 2 : n] == [1, 1]
            worth = {"arena": share * (4 if doubled else 2), "knockout": share // 1}
            points[name] += worth.get(kind, share)
    for line in standings:
        mine = met[line["name"]]
        record = [sum(share == worth for _, share in mine) for worth in (1, 0.5, 0)]
        shown = [line[column] for column in ("points", "wins", "draws", "losses")]
        assert shown == [points[line["name"]], *record], (line, mine)
        if kind in ("swiss", "round-robin"):
            assert line["tie_break"] == sum(points[other] * share for other, share in mine), line
    if kind == "knockout":
        _check_bracket(games, standings, met)
        return
    merits = [(line["points"], line["tie_break"]) for line in standings]
    assert [line["rank"] for line in standings] == [
        1 + sum(m > me for m in merits) for me in merits
    ]
    pairs = Counter(frozenset((g["first"], g["second"])) for g in games if g["second"])
    assert kind == "arena" or set(pairs.values()) == {1}
    assert kind != "round-robin" or len(pairs) == len(standings) * (len(standings) - 1) // 2


def _check_bracket(games, standings, met):
    rank = {line["name"]: line["rank"] for line in standings}
    assert list(rank.values())[:4] == [1, 2, 3, 4][: len(rank)]
    assert len({frozenset((g["first"], g["second"])) for g in games}) == len(rank) - (len(rank) < 4)
    for name, mine in met.items():
        assert all(rank[name] < rank[other] for other, share in mine if share == 1), name
