"""The program in a bot's own process. `process.py` is the other end of its pipes.

It is sent the bot's path and seed, and then glances. Each message back is a kind and its details.
"""

import builtins
import faulthandler
import io
import os
import signal
import sys
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import msgpack

from swars.bots.budget import LOADING_SECONDS
from swars.bots.faults import BotFault
from swars.bots.manners import Printer, refuse_input, skip_sleep
from swars.bots.script import BotScript
from swars.bots.view import Glance

WHERE = "where"
"""Asks for the stack of every thread, on the standard error."""
WHERE_SIGNAL = getattr(signal, "SIGUSR1", None)
"""Asks the same, and is heard even in the middle of one long operation. Windows has none."""


class Parent:
    """Takes the standard streams for itself, so that nothing the bot does with them matters."""

    def __init__(self) -> None:
        self._incoming = io.FileIO(os.dup(0))
        self._outgoing = io.BufferedWriter(io.FileIO(os.dup(1), "w"))
        self._stacks = os.dup(2)
        for stream in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        faulthandler.enable(self._stacks)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, self._stacks)
        self.messages: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, *message: object) -> None:
        self._outgoing.write(msgpack.packb(message, unicode_errors="backslashreplace"))
        self._outgoing.flush()

    def _listen(self) -> None:
        for message in msgpack.Unpacker(self._incoming):
            if message == WHERE:
                faulthandler.dump_traceback(self._stacks)
            else:
                self.messages.put(message)
        # The game has gone, perhaps killed, and nobody else will end a bot that is in a loop.
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(0)


class DebuggerConsole(io.TextIOBase):
    """The game's terminal, as pdb's input and output."""

    def __init__(self, parent: Parent) -> None:
        self._parent = parent

    def write(self, text: str) -> int:
        self._parent.tell("printed", text)
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        self._parent.tell("prompt")
        return str(self._parent.messages.get())

    def stop_here(self, *_: object, **__: object) -> None:
        import pdb

        debugger = pdb.Pdb(stdin=self, stdout=self, nosigint=True)  # type: ignore[arg-type]
        debugger.set_trace(sys._getframe(1))  # noqa: SLF001


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = Parent()
    parent.tell("started", os.getpid())  # On Windows, the parent may have started a launcher.
    name, seed, may_debug = parent.messages.get()
    path, printer = Path(os.fsdecode(name)), Printer(lambda text: parent.tell("printed", text))
    sys.stdout = sys.stderr = printer
    sys.argv, sys.dont_write_bytecode = [str(path)], True
    os.chdir(path.parent)
    # Last, so that a classmate's random.py cannot stand in for Python's.
    sys.path.append(str(path.parent))
    vars(builtins)["input"] = refuse_input
    if may_debug and _is_under_a_debugger():
        parent.tell("debugging")
    else:
        vars(time)["sleep"] = skip_sleep
        sys.breakpointhook = DebuggerConsole(parent).stop_here if may_debug else lambda **_: None
    try:
        _limit_cpu()
        script = BotScript(path, seed)
        answer: tuple[object, ...] = ()
        while True:
            printer.end_call()
            parent.tell("answer", *answer)
            _limit_cpu()
            answer = script.decide(Glance(*parent.messages.get()))
    except BotFault as fault:
        printer.end_call()
        parent.tell("fault", *fault.args)
    threading.Event().wait()  # To be ended together with whatever the bot has started.


def _limit_cpu() -> None:
    """If the game is killed during one endless operation, no thread of ours can run to end this."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, 2 * LOADING_SECONDS)


def _is_under_a_debugger() -> bool:
    """An editor's debugger follows the game into the processes that it starts."""
    monitoring = getattr(sys, "monitoring", None)
    return bool(sys.gettrace() or (monitoring and monitoring.get_tool(monitoring.DEBUGGER_ID)))


if __name__ == "__main__":
    main()
