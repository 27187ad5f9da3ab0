"""A player's WebSocket, from which little is read until the login has been checked.

uvicorn would gather a whole message of 4 MiB for anybody, before the route could say no.
"""

from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

BYTES_BEFORE_LOGIN = 8 * 1024
PARTING_SECONDS = 1.0
"""For a refused caller to read why. Its own closing frame may be among what is thrown away."""


class PlayerConnection(WebSocketsSansIOProtocol):
    """The route shows that it accepts the hello by asking for the message after it."""

    _allowance = BYTES_BEFORE_LOGIN
    _hello_taken = _logged_in = False
    _held = b""

    def data_received(self, data: bytes) -> None:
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

    async def receive(self) -> Any:
        if self._hello_taken and not self._logged_in:
            self._logged_in = True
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
