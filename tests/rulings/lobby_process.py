"""The real lobby, on an event loop that the simulation turns by hand."""

import asyncio
import base64
import selectors
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from unittest import mock

import sqlalchemy as sa

from lobby.server import workers
from lobby.server.accounts import accounts
from lobby.server.api import play_routes
from lobby.server.api.node import Node
from lobby.server.api.socket_route import SocketRoute
from lobby.server.db.database import Database
from lobby.server.db.notify import listening
from lobby.server.db.tables import metadata

EPOCH = 1_800_000_000


class InlineExecutor(Executor):
    def submit(self, work, *args):
        future = Future()
        try:
            future.set_result(work(*args))
        except Exception as error:
            future.set_exception(error)
        return future


class IdleSelector(selectors.SelectSelector):
    """Where a loop would sleep until its next timer, this one stops it."""

    def __init__(self, on_idle):
        super().__init__()
        self._on_idle = on_idle

    def select(self, timeout=None):
        if timeout != 0:
            self._on_idle()
        return []


class SteppedLoop(asyncio.SelectorEventLoop):
    """`run_forever` returns once all is done that is due. Nothing runs on another thread."""

    def __init__(self, clock):
        super().__init__(IdleSelector(self.stop))
        self.time = clock

    def run_in_executor(self, executor, work, *args):
        return asyncio.wrap_future(InlineExecutor().submit(work, *args), loop=self)

    def call_soon_threadsafe(self, callback, *args, context=None):
        return self.call_soon(callback, *args, context=context)


def scratch_database(folder):
    database = Database(folder / "lobby.sqlite")
    # No simulated fault cuts the power.
    sa.event.listen(database.engine, "connect", lambda c, _: c.execute("PRAGMA synchronous=OFF"))
    database.migrate()
    return database


def start_afresh(database, names):
    """Empty the lobby and sign these players up. Returns their tokens."""
    with database.write() as connection:
        for table in reversed(metadata.sorted_tables):
            connection.execute(table.delete())
        made = [accounts.create(connection, name, name.upper(), "", EPOCH) for name in names]
        return [accounts.new_token(connection, account.id, EPOCH) for account in made]


class LobbyProcess:
    def __init__(self, database, settings, clock):
        self._loop = loop = SteppedLoop(clock)
        self._listening = ExitStack()
        with mock.patch.object(workers, "ThreadPoolExecutor", lambda size: InlineExecutor()):
            node = Node(database, settings)
        self._sockets = SocketRoute(node)
        routes = {route.path: route.endpoint for route in play_routes.router(node).routes}
        self._add_score = routes["/addscore"]
        self._listening.enter_context(listening(database, node.matchmaker.wake))
        self._tasks = [loop.create_task(part.run()) for part in (node.matchmaker, node.scheduler)]

    def serve(self, websocket):
        self._tasks.append(self._loop.create_task(self._sockets.serve(websocket)))

    def report(self, token, replay):
        body = play_routes.ReplayUpload(token=token, replay=base64.b64encode(replay).decode())
        return self._loop.create_task(self._add_score(body))

    def run(self):
        self._loop.run_forever()
        for task in [task for task in self._tasks if task.done()]:
            task.result()
            self._tasks.remove(task)

    def kill(self):
        """Nothing more is written: a node says goodbye only in `Node.running`."""
        while tasks := asyncio.all_tasks(self._loop):
            for task in tasks:
                task.cancel()
            self._loop.run_forever()
        self._listening.close()
        self._loop.close()
