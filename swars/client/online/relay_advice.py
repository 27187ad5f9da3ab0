"""What to tell a player whom the relay does not answer."""

from lobby.messages import Ticket
from netcode.links.relay_binding import RelayBinding
from netcode.links.relay_wire import RELAY_IS_DOWN
from netcode.wire.packing import printable

LATELY_SECONDS = 5.0
_ASK = "Tell the lobby's host. `swars doctor --lobby` with its address says what to open."


def relay_trouble(link: RelayBinding, ticket: Ticket, now: float) -> tuple[str, ...]:
    """Nothing, if the relay has lately answered by any route."""
    if now - link.answered_at < LATELY_SECONDS:
        return ()
    if ticket.relay_down or link.refusal == RELAY_IS_DOWN:
        return "The lobby's relay is down, so no match can begin.", "Tell its host."
    if link.refusal:
        return f"The lobby's relay turned you away: {link.refusal}.", "Tell the lobby's host."
    failure = link.gateway_failure
    cause = f" Its WebSocket failed too ({printable(failure, 80)})." if failure else ""
    return f"The lobby's relay cannot be reached by any route.{cause}", _ASK
