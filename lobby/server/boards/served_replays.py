"""A stored replay as anybody may have it: under the names that its players have now."""

from dataclasses import replace

from netcode.replay import FORMAT_VERSION, MAGIC, MAX_REPLAY_BYTES, begin_replay
from netcode.wire.framing import frame, read_frame
from netcode.wire.packing import pack, unpack


def under_names(data: bytes, names: tuple[str, ...]) -> bytes:
    """Only the first record is read, so a long replay costs no more than a copy.

    The players signed the header, names included. One with other names therefore has no keys: it
    still plays to the same result, but no longer proves who gave the commands.
    """
    first = read_frame(data, len(MAGIC), MAX_REPLAY_BYTES)
    if first is None or (replay := begin_replay(first[0])).header.names == names:
        return data
    header, release = replace(replay.header, names=names, signing_keys=()), unpack(first[0])[1]
    opening = pack((FORMAT_VERSION, release, replay.slot, header.to_wire()))
    return MAGIC + frame(opening) + data[first[1] :]
