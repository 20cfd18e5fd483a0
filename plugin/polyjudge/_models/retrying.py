"""Pacing and retries for any backend, and the decision to stop a run that cannot succeed."""

import logging
import math
from dataclasses import replace
from itertools import count
from typing import NoReturn

import anyio
import tenacity
from anyio import current_time, sleep

from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError, RunStoppedError
from polyjudge._records.rating import Failure
from polyjudge._records.reply import TOP_LOGPROBS, Prompt, Reply

from .backend import CallBackend
from .deadlines import DEFAULT_TIMEOUT
from .pace import Pace
from .refused_settings import RefusedSettings
from .room import Room, may_grow, refuses_room, with_room

log = logging.getLogger("polyjudge")

DEFAULT_RETRIES = 3
DEFAULT_MAX_WAIT = 300  # seconds, for a server that says that it is busy
_OUTAGE_WAIT = 30  # seconds, for one that fails or cannot be reached. Often its address is wrong.
_LAST_CALLS_WAIT = 30  # seconds, for the calls that are running when the run stops
_SUSPICIOUS_FAILURES = 5
_SECONDS_BETWEEN_NOTES = 15
_CHECK_TEXT = "Reply with the digit 1."

# From 0.5 to 1 second, doubling with each attempt. The random half keeps calls from all returning at once.
_BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=8) + tenacity.wait_random_exponential(multiplier=0.5, max=8)


class RetryingBackend(CallBackend):
    """Wraps a backend, so that a limit costs only time, a bad item only its own verdict, and a hopeless run stops.

    Args:
        backend: The backend that makes the calls.
        connection: Its retries and its longest wait.
        pace: Decides when each call starts.
        harness_retries: The harness's own setting, for a connection that has none. It never bounds the waiting for
            a busy server.
    """

    def __init__(
        self, backend: CallBackend, connection: Connection, pace: Pace, *, harness_retries: int | None = None
    ) -> None:
        self.identity = backend.identity
        self.concurrency = backend.concurrency
        self._backend = backend
        self._connection = connection
        self._pace = pace
        self._settings = RefusedSettings(self.identity.name)
        self._room = Room(self.identity.name)
        choices = (connection.retries, harness_retries, DEFAULT_RETRIES)
        self._retries = next(retries for retries in choices if retries is not None)
        self._answered_at = -math.inf
        self._found_idle_at = -math.inf  # when a server that seemed busy last answered the check prompt
        self._refusals_of_items: set[str] = set()  # the messages after which the check prompt was answered
        self._failures_in_a_row = 0
        self._checked_at = -math.inf
        self._noted_wait_at = -math.inf
        self._stopped: PolyjudgeError | None = None

    async def prefix_slots(self) -> int | None:
        """Returns those of the backend that makes the calls."""
        return await self._backend.prefix_slots()

    async def reply_to(self, prompt: Prompt) -> Reply:
        """Returns the last attempt at a prompt."""
        try:
            return await self._room.reply_to(prompt, self._ask)
        except PolyjudgeError as error:
            self._stopped = self._stopped or error
            with anyio.move_on_after(_LAST_CALLS_WAIT):  # they are paid for, so let them be saved
                await self._pace.wait_for_running_calls()
            raise self._stopped from None

    async def _ask(self, prompt: Prompt, room: int | None) -> Reply:
        """Returns the first reply that is worth keeping, or the last one when the retries run out."""
        failures = 0
        first_refused_at = math.inf
        for attempt in count():
            # Only the first retry goes ahead of the line, so a prompt that is always refused blocks no other.
            sent, reply = await self._attempt(prompt, room, skip_line=attempt == 1)
            fault = reply.fault
            if fault and (fault.spent or fault.fatal) and not fault.uncertain:
                self._stop(reply)
            if self._settings.learn(sent, reply):
                continue
            if fault is None:
                break
            if fault.busy:
                if reply.failure is Failure.SERVER_ERROR and first_refused_at < self._found_idle_at:
                    self._pace.end_pause()
                    break  # the server took the check prompt, and still refuses this one
                first_refused_at = min(first_refused_at, current_time())
                await self._note_wait(sent, reply)
                if self._connection.retries is None:
                    continue  # then only time bounds the waiting
            failures += 1
            is_last = not fault.temporary or failures > self._retries
            if self._may_not_be_the_items_own(prompt, reply, is_last=is_last):
                await self._check_server(prompt, sent, reply)
                if self._settings.have_changed_since(sent):
                    continue
            if is_last:
                break
            if not fault.busy:
                await sleep(min(fault.wait, self._max_wait(DEFAULT_MAX_WAIT)) if fault.wait else _backoff(failures))
        return reply

    async def _attempt(self, prompt: Prompt, room: int | None, *, skip_line: bool) -> tuple[Prompt, Reply]:
        """Makes one call when its turn has come. Returns the prompt as it was sent, and the reply."""
        self._raise_if_stopped()
        async with self._pace.turn(skip_line=skip_line) as turn:
            self._raise_if_stopped()
            # This comes after the wait, so that it uses all that other calls have learned meanwhile.
            sent = self._settings.apply(with_room(prompt, room) if room else self._room.apply(prompt))
            reply = await self._backend.reply_to(sent)
            if reply.fault is None:
                self._answered_at = current_time()
                self._failures_in_a_row = 0
                self._pace.note_answer(turn)
            elif reply.fault.busy:
                self._pace.note_refusal(turn, reply.fault.wait, is_rate_limit=reply.failure is Failure.RATE_LIMITED)
            elif reply.failure is Failure.TIMEOUT:
                self._pace.note_timeout(turn)
        changes: dict[str, object] = {}
        if sent.generation.max_tokens != prompt.generation.max_tokens:
            changes["max_tokens"] = sent.generation.max_tokens
        if sent.choices and sent.top_logprobs != TOP_LOGPROBS:
            changes["top_logprobs"] = sent.top_logprobs
        return sent, replace(reply, sent={**changes, **reply.sent}) if changes else reply

    def _raise_if_stopped(self) -> None:
        if self._stopped:
            raise self._stopped

    def _max_wait(self, default: float) -> float:
        return default if self._connection.max_wait is None else self._connection.max_wait

    async def _note_wait(self, sent: Prompt, reply: Reply) -> None:
        """Tells the user of a pause, or raises an error if the server has been busy for too long."""
        now, model = current_time(), self.identity.name
        pause = self._pace.paused_until - now
        max_wait = self._max_wait(DEFAULT_MAX_WAIT)
        if self._pace.seconds_refused() > max_wait:
            # A gateway also answers 503 if one prompt crashes the model. A rate limit would let a tiny prompt pass.
            if reply.failure is Failure.SERVER_ERROR and (await self._send_check(sent))[1].fault is None:
                self._found_idle_at = current_time()
                self._pace.end_pause()
                return
            raise RunStoppedError(
                f"{model} takes no call within {max_wait:g} s: {reply.text}\nTry again later, or raise max_wait."
            )
        if now - self._noted_wait_at > _SECONDS_BETWEEN_NOTES or pause > _SECONDS_BETWEEN_NOTES:
            self._noted_wait_at = now
            action = f"Waiting {math.ceil(pause)} s" if pause > 0 else "Sending fewer calls at once"
            log.warning("%s is busy. %s. (%s)", model, action, reply.text[:200])

    def _may_not_be_the_items_own(self, prompt: Prompt, reply: Reply, *, is_last: bool) -> bool:
        """Counts a failed call, and returns whether the server must be checked for it."""
        if reply.fault is None or reply.fault.busy or ("max_tokens" in reply.sent and refuses_room(reply)):
            return False
        if reply.failure is Failure.REFUSED:
            return reply.text not in self._refusals_of_items  # it is final, and the whole account may be blocked
        if reply.failure is Failure.TOO_LONG:
            return not self._has_answered and not may_grow(prompt)  # the user's max_tokens may fill the window
        self._failures_in_a_row += 1
        if reply.fault.uncertain or reply.fault.unreachable or reply.failure is Failure.TIMEOUT:
            return True
        return (is_last and not self._has_answered) or self._failures_in_a_row >= _SUSPICIOUS_FAILURES

    async def _check_server(self, prompt: Prompt, sent: Prompt, reply: Reply) -> None:
        """Holds back all calls while the server is checked, and stops the run if it fails the check too.

        Args:
            prompt: The prompt that failed.
            sent: The same as it was sent.
            reply: Its failed reply.
        """
        failed_at = current_time()
        async with self._pace.closed():
            self._raise_if_stopped()
            if self._checked_at < failed_at:
                if reply.failure is Failure.TIMEOUT:
                    await self._wait_for_silent_server(prompt, sent, reply)
                else:
                    await self._send_checks(prompt, sent, self._max_wait(_OUTAGE_WAIT))
                self._failures_in_a_row = 0
                self._checked_at = current_time()
        if reply.failure is Failure.REFUSED and self._has_answered:
            self._refusals_of_items.add(reply.text)

    async def _wait_for_silent_server(self, prompt: Prompt, sent: Prompt, reply: Reply) -> None:
        """Checks a server after a timeout. It may be loading its model, so it gets as long as a busy one."""
        seconds = max(self._max_wait(DEFAULT_MAX_WAIT), self._connection.timeout or DEFAULT_TIMEOUT)
        log.warning("%s gave no reply in time. Waiting for it up to %d s.", self.identity.name, seconds)
        started = current_time()
        with anyio.move_on_after(seconds) as scope:  # the check's own timeout may be far longer
            await self._send_checks(prompt, sent, seconds)
        if scope.cancelled_caught and self._answered_at < started:
            self._stop(reply)

    async def _send_checks(self, prompt: Prompt, sent: Prompt, seconds: float) -> None:
        """Sends the check prompt until it is answered. If it is not within the seconds, no item is at fault."""
        give_up_at = current_time() + seconds
        has_more_room = sent.generation.max_tokens != prompt.generation.max_tokens
        for attempt in count(1):
            check, reply = await self._send_check(sent)
            fault = reply.fault
            if fault is None or fault.busy or (has_more_room and refuses_room(reply)):
                return
            if not (fault.spent or fault.fatal) and self._settings.learn(check, reply):
                continue
            retries = self._connection.retries
            if not fault.temporary or current_time() >= give_up_at or (retries is not None and attempt > retries):
                self._stop(reply)
            if attempt == 1:
                seconds_left = math.ceil(give_up_at - current_time())
                log.warning(
                    "%s fails. Waiting for it up to %d s. (%s)", self.identity.name, seconds_left, reply.text[:200]
                )
            await sleep(min(_backoff(attempt), give_up_at - current_time()))

    async def _send_check(self, sent: Prompt) -> tuple[Prompt, Reply]:
        """Sends a tiny prompt with the settings and the room of one that failed. Returns it, and the reply."""
        check = self._settings.apply(replace(sent, text=_CHECK_TEXT, images=(), draw=1))  # no cache may answer it
        reply = await self._backend.reply_to(check)
        if reply.fault is None:
            self._answered_at = current_time()
        return check, reply

    @property
    def _has_answered(self) -> bool:
        return self._answered_at > -math.inf

    def _stop(self, reply: Reply) -> NoReturn:
        """Raises the error for a reply which shows that no other prompt would fare better."""
        model, fault = self.identity.name, reply.fault
        assert fault is not None
        error: PolyjudgeError
        if fault.spent:
            error = RunStoppedError(
                f"The quota or credit for {model} is spent: {reply.text}\nAdd credit or wait for the quota, and resume."
            )
        elif fault.unreachable:
            kind = RunStoppedError if self._has_answered else PolyjudgeError
            error = kind(f"{model} does not answer: {reply.text}\nCheck its address and that it is running.")
        elif reply.failure is Failure.TOO_LONG:
            error = PolyjudgeError(
                f"{model} has no room even for a tiny prompt: {reply.text}\nLower max_tokens, or raise the window."
            )
        elif fault.fatal or not (fault.temporary or self._has_answered):
            error = PolyjudgeError(
                f"{model} refused the call: {reply.text}\nCheck the key, the address, the model and its settings."
            )
        else:
            fix = "Raise timeout, or check the server." if reply.failure is Failure.TIMEOUT else "Check the server."
            error = RunStoppedError(f"{model} fails on every call: {reply.text}\n{fix}")
        self._stopped = error
        raise error


def _backoff(failures: int) -> float:
    """Returns the seconds to wait after so many failed attempts."""
    state = tenacity.RetryCallState(tenacity.Retrying(), None, (), {})
    state.attempt_number = failures
    return _BACKOFF(state)
