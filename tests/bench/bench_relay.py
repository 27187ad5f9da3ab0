"""400 matches through one relay process, by UDP on loopback.

800 sockets each send 60 packets of 150 bytes a second, evenly spread, for three runs of four
seconds; every packet of every run counts. The relay forwards on one thread; the sender is another.
A packet's delay runs from just before it is sent to the kernel's stamp of its arrival. The baseline
is the same traffic sent straight from socket to socket.
"""

from contextlib import closing

from lobby.relay.process import RelayProcess
from tests.bench.figure import Figure, percentile
from tests.support.hosting import cpu_seconds
from tests.support.relay_load import RelayLoad
from tests.support.relaying import CHECKER, free_port, make_pass

MATCHES, RUNS, SECONDS = 400, 3, 4


def measure():
    port = free_port()
    passes = [make_pass(slot, match) for match in range(MATCHES) for slot in (0, 1)]
    with (
        closing(RelayProcess(("127.0.0.1", port), CHECKER)) as relay,
        closing(RelayLoad(port, passes)) as load,
    ):
        direct, _ = load.delays_ms(1, direct=True)
        before = cpu_seconds(relay.pid)
        runs = [load.delays_ms(SECONDS) for _ in range(RUNS)]
        cpu = cpu_seconds(relay.pid) - before
    delays = [delay for run, _ in runs for delay in run]
    yield Figure("Packets offered to the relay", load.rate, "a second", at_least=47_500)
    for percent, limit in ((50, None), (99, 5)):
        bare = percentile(direct, percent)
        yield Figure(
            f"Delay added to {MATCHES} relayed matches, p{percent}",
            percentile(delays, percent) - bare,
            "ms",
            at_most=limit,
            baseline=f"{bare:.3f} ms direct",
        )
    lost = 100 * (1 - sum(share for _, share in runs) / RUNS)
    yield Figure("Packets lost", lost, "%", at_most=0.1)
    yield Figure("The relay's share of one core", 100 * cpu / (RUNS * SECONDS), "%", at_most=100)
