import logging
import re
from pathlib import Path

import pytest
import sqlalchemy as sa

from lobby.messages import Refusal
from lobby.server.db.tables import matches
from lobby.server.hosting import moderation
from lobby.server.match_state import MatchState
from lobby.server.matchmaking import transitions
from lobby.server.matchmaking.transitions import NEXT_STATES, IllegalTransition
from netcode.header import rules_to_wire
from netcode.wire.packing import pack
from swars.modes import Setup
from swars.modes.classic import CLASSIC

ROW = {"id": b"\x01", "mode": "ranked", "header": b"", "created": 0}


def states(database):
    with database.read() as connection:
        return connection.scalars(sa.select(matches.c.state)).all()


def test_the_diagram_in_the_docs_has_every_transition_and_no_other():
    manual = (Path(__file__).parents[3] / "docs" / "lobby-api.md").read_text(encoding="utf-8")
    drawn = set(re.findall(r"^ +(\w+) --> (\w+)", manual, re.MULTILINE))
    assert drawn == {(old, new) for old in MatchState for new in NEXT_STATES[old]}


def test_a_rated_match_goes_from_arranged_to_counted_and_can_then_be_voided(lobby, caplog):
    caplog.set_level(logging.INFO, transitions.__name__)
    duel = lobby.duel().play()
    assert states(lobby.database) == [MatchState.ARRANGED]
    duel.report(0)
    assert states(lobby.database) == [MatchState.COLLECTING_EVIDENCE]
    duel.report(1)
    moderation.void_match(lobby.database, duel.header.match_id)
    assert states(lobby.database) == [MatchState.VOID]
    changes = [r.getMessage() for r in caplog.records if r.name == transitions.__name__]
    assert changes == [
        f"match {change}: {duel.header.match_id.hex()}"
        for change in (
            "arranged",
            "arranged -> collecting_evidence",
            "collecting_evidence -> evidence_complete",
            "evidence_complete -> counted",
            "counted -> void",
        )
    ]


@pytest.mark.parametrize(
    ("old", "complaint"),
    [
        (MatchState.ARRANGED, "cannot go from arranged to counted"),
        (MatchState.EVIDENCE_COMPLETE, "is not evidence_complete"),
    ],
)
def test_a_wrong_transition_undoes_its_transaction_and_is_not_logged(
    database, caplog, old, complaint
):
    caplog.set_level(logging.INFO, transitions.__name__)
    with pytest.raises(IllegalTransition, match=complaint), database.write() as connection:
        transitions.create(connection, [ROW])
        transitions.change_state(connection, ROW["id"], old, MatchState.COUNTED)
    with database.write():
        assert (states(database), caplog.messages) == ([], [])


def test_a_match_with_evidence_is_never_forgotten(database):
    with database.write() as connection:
        transitions.create(connection, [ROW, ROW | {"id": b"\x02"}])
        transitions.change_state(
            connection, ROW["id"], MatchState.ARRANGED, MatchState.COLLECTING_EVIDENCE
        )
        transitions.forget(connection)
    assert states(database) == [MatchState.COLLECTING_EVIDENCE]


def test_an_unrefereed_match_takes_no_report_and_stays_arranged(lobby):
    duel = lobby.duel(room="ours", rules=pack(rules_to_wire(CLASSIC.rules(Setup()))))
    with pytest.raises(Refusal) as refused:
        duel.play(ticks=200).report(0)
    assert (str(refused.value), refused.value.status) == (
        "A match in a private room is unrated.",
        409,
    )
    assert states(lobby.database) == [MatchState.ARRANGED]
    page = lobby.http.get(f"/matches/{duel.header.match_id.hex()}").text
    assert "Not refereed" in page
    assert "A match in a private room is unrated." in page
