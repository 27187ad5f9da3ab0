"""Two folders that mirror each other after a delay, as a slow share or a sync service does."""

import threading
import time
from collections import deque
from contextlib import suppress


class SlowFolder:
    def __init__(self, root, delay):
        self.ends = root / "near", root / "far"
        for end in self.ends:
            end.mkdir(parents=True)
        self._delay = delay
        self._copied = {}
        self._in_flight = deque()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._mirror, daemon=True)
        self._thread.start()

    def close(self):
        self._closing.set()
        self._thread.join()

    def _mirror(self):
        copies = set()
        while not self._closing.wait(0.004):
            for source, destination in (self.ends, self.ends[::-1]):
                for path in set(source.iterdir()) - copies:
                    with suppress(FileNotFoundError), path.open("rb") as file:
                        file.seek(self._copied.get(path, 0))
                        if added := file.read():
                            self._copied[path] = file.tell()
                            due = time.monotonic() + self._delay
                            self._in_flight.append((due, destination / path.name, added))
            while self._in_flight and self._in_flight[0][0] <= time.monotonic():
                _, copy, added = self._in_flight.popleft()
                copies.add(copy)
                with copy.open("ab") as file:
                    file.write(added)
