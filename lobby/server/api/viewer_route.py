"""A viewer's WebSocket, which needs no login."""

from collections import Counter
from contextlib import suppress

from starlette.websockets import WebSocket

from lobby.messages import Refusal
from lobby.server.api.limits import limited_address
from lobby.server.api.node import Node
from lobby.server.api.throttle import Throttle
from lobby.server.live.audience import Viewer, ViewerLine, refuse
from lobby.server.live.wishes import ViewerWish, wish_in

LINE = "lobby.viewer_line"
"""The key of a `ViewerLine` among the extensions of the ASGI scope."""
CONNECTIONS_A_MINUTE = 1000
VIEWERS_AN_ADDRESS = 256
WISHES_AN_ADDRESS = 64
"""Different ones, so that one address cannot take all the matches that a node shows."""


class ViewerRoute:
    def __init__(self, node: Node) -> None:
        self._audience = node.audience
        # Where open files are short, players come first.
        self._most = min(node.settings.max_viewers, node.settings.max_sockets // 4)
        self._by_address: dict[str | None, Counter[ViewerWish]] = {}
        self._arrivals = Throttle(
            CONNECTIONS_A_MINUTE, 60, "viewers from your address", node.settings.clock
        )

    async def serve(self, websocket: WebSocket) -> None:
        line: ViewerLine | None = websocket.scope["extensions"].get(LINE)
        if line is None:  # An odd spelling of the path.
            await websocket.close()
            return
        who = limited_address(websocket.scope)
        with suppress(OSError):
            await websocket.accept()
            try:
                self._arrivals.spend(who)
                query = websocket.query_params
                viewer = Viewer(line, wish_in(query), has_seen_one="again" in query)
                self._admit(who, viewer.wish)
            except Refusal as refusal:
                refuse(line, refusal)
                return
            self._by_address.setdefault(who, Counter())[viewer.wish] += 1
            self._audience.join(viewer)
            try:
                await websocket.receive()  # Only its end comes this way.
            finally:
                self._audience.leave(viewer)
                self._by_address[who] -= Counter([viewer.wish])
                if not self._by_address[who]:
                    del self._by_address[who]

    def _admit(self, who: str | None, wish: ViewerWish) -> None:
        wishes = self._by_address.get(who, Counter()) if who else Counter()
        if wish not in wishes and len(wishes) >= WISHES_AN_ADDRESS:
            raise Refusal("Too many different matches are being watched from your address.", 429)
        if wishes.total() >= VIEWERS_AN_ADDRESS:
            raise Refusal(f"{VIEWERS_AN_ADDRESS} are watching from your address already.", 429)
        if len(self._audience) >= self._most:
            raise Refusal("The lobby has as many viewers as it takes. Try again in a moment.", 503)
