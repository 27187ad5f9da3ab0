from lobby.messages import Refusal
from swars.client.screens.lobby_call import in_background
from swars.client.storage.log import log_path


def test_a_refusal_is_passed_on_and_anything_else_is_logged():
    refusal = Refusal("That name is taken.")

    def refused():
        raise refusal

    assert in_background(refused).exception(10) is refusal
    assert not log_path().exists()
    assert str(in_background(lambda: {}["wins"]).exception(10)) == (
        "The call to the lobby stopped on an unexpected error (KeyError: 'wins'); "
        f"the details are in {log_path()}."
    )
