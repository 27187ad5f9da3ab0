import errno
import os
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from netcode.links.folder import FolderLink
from netcode.links.link import LinkError
from netcode.links.tail import Tail
from netcode.wire.framing import frame
from netcode.wire.packing import pack
from tests.support.needs import until

KEY = bytes(32)


@pytest.fixture
def link(tmp_path):
    with ExitStack() as stack:
        yield lambda key=KEY: stack.enter_context(closing(FolderLink(key, tmp_path)))


def carry(sender, receiver, datagram):
    """Everything that arrives up to the first copy of a datagram that is sent until it does."""
    arrived = []
    until(
        lambda: sender.send(datagram) or arrived.extend(receiver.receive(0)) or datagram in arrived
    )
    return set(arrived)


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def test_only_live_files_of_my_room_are_read_and_only_mine_is_deleted(tmp_path, link):
    near = link()
    (mine,) = tmp_path.iterdir()
    old_data = frame(pack(("data", b"old"))) + frame(pack(("pong", "swars-gone.link", 1))) * 5
    others = {tmp_path / f"{mine.name[:-21]}{n:016x}.link" for n in range(100)}
    others |= {mine.with_stem(mine.stem + " (conflicted copy)"), tmp_path / "homework.txt"}
    for path in others:
        path.write_bytes(old_data)
    far, other_room = link(), link(b"another room")
    other_room.send(b"not for you")
    assert carry(far, near, b"hello") == {b"hello"}
    assert carry(near, far, b"back") == {b"back"}
    for each in (near, far, other_room):
        each.close()
    assert set(tmp_path.iterdir()) == others


def test_a_link_survives_junk_records_and_the_deletion_of_its_file(tmp_path, link):
    near = link()
    (mine,) = tmp_path.iterdir()
    far = link()
    carry(near, far, b"before")
    junk = [("data", 5), ("pong", mine.name, 2**64 - 1), ("ping",), {}, ("data", bytes(5000))]
    append(mine, b"".join(frame(pack(record)) for record in junk) + frame(b"\xc1") + b"torn")
    assert carry(near, far, b"after junk") <= {b"before", b"after junk"}
    until(lambda: mine.unlink(missing_ok=True) or not mine.exists())
    carry(near, far, b"after deletion")


@pytest.mark.parametrize("code", [errno.EACCES, errno.ENOSPC])
def test_a_passing_error_is_explained_and_then_forgotten(link, monkeypatch, code):
    near, far = link(), link()
    carry(near, far, b"before")

    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refuse)
        assert os.strerror(code) in until(lambda: near.problem)
    carry(near, far, b"after")
    until(lambda: near.problem is None)


def test_forged_answers_and_a_pipe_in_a_files_place_do_no_harm(tmp_path, link):
    near = link()
    (mine,) = tmp_path.iterdir()
    forged, pipe = (tmp_path / f"{mine.name[:-21]}{n:016x}.link" for n in (1, 2))
    if hasattr(os, "mkfifo"):
        os.mkfifo(pipe)
    far, arrived = link(), []

    def forge():
        lie = ("pong", mine.name, round(time.monotonic() * 1000), bytes(8))
        append(forged, frame(pack(lie)) * 3 + frame(pack(("data", b"forged"))))
        far.send(b"honest")
        arrived.extend(near.receive(0))
        return arrived.count(b"honest") > 10

    until(forge)
    assert set(arrived) == {b"honest"}


def test_answers_that_waited_for_a_late_listing_are_not_timed(tmp_path, link):
    near = link()
    near.close()
    other = tmp_path / f"{near._file.name[:-21]}{1:016x}.link"
    pong = "pong", near._file.name, 1, near._tag(other.name, near._file.name, 1)
    other.write_bytes(frame(pack(pong)) * 5)
    (writer,) = near._sweep(0)
    near._read(writer)
    assert near.round_trip is None
    append(other, frame(pack(pong)) * 5)
    near._read(writer)
    assert near.round_trip > 0


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(LinkError, match="nowhere does not exist"):
        FolderLink(KEY, tmp_path / "nowhere")


def test_a_torn_tail_is_read_once_it_is_whole(tmp_path):
    path, record = tmp_path / "file", frame(b"second")
    path.write_bytes(frame(b"first") + record[:12])
    tail = Tail(path)
    assert (tail.read(0), tail.read(60)) == ([b"first"], [])
    append(path, record[12:])
    assert tail.read(61) == [b"second"]


def test_zeros_that_a_share_shows_in_place_of_data_are_read_again(tmp_path):
    path, (first, second, third) = tmp_path / "file", map(frame, (b"1", b"2", b"3"))
    path.write_bytes(first + bytes(len(second)) + third)
    tail = Tail(path)
    assert (tail.read(0), tail.read(0.1)) == ([b"1"], [])
    path.write_bytes(first + second + third)
    assert tail.read(0.2) == [b"2", b"3"]


def test_a_stale_view_that_shows_the_file_shorter_repeats_nothing(tmp_path):
    path, (first, second, third) = tmp_path / "file", map(frame, (b"1", b"2", b"3"))
    tail, seen = Tail(path), []
    for now, contents in enumerate([first + second, first, b"", first + second + third]):
        path.write_bytes(contents)
        seen += tail.read(now)
    assert seen == [b"1", b"2", b"3"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [(errno.EPERM, "takes a new file, but cannot add to one"), (errno.ENOSPC, "Free some space")],
)
def test_a_mount_that_cannot_append_is_refused_for_its_real_cause(
    tmp_path, monkeypatch, code, cause
):
    real_open = Path.open

    def open_but_never_append(path, mode):
        if "a" in mode:
            raise OSError(code, os.strerror(code))
        return real_open(path, mode)

    with monkeypatch.context() as patch, pytest.raises(LinkError, match=cause) as refusal:
        patch.setattr(Path, "open", open_but_never_append)
        FolderLink(KEY, tmp_path)
    assert "permission" not in str(refusal.value).replace(str(tmp_path), "")
    assert list(tmp_path.iterdir()) == []
