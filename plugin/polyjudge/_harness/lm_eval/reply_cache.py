"""A judge's replies in the database of lm-eval's --use_cache, from which a stopped run resumes."""

import glob
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from lm_eval.api.model import CachingLM, hash_args
from sqlitedict import SqliteDict

from polyjudge._data.tasks.download import cache_folder
from polyjudge._judging.probability import opens_with_choice
from polyjudge._judging.reasoning import without_reasoning
from polyjudge._models.room import may_grow
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Reply, Token

from .requests import JudgeRequest, reply_from_response

_OWNER_KEY = "polyjudge:model"
_OUR_ENTRIES = "polyjudge"


def claim_cache(cache: CachingLM, name: str) -> None:
    """Notes the model in lm-eval's cache, and refuses a second one: that cache is keyed on the request alone."""
    owner = cache.dbdict.setdefault(_OWNER_KEY, name)
    if owner != name:
        raise PolyjudgeError(
            f"The cache {cache.cache_db} holds the replies of {owner}, and lm-eval would pass them off as "
            f"those of {name}. Give each judge its own --use_cache path."
        )


class ReplyCache:
    """Keeps every reply that is a result, also a sampled one, and none that a later run could improve on.

    Args:
        lm: lm-eval's model. Without a cache around it, the replies stay in memory until `rescue` is called.
        is_served: Whether polyjudge makes the calls. If so, lm-eval's own entries are read too.
    """

    def __init__(self, lm: Any, *, is_served: bool) -> None:
        self.is_on_disk = isinstance(lm, CachingLM)
        self._entries: Any = lm.dbdict if self.is_on_disk else {}
        self._is_served = is_served
        self._other_ranks = _caches_of_other_ranks(lm) if self.is_on_disk else []

    def get(self, request: JudgeRequest) -> Reply | None:
        """Returns the saved reply to a request, if there is one."""
        if not self.is_on_disk:
            return None
        if fields := self._entry(_key(request)):
            tokens = tuple(Token(*token) for token in fields["tokens"])
            failure = Failure(fields["failure"]) if fields["failure"] else None
            return Reply(**fields | {"tokens": tokens, "failure": failure})
        if not isinstance(request.args[1], dict):
            return self._from_likelihoods(request)
        stock_key = hash_args("generate_until", request.args)
        response = self._entry(stock_key)
        if stock_key not in self._entries:
            return None
        reply = reply_from_response(response, request.prompt)
        if not without_reasoning(reply.text)[0].strip():
            del self._entries[stock_key]  # a null reply, or reasoning that was cut off
            return None
        # lm-eval's client sent only the first image.
        return reply if self._is_served and len(request.prompt.images) < 2 else None

    def _entry(self, key: str) -> Any:
        """Returns an entry or None. One that another rank saved is copied, since lm-eval reads only this rank's."""
        for other in self._other_ranks:
            if key not in self._entries and key in other:
                self._entries[key] = other[key]
        return self._entries.get(key)

    def _from_likelihoods(self, request: JudgeRequest) -> Reply | None:
        """Returns the reply from lm-eval's own entries for each choice, if it has them all."""
        prompt, replies = request.prompt, []
        for choice in prompt.choices:
            response = self._entry(hash_args("loglikelihood", (request.args[0], f" {choice}")))
            if response is None:
                return None
            replies.append(reply_from_response(response, replace(prompt, choices=(choice,))))
        reply: Reply = request.client.converter.joined(prompt, replies)
        return reply

    def put(self, request: JudgeRequest, reply: Reply) -> None:
        """Saves a reply, if it is worth keeping."""
        if _is_result(request, reply):
            # The database holds pickles. Plain values open in any later release.
            fields = asdict(reply) | {
                "tokens": [tuple(token) for token in reply.tokens],
                "failure": reply.failure.value if reply.failure else None,
                "fault": None,
            }
            self._entries[_key(request)] = fields

    def rescue(self, model: str) -> Path | None:
        """Writes the replies in memory as a new cache of this model. Returns its path for --use_cache, if any."""
        if self.is_on_disk or not self._entries:
            return None
        path = cache_folder() / "lm_eval" / uuid4().hex[:8]
        path.parent.mkdir(parents=True, exist_ok=True)
        with SqliteDict(f"{path}_rank0.db") as database:  # lm-eval adds this to the path
            database.update({_OWNER_KEY: model, **self._entries})
            database.commit()
        return path

    def commit(self) -> None:
        """Waits until all that was saved is on the disk."""
        if self.is_on_disk:
            self._entries.commit()


def _caches_of_other_ranks(cache: CachingLM) -> list[SqliteDict]:
    """Returns the databases in which the other ranks of any run saved the replies of the same model."""
    own = Path(cache.cache_db)
    paths = own.parent.glob(f"{glob.escape(own.name.rpartition('_rank')[0])}_rank[0-9]*.db")
    others = [SqliteDict(path) for path in sorted(paths) if path != own]
    return [other for other in others if other.get(_OWNER_KEY) == cache.dbdict.get(_OWNER_KEY)]


def _key(request: JudgeRequest) -> str:
    prompt = request.prompt
    key: str = hash_args(_OUR_ENTRIES, [*request.args, prompt.choices, prompt.draw, may_grow(prompt)])
    return key


def _is_result(request: JudgeRequest, reply: Reply) -> bool:
    prompt = request.prompt
    if prompt.choices and not (reply.probabilities or reply.tokens or reply.failure is Failure.REFUSED):
        return False
    if reply.failure is Failure.CUT_OFF:
        # The user's own limit is part of the key, so raising it does ask again.
        return not may_grow(prompt) or opens_with_choice(reply.text, prompt.choices, prompt.prefill)
    if reply.failure is None:
        return bool(reply.probabilities or reply.text.strip())
    return reply.failure is Failure.REFUSED
