import re
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from lobby.server.db.database import Database, FileUse, HostError
from lobby.server.db.tables import lobby_keys
from lobby.server.hosting import backup
from tests.support.disks import fill, zero_page
from tests.support.hosting import Hosted, Member

ADA_WON = [("Ada", 1658, 1, 0), ("Bob", 1342, 0, 1)]


def test_a_backup_of_a_running_lobby_restores_whole(lobby, lobbies, tmp_path):
    done = lobby.duel()
    done.finish()
    halfway = lobby.duel("Cyd", "Dee").play()
    halfway.report(0)
    backup.back_up(lobby.database, tmp_path / "backups" / "monday")
    assert [path.name for path in (tmp_path / "backups").iterdir()] == ["monday"]
    with closing(Database(tmp_path / "new.sqlite")) as target:
        backup.restore(tmp_path / "backups" / "monday", target)
    restored = lobbies(tmp_path / "new.sqlite")
    assert restored.board() == ADA_WON
    halfway.players[1].connect(restored)
    assert halfway.report(1).after == 1342
    with pytest.raises(HostError, match="already has accounts"):
        backup.restore(tmp_path / "backups" / "monday", lobby.database)
    with pytest.raises(HostError, match="exists"):
        backup.back_up(lobby.database, tmp_path / "backups" / "monday")


@pytest.mark.parametrize("contents", [b"", b"not a database" * 100])
def test_restoring_what_is_no_backup_is_explained(contents, tmp_path):
    (tmp_path / "junk").write_bytes(contents)
    with closing(Database(tmp_path / "new")) as target, pytest.raises(HostError, match="junk"):
        backup.restore(tmp_path / "junk", target)


@pytest.fixture
def source(tmp_path):
    """A lobby of 4 MB."""
    with closing(Database(tmp_path / "source.sqlite")) as database:
        database.migrate()
        with database.write() as connection:
            rows = [{"name": str(n), "value": Random(n).randbytes(40_000)} for n in range(100)]
            connection.execute(lobby_keys.insert(), rows)
        yield database


@pytest.mark.e2e
def test_a_backup_needs_only_its_own_size_and_restores(small_disk, source, tmp_path):
    disk = small_disk(5000)
    saved = backup.back_up(source, disk / "monday")
    assert list(disk.iterdir()) == [disk / "monday"]
    assert (disk / "monday").stat().st_mode & 0o777 == 0o600
    with closing(Database(tmp_path / "new")) as target:
        assert backup.restore(disk / "monday", target) == saved
    assert saved["lobby_keys"] == 100


@pytest.mark.e2e
@pytest.mark.parametrize("kib", [8, 3900])
def test_a_backup_that_does_not_fit_is_refused_and_leaves_nothing(small_disk, source, kib):
    disk = small_disk(kib)
    path = disk / "week" / "monday"
    with pytest.raises(HostError, match=f"{re.escape(str(path))}: its disk is full"):
        backup.back_up(source, path)
    assert (list(disk.iterdir()), shutil.disk_usage(disk).used) == ([], 0)


def test_a_backup_that_the_disk_spoils_is_refused(source, tmp_path, monkeypatch):
    copy_rows = backup._copy_rows

    def spoil(source, reading, target):
        counts = copy_rows(source, reading, target)
        zero_page(target.file, "standings_in_order")
        return counts

    monkeypatch.setattr(backup, "_copy_rows", spoil)
    with pytest.raises(HostError, match="monday did not read back"):
        backup.back_up(source, tmp_path / "backups" / "monday")
    assert not (tmp_path / "backups").exists()


def test_a_damaged_lobby_is_named_and_not_backed_up(source, tmp_path):
    source.close()
    zero_page(source.file, "accounts")
    with pytest.raises(HostError, match=r"source\.sqlite: database disk image is malformed"):
        backup.back_up(source, tmp_path / "backups" / "monday")
    assert not (tmp_path / "backups").exists()


def test_a_damaged_backup_is_named_and_nothing_is_restored(source, tmp_path):
    backup.back_up(source, tmp_path / "monday")
    whole = (tmp_path / "monday").read_bytes()
    zero_page(tmp_path / "monday", "accounts")
    (tmp_path / "halved").write_bytes(whole[: 500 * 4096])
    (tmp_path / "clipped").write_bytes(whole[:-100])
    for name in ("monday", "halved", "clipped"):
        with closing(Database(tmp_path / "new")) as target, pytest.raises(HostError) as refused:
            backup.restore(tmp_path / name, target)
        assert str(refused.value) == (
            f"{tmp_path / name} is damaged, or is not a backup. Nothing was restored."
        )


def test_a_lobbys_own_file_restores_with_what_is_not_yet_checkpointed(source, tmp_path):
    with source.write() as connection:
        connection.execute(lobby_keys.insert(), {"name": "latest", "value": b""})
    with closing(Database(tmp_path / "new")) as target:
        assert backup.restore(source.file, target)["lobby_keys"] == 101


def test_the_file_that_a_move_leaves_is_refused_but_is_still_a_backup(source, tmp_path):
    source.close()
    with (
        closing(Database(source.file, FileUse.ALONE)) as alone,
        closing(Database(tmp_path / "there")) as there,
    ):
        moved = backup.move(alone, there)
        backup.check_not_moved(there)
    with pytest.raises(HostError, match=r"has moved to .*there\. "):
        backup.check_not_moved(source)
    with closing(Database(tmp_path / "back")) as back:
        assert backup.restore(source.file, back) == moved
        backup.check_not_moved(back)


@pytest.mark.e2e
def test_only_a_stopped_lobby_moves_and_then_no_command_uses_its_folder(swars, postgres, tmp_path):
    data, url = ("--data", tmp_path / "data"), postgres.new_database().replace("@", ":hunter2@")
    lobby = Hosted(swars, tmp_path / "data")
    assert f"This lobby is new: {tmp_path / 'data' / 'lobby.sqlite'} has" in lobby.program.output
    assert Member(swars, lobby, "Ada", tmp_path).signing_up.status() == 0
    running = swars("lobby", "move", url, *data)
    assert running.status() == 1
    assert "is in use. Stop the lobby first." in running.output
    lobby.program.kill()
    assert swars("lobby", "move", url, *data).status() == 0
    commands = [
        swars("lobby", *command, *data)
        for command in (
            ("serve", "--port", lobby.port),
            ("ban", "Ada"),
            ("backup", tmp_path / "saved"),
        )
    ]
    for command in commands:
        assert command.status() == 1
        assert f"has moved to {url.replace('hunter2', '***')}." in command.output
    assert b"hunter2" not in (tmp_path / "data" / "lobby.sqlite").read_bytes()
    assert "is new" not in Hosted(swars, tmp_path / "data", "--database", url).program.output


def test_a_backup_with_one_value_spoilt_is_refused_and_one_edited_by_sqlite_is_not(
    source, tmp_path
):
    with source.write() as connection:
        connection.execute(lobby_keys.insert(), {"name": "marked", "value": b"a stored secret"})
    backup.back_up(source, file := tmp_path / "monday")
    (spoilt := tmp_path / "spoilt").write_bytes(file.read_bytes().replace(b"stored", b"rotten"))
    with closing(Database(tmp_path / "new")) as target:
        with pytest.raises(HostError, match="spoilt is damaged"):
            backup.restore(spoilt, target)
        with closing(sqlite3.connect(file)) as editor, editor:
            editor.execute("UPDATE lobby_keys SET value = x'00' WHERE name = 'marked'")
        assert backup.restore(file, target)["lobby_keys"] >= 1


@pytest.mark.e2e
def test_a_lobby_on_a_full_disk_is_backed_up_elsewhere_and_the_doctor_fails_it(
    small_disk, swars, tmp_path
):
    disk = small_disk(4096)
    lobby = Hosted(swars, disk / "data")
    filler = fill(disk)
    doctor = swars("doctor", "--lobby", lobby.invitation, "--bind", "127.0.0.1")
    assert (doctor.status(), "disk is full" in doctor.output) == (1, True), doctor.output
    filler.unlink()
    lobby.program.process.terminate()
    lobby.program.status()
    fill(disk)
    saving = swars("lobby", "backup", tmp_path / "saved", "--data", disk / "data")
    assert saving.status() == 0, saving.output
    serving = swars("lobby", "ban", "Ada", "--data", disk / "data")
    assert (serving.status(), "its disk is full" in serving.output) == (1, True), serving.output
    (tmp_path / "junk").write_bytes(b"junk" * 2000)
    assert swars("lobby", "restore", tmp_path / "junk", "--data", tmp_path / "new").status() == 1
    assert not (tmp_path / "new" / "lobby.sqlite").exists()
