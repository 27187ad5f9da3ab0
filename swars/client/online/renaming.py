"""A host may rename an account. What waits on this computer under the old name follows it."""

from contextlib import closing, suppress
from dataclasses import replace

from lobby.messages import Refusal
from swars.client.online.account import saved_reports
from swars.client.online.logins import Login, rename_login
from swars.client.online.start import journal_of


def follow_rename(login: Login, name: str) -> Login:
    """Never raises. Unless all can be moved, the old name stays, and still finds every file.

    Not for the middle of a match, whose driver has the old folders.
    """
    renamed = replace(login, username=name)
    old_reports, new_reports = saved_reports(login), saved_reports(renamed)
    waiting = {each: old_reports.read(each) for each in old_reports.names()}
    if not all(replay is not None and new_reports.add(replay) for replay in waiting.values()):
        return login
    with closing(journal_of(login)) as old, closing(journal_of(renamed)) as new:
        if not old.move_to(new):
            return login
        with suppress(Refusal):
            rename_login(login, name)
            for each in waiting:
                old_reports.discard(each)
            return renamed
        new.move_to(old)
    return login
