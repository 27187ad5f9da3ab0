import pytest

from lobby import messages
from lobby.messages import Refusal, Refused
from netcode.game import RulesError
from tests.support import lobbies as support

CAUSE = "The lobby cannot load the mode ranked just now. Its host must install it."


def test_a_node_that_cannot_load_the_mode_refuses_only_for_now(lobby, monkeypatch):
    def missing(name):
        raise RulesError(f"The mode {name} is not installed.")

    duel = lobby.duel().play()
    testimony = messages.Testimony((duel.span(0), duel.span(1)), stalled=True)
    with monkeypatch.context() as broken:
        broken.setattr(support, "mode_named", missing)
        with pytest.raises(Refusal, match=CAUSE) as refused:
            duel.report(0)
        assert duel.players[0].say(testimony).expect(Refused) == Refused(CAUSE, 503)
    # Every release deletes its copy on a refusal that names the field `replay`.
    assert (refused.value.status, refused.value.field) == (503, None)
    assert duel.finish().after == 1342
