"""Reliable, ordered delivery for the few messages that are not a tick's news."""

from netcode.wire.packets import CHUNK_BYTES, Chunk, Receipt
from netcode.wire.packing import Malformed

MAX_MESSAGE_BYTES = 8 * 1024 * 1024
WINDOW_CHUNKS = 32
RESEND_SECONDS = 0.15
_LENGTH_BYTES = 4


class ReliableStream:
    """A stream of length-prefixed messages, cut into numbered chunks."""

    def __init__(self) -> None:
        self._unreceipted: dict[int, bytes] = {}
        self._sent_at: dict[int, float] = {}
        self._posted = 0
        self._early: dict[int, bytes] = {}
        self._received = 0
        self._stream = bytearray()
        self._owe_receipt = False

    @property
    def delivered(self) -> bool:
        return not self._unreceipted

    def post(self, message: bytes) -> None:
        data = len(message).to_bytes(_LENGTH_BYTES) + message
        for offset in range(0, len(data), CHUNK_BYTES):
            self._unreceipted[self._posted] = data[offset : offset + CHUNK_BYTES]
            self._posted += 1

    def due(self, now: float) -> list[Chunk | Receipt]:
        due: list[Chunk | Receipt] = [Receipt(self._received)] if self._owe_receipt else []
        self._owe_receipt = False
        oldest = self._posted - len(self._unreceipted)
        for index in range(oldest, min(oldest + WINDOW_CHUNKS, self._posted)):
            if index not in self._sent_at or now - self._sent_at[index] >= RESEND_SECONDS:
                self._sent_at[index] = now
                due.append(Chunk(index, self._unreceipted[index]))
        return due

    def take_receipt(self, receipt: Receipt) -> None:
        for index in [index for index in self._sent_at if index < receipt.chunks]:
            del self._sent_at[index], self._unreceipted[index]

    def take_chunk(self, chunk: Chunk) -> list[bytes]:
        """The messages that this chunk completes."""
        self._owe_receipt = True
        if self._received <= chunk.index < self._received + WINDOW_CHUNKS:
            self._early[chunk.index] = chunk.data
        messages = []
        while self._received in self._early:
            self._next_length()  # Raises before an oversized message is stored.
            self._stream += self._early.pop(self._received)
            self._received += 1
            while len(self._stream) >= (end := _LENGTH_BYTES + self._next_length()):
                messages.append(bytes(self._stream[_LENGTH_BYTES:end]))
                del self._stream[:end]
        return messages

    def _next_length(self) -> int:
        length = int.from_bytes(self._stream[:_LENGTH_BYTES].ljust(_LENGTH_BYTES, b"\0"))
        if length > MAX_MESSAGE_BYTES:
            raise Malformed("a message is too long")
        return length
