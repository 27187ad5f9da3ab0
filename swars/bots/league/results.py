"""The folder that a league writes. An earlier league's results stay whole until this one's are."""

import re
import shutil
import tempfile
from pathlib import Path

from swars.bots.league.page import MAKER, replay_name
from swars.bots.league.schedule import LeagueError, LeagueMatch

TABLE, PAGE, REPLAYS = "standings.csv", "index.html", "replays"
_OUR_REPLAY = re.compile(r"\d{3,}-\w*-v-\w*\.swars")


class ResultsFolder:
    """May raise LeagueError or OSError, as its methods may."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        page = folder / PAGE
        is_ours = page.is_file() and MAKER.encode() in page.read_bytes()
        for name in () if is_ours else (TABLE, PAGE):
            if (folder / name).exists():
                raise LeagueError(f"{folder / name} is not a league's. Choose another --out.")
        self._replaces, self._is_complete = is_ours, False
        (folder / REPLAYS).mkdir(parents=True, exist_ok=True)
        self._drafts = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder))

    def add_replay(self, match: LeagueMatch, replay: bytes) -> None:
        (self._drafts / replay_name(match)).write_bytes(replay)

    def publish(self, table: str, page: str) -> None:
        (self._drafts / TABLE).write_text(table, encoding="utf-8")
        (self._drafts / PAGE).write_text(page, encoding="utf-8")
        drafts, self._is_complete = self._drafts, True
        try:
            for name in (TABLE, PAGE):  # The table first: a spreadsheet may have it locked.
                (drafts / name).replace(self._folder / name)
        except OSError as error:
            raise LeagueError(
                f"Cannot replace {self._folder / name}: {error.strerror}. "
                f"The results are in {drafts}."
            ) from None
        for old in (self._folder / REPLAYS).iterdir():
            if self._replaces and _OUR_REPLAY.fullmatch(old.name):
                old.unlink()
        for replay in drafts.iterdir():
            replay.replace(self._folder / REPLAYS / replay.name)
        drafts.rmdir()

    def close(self) -> None:
        if not self._is_complete:
            shutil.rmtree(self._drafts, ignore_errors=True)
