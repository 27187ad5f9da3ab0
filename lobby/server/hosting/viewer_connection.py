"""The lobby's end of a viewer's WebSocket, which nobody ever waits for.

ASGI opens it. Messages go by plain calls, and a viewer has nothing to say but pings.
"""

import socket
from contextlib import suppress
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from lobby.server.api.viewer_route import LINE

MAX_UNSENT_BYTES = 16 * 1024
SYSTEM_BUFFER_BYTES = 64 * 1024
BYTES_IN_TEN_SECONDS = 1024
PING_SECONDS = 20.0
"""And as long again for the answer, which only a viewer that reads can give."""
PARTING_SECONDS = 1.0
READING_SECONDS = 10.0
"""In place of that, while some of the match has yet to leave."""


class ViewerConnection(WebSocketsSansIOProtocol):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.conn = ServerProtocol(max_size=BYTES_IN_TEN_SECONDS, logger=self.logger)
        self.ping_interval = self.ping_timeout = PING_SECONDS
        self._allowance = BYTES_IN_TEN_SECONDS
        self._allowed_at = self.loop.time()

    def offer(self, message: bytes) -> bool:
        if not self._is_open() or self.transport.get_write_buffer_size() >= MAX_UNSENT_BYTES:
            return False
        self.conn.send_binary(message)
        self.transport.write(b"".join(self.conn.data_to_send()))
        return True

    def part(self, last_message: bytes) -> None:
        if self._is_open():
            patience = (
                READING_SECONDS if self.transport.get_write_buffer_size() else PARTING_SECONDS
            )
            self.conn.send_binary(last_message)
            self.conn.send_close(1000)
            self.transport.write(b"".join(self.conn.data_to_send()))
            self.close_sent = True
            self.close_timer = self.loop.call_later(patience, self.transport.abort)

    def data_received(self, data: bytes) -> None:
        if self.handshake_initiated:
            if self.loop.time() - self._allowed_at >= 10:
                self._allowance, self._allowed_at = BYTES_IN_TEN_SECONDS, self.loop.time()
            self._allowance -= len(data)
            if self._allowance < 0:
                self.transport.abort()
                return
        super().data_received(data)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][LINE] = self  # type: ignore[assignment]
            with suppress(OSError):  # The system would hold megabytes for one who never reads.
                connection = self.transport.get_extra_info("socket")
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SYSTEM_BUFFER_BYTES)

    def handle_close(self, event: Any) -> None:
        super().handle_close(event)
        self.loop.call_later(PARTING_SECONDS, self.transport.abort)

    def send_receive_event_to_app(self) -> None:
        self.transport.abort()

    def keepalive_timeout(self) -> None:
        """Closing would wait for the viewer to read."""
        self.transport.abort()

    def handle_parser_exception(self) -> None:
        self.transport.abort()

    def _is_open(self) -> bool:
        return self.conn.state is State.OPEN and not self.transport.is_closing()
