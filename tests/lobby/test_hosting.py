import random
import shutil
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from lobby.messages import Queued, Refusal, Refused
from lobby.server import boards, copying, moderation, ranks
from lobby.server.database import Database, HostError
from lobby.server.tables import metadata
from netcode.replay import parse_replay
from swars.client import online_account
from tests.support.lobbies import PASSWORD, open_game, solo_replay

SAMPLES = Path(__file__).parents[1] / "samples"
ADA_WON = [("Ada", 1658, 1, 0), ("Bob", 1342, 0, 1)]


@pytest.fixture
def database(place):
    with closing(Database(place)) as opened:
        opened.migrate()
        yield opened


def rank_of(lobby, account_id):
    return lobby.http.get(f"/user/{account_id}").json()["standings"]["ranked"]["rank"]


@pytest.mark.filterwarnings("ignore:.*expression-based index")
def test_the_migrations_give_the_tables_that_the_code_expects(database):
    with database.read() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), metadata)
    # SQLite does not report an index's order, so that one always looks changed.
    assert [d for d in differences if getattr(d[1], "name", "") != "standings_in_order"] == []


def test_a_newer_database_is_refused_by_name_and_left_alone(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(HostError, match=r"newer release \(schema 99\)"):
        database.migrate()
    with database.read() as connection:
        assert connection.scalar(sa.text("SELECT version_num FROM alembic_version")) == "99"


def test_ranks_equal_a_count_of_those_above(database):
    chance = random.Random(2)
    points = [chance.randrange(2 ** chance.randrange(1, 33)) for _ in range(80)] + [255, 256, 256]
    with database.write() as connection:
        for each in points:
            ranks.tally(connection, "m", each, +1)
        for each in points:
            assert ranks.rank(connection, "m", each) == 1 + sum(p > each for p in points)


def test_a_backup_of_a_running_lobby_restores_whole(lobby, lobbies, tmp_path):
    done = lobby.duel()
    done.finish()
    halfway = lobby.duel("Cyd", "Dee").play()
    halfway.report(0)
    copying.back_up(lobby.database, tmp_path / "backups" / "monday")
    assert [path.name for path in (tmp_path / "backups").iterdir()] == ["monday"]
    with closing(Database(tmp_path / "new.sqlite")) as target:
        copying.restore(tmp_path / "backups" / "monday", target)
    restored = lobbies(tmp_path / "new.sqlite")
    assert restored.board() == ADA_WON
    halfway.players[1].connect(restored)
    assert halfway.report(1).after == 1342
    with pytest.raises(HostError, match="already has accounts"):
        copying.restore(tmp_path / "backups" / "monday", lobby.database)
    with pytest.raises(HostError, match="exists"):
        copying.back_up(lobby.database, tmp_path / "backups" / "monday")


def test_the_first_releases_lobby_opens_on_either_database(database, lobbies, place):
    assert copying.restore(SAMPLES / "lobby-1.sqlite", database)["accounts"] == 2
    lobby = lobbies(place)
    assert lobby.board() == ADA_WON
    assert lobby.player("Cyd").client.log_in("Ada", PASSWORD) == "Ada"
    with database.read() as connection:
        (match,) = boards.player(connection, 2).recent_matches
        played = parse_replay(boards.replay(connection, bytes.fromhex(match.id))).playback(
            open_game
        )
    played.run()
    assert (played.score, rank_of(lobby, 2)) == ((2, 0), 2)


def test_the_first_releases_logins_open(home):
    home.mkdir()
    shutil.copy(SAMPLES / "logins-1.json", home / "logins.json")
    assert online_account.saved_login("club.example:8470").username == "Ada"


@pytest.mark.parametrize("contents", [b"", b"not a database" * 100])
def test_restoring_what_is_no_backup_is_explained(contents, tmp_path):
    (tmp_path / "junk").write_bytes(contents)
    with closing(Database(tmp_path / "new")) as target, pytest.raises(HostError, match="junk"):
        copying.restore(tmp_path / "junk", target)


def test_a_ban_shuts_out_and_unlists_until_it_is_lifted(lobby):
    duel = lobby.duel()
    duel.finish()
    ada = duel.players[0]
    ada.queue().expect(Queued)
    for _ in range(2):
        moderation.set_banned(lobby.database, "ada", True)
    assert ada.expect(Refused).status == 403
    with pytest.raises(Refusal, match="banned"):
        ada.client.log_in("Ada", PASSWORD)
    assert (lobby.board(), rank_of(lobby, 2)) == (ADA_WON[1:], 1)
    moderation.set_banned(lobby.database, "Ada", False)
    assert (lobby.board(), rank_of(lobby, 2)) == (ADA_WON, 2)


def test_voiding_takes_back_one_match_once(lobby):
    first = lobby.duel()
    first.finish()
    ada, bob = first.players
    bob.queue().expect(Queued)
    lobby.clock.skipped += 3
    second = type(first)([bob, ada.queue()])
    second.finish()
    assert lobby.board() != ADA_WON
    for _ in range(2):
        moderation.void_match(lobby.database, second.header.match_id)
        assert lobby.board() == ADA_WON
    assert second.report(0).note == moderation.VOIDED


def test_voiding_a_best_score_takes_it_off_the_board(lobby):
    client = lobby.player("Ada").client
    header = client.solo_header("swarm", 1)
    lobby.clock.skipped += 20
    assert client.report(solo_replay(header)[0]).after > 0
    moderation.void_match(lobby.database, header.match_id)
    assert lobby.board("swarm") == []
