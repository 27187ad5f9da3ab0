import pytest


@pytest.fixture
def place(tmp_path):
    """The screens cannot tell one database from the other."""
    return tmp_path / "data" / "lobby.sqlite"
