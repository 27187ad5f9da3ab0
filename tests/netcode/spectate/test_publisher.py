"""The feed on real sockets."""

from contextlib import closing

from netcode.replay import Recorder
from netcode.spectate.publisher import ReplayPublisher
from netcode.spectate.spectator import Spectator
from netcode.spectate.subscriber import ReplaySubscriber
from tests.support.counting import Counting, counting_header
from tests.support.needs import until

KEY, HERE = bytes(range(32)), "127.0.0.1"


def test_a_subscriber_gets_what_the_publisher_is_given():
    spectator = Spectator(KEY, Counting, 0.0)
    with (
        closing(ReplayPublisher(KEY, HERE, 0)) as publisher,
        closing(ReplaySubscriber(KEY, HERE, (HERE, publisher.port), spectator.topic)) as subscriber,
    ):
        Recorder(counting_header(), 0, [], "1.0", publisher.write)

        def replay():
            for message in subscriber.receive():
                spectator.receive(message, 0.0)
            return spectator.replay

        assert until(replay).header == counting_header()
