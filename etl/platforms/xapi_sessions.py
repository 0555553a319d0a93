"""The statements made under "log in as", which Moodle's plug-in sends under the impersonated account."""

from typing import NamedTuple, Self

from .xapi_account import Account

SESSION_VERBS = {"login", "logout", "loggedin", "loggedout", "logged-in", "logged-out"}
IMPERSONATION_TIMEOUT_SECONDS = 30 * 60
IMPERSONATED_CAUSE = 'statements made under "log in as"'

type Timeline = list[tuple[int, bool]]
"""The time of each of an account's statements, and whether its verb is one of SESSION_VERBS."""


class Impersonation(NamedTuple):
    account: Account
    real_user: Account
    start: int


class Session(NamedTuple):
    start: int
    last: int
    """The time of its latest statement."""
    end: int | None = None
    """The time of the login or logout that ended it."""

    def extend(self, account: Timeline, real_user: Timeline) -> Self:
        """It ends when either user logs in or out, or after IMPERSONATION_TIMEOUT_SECONDS without a statement."""
        entries = [entry for entry in account if entry[0] > self.start]
        entries += [(time, True) for time, is_session_verb in real_user if is_session_verb and time > self.start]
        last = self.last
        for time, is_session_verb in sorted(entries, key=lambda entry: entry[0]):
            if time - last > IMPERSONATION_TIMEOUT_SECONDS or (self.end and time >= self.end):
                break
            if is_session_verb:
                return self._replace(last=min(last, time), end=time)
            last = max(last, time)
        return self._replace(last=last)

    def includes(self, time: int | None) -> bool:
        return self.start < (time or 0) <= self.last
