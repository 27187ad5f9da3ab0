"""A player's WebSocket, from which little is read until the login has been checked.

uvicorn would gather a whole message of 4 MiB for anybody, before the route could say no.
"""

from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

BYTES_BEFORE_LOGIN = 8 * 1024
SMALL_MESSAGE = 8 * 1024
PARTING_SECONDS = 1.0
"""For a refused caller to read why. Its own closing frame may be among what is thrown away."""


class PlayerConnection(WebSocketsSansIOProtocol):
    """The route shows that it accepts the hello by asking for the message after it."""

    _allowance = BYTES_BEFORE_LOGIN
    _hello_taken = _logged_in = _heard_since_keepalive = False
    _held = b""

    def data_received(self, data: bytes) -> None:
        self._heard_since_keepalive = self._logged_in
        if self._logged_in or not self.handshake_initiated:
            super().data_received(data)
            return
        allowed, beyond = data[: self._allowance], data[self._allowance :]
        self._allowance -= len(allowed)
        if allowed:
            super().data_received(allowed)
        if not beyond or self.close_sent:
            return
        if self._hello_taken or not self.queue.empty():
            # A game does not wait for its welcome before it sends a room's rules.
            self._held += beyond
            self.read_paused = True
            self.transport.pause_reading()
        else:
            self.transport.abort()

    def send_receive_event_to_app(self) -> None:
        """uvicorn stops reading for every message, at two system calls. One small one may wait."""
        may_wait = self._logged_in and not self.read_paused and self.queue.empty()
        if may_wait and sum(map(len, self.frames)) <= SMALL_MESSAGE:
            self.read_paused = True
            super().send_receive_event_to_app()
            self.read_paused = False
        else:
            super().send_receive_event_to_app()

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:
            self.conn.data_to_send()  # The pongs of one who does not read would pile up.

    def send_keepalive_ping(self) -> None:
        """A game sends pings of its own, and then needs none."""
        heard, self._heard_since_keepalive = self._heard_since_keepalive, False
        if heard and self.writable.is_set():
            self.schedule_ping()
        else:
            super().send_keepalive_ping()

    async def receive(self) -> Any:
        if self._hello_taken and not self._logged_in:
            self._logged_in = True
            for handshake in (self.request, self.response):
                handshake.headers.clear()  # They would be kept for as long as the socket.
            if self._held:
                self.transport.resume_reading()
                held, self._held, self.read_paused = self._held, b"", False
                super().data_received(held)
        message = await super().receive()
        self._hello_taken |= message["type"] == "websocket.receive"
        return message

    async def send(self, message: Any) -> None:
        if message["type"] == "websocket.close" and not self._logged_in:
            self._held, self.close_timeout = b"", PARTING_SECONDS
        await super().send(message)
