"""When the next call to a server may start."""

import math
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass

import anyio
from anyio import current_time

_FIRST_PAUSE = 1.0  # seconds, where the server names no wait. It doubles while the refusals go on.
_LONGEST_PAUSE = 60.0
# A call that would make more run at once than ever before waits this long, divided by that number. A refusal
# comes back sooner than that, so a small limit is found with one refused call and not with a dozen.
_OPENING_SECONDS = 0.25
_SPEED_UP = 0.01  # the n-th answer after a pause shortens the gap between calls by n times this share
_RATE_SAMPLE = 100  # calls from which the rate is worked out
_RAREST_WIDENING = 10  # rounds of calls before one more at once is tried again


@dataclass(frozen=True)
class Turn:
    """One call's leave to start."""

    started: float
    level: int
    """How many calls were running at that time, with this one."""


class Pace:
    """Finds how fast a server takes calls. All calls to the server wait here, so one refusal slows them all.

    A server may limit how many calls run at once, or how many start in some time. A refusal at a level that has
    never been answered is taken for the first kind, and lowers the level. Any other pauses all calls, and then
    spaces them at the rate that the server has accepted. Both limits are relaxed again as answers come.

    Args:
        most_at_once: The user's limit on running calls. None sets no limit, and lets all start at once.
        rpm: The user's limit on calls per minute.
        shared_slots: A limit on running calls that other models share, as in a jury.
        is_near: Whether the server is on the user's own network, from where a refusal comes back sooner.
    """

    def __init__(
        self,
        most_at_once: int | None,
        rpm: float | None = None,
        shared_slots: anyio.Semaphore | None = None,
        *,
        is_near: bool = False,
    ) -> None:
        self._opening_seconds = _OPENING_SECONDS / 5 if is_near else _OPENING_SECONDS
        self._shared_slots = shared_slots
        self._line = anyio.Lock(fast_acquire=True)
        self._door = anyio.Lock(fast_acquire=True)  # held by the call that starts next
        self._call_ended = anyio.Event()

        self._most_at_once = most_at_once or math.inf
        self._at_once = self._most_at_once
        self._running = 0
        self._highest_level = 1 if most_at_once else math.inf
        self._highest_answered_level = 1
        self._times_narrowed = 0
        self._answers_at_this_width = 0
        self._last_duration = 0.0

        self._least_gap = 60 / rpm if rpm else 0.0
        self._gap = 0.0
        self._last_start = -math.inf
        self._answers_since_pause = 0
        self._accepted: deque[float] = deque(maxlen=_RATE_SAMPLE)  # when the last calls that were not refused began

        self._paused_at = -math.inf
        self.paused_until = -math.inf
        """The time before which no call starts."""
        self._pauses_in_a_row = 0
        self._waiting_since = 0.0
        self._was_at_full_speed = True
        self._longest_wait = 0.0

    @asynccontextmanager
    async def turn(self, *, skip_line: bool = False) -> AsyncIterator[Turn]:
        """Waits until a call may start, and counts it as running inside the block."""
        async with nullcontext() if skip_line else self._line, self._door:
            await self._wait_for_pace()
            if self._shared_slots:
                await self._shared_slots.acquire()
            self._running += 1
            self._last_start = current_time()
            self._accepted.append(self._last_start)
            self._highest_level = max(self._highest_level, self._running)
        try:
            yield Turn(self._last_start, self._running)
        finally:
            self._running -= 1
            if self._shared_slots:
                self._shared_slots.release()
            self._wake_waiting_calls()

    async def _wait_for_pace(self) -> None:
        while True:
            level = self._running + 1
            gap = max(self._gap, self._least_gap)
            if level > self._highest_level:
                gap = max(gap, self._opening_seconds / level)
            if self._times_narrowed and level > self._highest_answered_level:
                # A limit on the rate also refuses calls that start together. Spacing them tells the two apart.
                gap = max(gap, self._last_duration / level)
            delay = max(self._last_start + gap, self.paused_until) - current_time()
            if level > self._at_once:
                delay = math.inf
            if delay <= 0:
                return
            with anyio.move_on_after(delay):
                await self._call_ended.wait()

    @asynccontextmanager
    async def closed(self) -> AsyncIterator[None]:
        """Lets no call start inside the block."""
        async with self._door:
            yield

    async def wait_for_running_calls(self) -> None:
        """Returns when no call is running."""
        while self._running:
            await self._call_ended.wait()

    def note_answer(self, turn: Turn) -> None:
        """Speeds up a little, since the server has answered a call."""
        if self._pauses_in_a_row and turn.started > self._waiting_since:
            self._pauses_in_a_row = 0
            # A server takes a burst at first, which says little of the rate that it keeps up.
            while self._was_at_full_speed and self._accepted and self._accepted[0] < turn.started:
                self._accepted.popleft()
        self._answers_since_pause += 1
        self._gap *= max(0.0, 1 - _SPEED_UP * self._answers_since_pause)

        self._last_duration = current_time() - turn.started
        self._highest_answered_level = max(self._highest_answered_level, turn.level)
        self._answers_at_this_width += 1
        if self._answers_at_this_width >= self._at_once * min(self._times_narrowed, _RAREST_WIDENING):
            self._at_once = min(self._at_once + 1, self._most_at_once)
            self._answers_at_this_width = 0

    def note_timeout(self, turn: Turn) -> None:
        """Halves the calls that run at once, since a server that shares its time among them may be too slow."""
        self._narrow(turn.level // 2)

    def note_refusal(self, turn: Turn, wait: float | None, *, is_rate_limit: bool) -> None:
        """Slows down, since the server was too busy for a call.

        Args:
            turn: The call's turn.
            wait: The seconds that the server asked for, if it named any.
            is_rate_limit: Whether it blames our calls, and not an overload.
        """
        now = current_time()
        if turn.started in self._accepted:
            self._accepted.remove(turn.started)
        if wait is not None:
            self.paused_until = max(self.paused_until, now + wait)
        if turn.started < self._paused_at:  # it was sent before we last slowed down, and tells nothing new
            return
        if turn.level > self._highest_answered_level and self._running > 1:
            self._narrow(turn.level - 1)
            return

        if not self._pauses_in_a_row:
            self._waiting_since = now
            self._was_at_full_speed = not self._gap
        # A server that says "no wait" again and again must not be called in a tight loop.
        if wait is None or (wait <= 0 and self._pauses_in_a_row > 1):
            self.paused_until = now + min(_FIRST_PAUSE * 2**self._pauses_in_a_row, _LONGEST_PAUSE)
        self._paused_at = now
        self._pauses_in_a_row += 1
        self._answers_since_pause = 0
        if not is_rate_limit:  # a server that others overload refuses calls at any rate
            return
        if wait is not None:
            self._longest_wait = max(self._longest_wait, wait)
        elif self._was_at_full_speed:  # later pauses may come in a row by chance
            self._longest_wait = max(self._longest_wait, 2 * (self.paused_until - self._waiting_since))
        if self._accepted:
            accepted_gap = (self.paused_until - self._accepted[0]) / len(self._accepted)
            # Without this bound, refusals that have nothing to do with the rate would slow the run for ever more.
            self._gap = min(accepted_gap, 2 * self._longest_wait)

    def end_pause(self) -> None:
        """Lets calls start again, since the server was refusing only one prompt."""
        self.paused_until = current_time()
        self._pauses_in_a_row = 0
        self._wake_waiting_calls()

    def _wake_waiting_calls(self) -> None:
        self._call_ended.set()
        self._call_ended = anyio.Event()

    def _narrow(self, level: int) -> None:
        if max(level, 1) < self._at_once:
            self._at_once = max(level, 1)
            self._times_narrowed += 1
            self._answers_at_this_width = 0

    def seconds_refused(self) -> float:
        """Returns for how long the server will have refused every call when the present pause ends."""
        since = self._waiting_since if self._pauses_in_a_row else current_time()
        return self.paused_until - since
