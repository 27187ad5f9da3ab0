"""The gateway's end of a WebSocket, with its limits of size and rate.

ASGI opens and closes it. The messages between, 120 a second, go by plain calls.
"""

from collections.abc import Callable
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol

from lobby.relay.streams import BYTES_PER_SECOND
from lobby.server.api.gateway import LINE
from netcode.links.relay_wire import MAX_MESSAGE

MAX_UNSENT_BYTES = 16 * 1024


class GatewayConnection(WebSocketsSansIOProtocol):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.conn = ServerProtocol(max_size=MAX_MESSAGE, logger=self.logger)
        self._hear: Callable[[bytes], None] = lambda message: None
        self._allowance = BYTES_PER_SECOND
        self._allowed_at = self.loop.time()

    def listen(self, hear: Callable[[bytes], None]) -> None:
        self._hear = hear

    def send_now(self, message: bytes) -> None:
        open_now = self.conn.state is State.OPEN and not self.transport.is_closing()
        if open_now and self.transport.get_write_buffer_size() < MAX_UNSENT_BYTES:
            self.conn.send_binary(message)
            self.transport.write(b"".join(self.conn.data_to_send()))

    def data_received(self, data: bytes) -> None:
        self._allowance -= len(data)
        if self._allowance < 0:
            if self.loop.time() - self._allowed_at < 1:
                self.transport.abort()
                return
            self._allowance, self._allowed_at = BYTES_PER_SECOND, self.loop.time()
        super().data_received(data)

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][LINE] = self  # type: ignore[assignment]

    def send_receive_event_to_app(self) -> None:
        message, self.frames = b"".join(self.frames), []
        self._hear(message)
