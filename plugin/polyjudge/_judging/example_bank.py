"""A judge's labelled examples, and which of them it is shown for an item."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyjudge._records.criterion import UNNAMED_CRITERION, Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.hashing import digest
from polyjudge._records.judge import Examples
from polyjudge._records.languages import standard_code
from polyjudge._records.relatives import family_numbers, input_hashes, shares_id, source_ids, without_task
from polyjudge._records.study import Study

from .plan import ITEM_KEY, Question
from .pooling import pool_groups

DEFAULT_COUNT = 4
_LARGEST_WHOLE_SET = 20
_BANDS = 5  # the parts of a scale over which examples are spread


class Labelled(NamedTuple):
    """One response, or one pair, with its pooled label."""

    example: Example
    systems: tuple[str, ...]
    """Whose responses are shown, in their order."""
    label: float
    """On its criterion's scale. For a pair, it is above 0 if the first response wins."""
    band: int
    """The part of the scale in which the label lies, from 0 to 4."""
    doubt: float
    """How far its raters were apart, in parts of the scale."""
    family: int
    """Equal for the items of one document, and for translations."""
    content_hash: str = ""
    """Of its texts and its label. The bank fills it in."""


class ExampleBank:
    """The labelled items of a study, as a judge's examples.

    Args:
        study: The texts and their labels. Verdicts are ignored.
        settings: How many examples an item gets, and which.
    """

    def __init__(self, study: Study, settings: Examples) -> None:
        self.study = study
        self.settings = settings
        self._families_by_hash: dict[str, set[int]] = defaultdict(set)
        self._families_by_id: dict[str, set[tuple[int, str]]] = defaultdict(set)
        self._families_by_group: dict[str | None, set[int]] = defaultdict(set)
        family_by_key = {}
        for example, family in zip(study.examples, family_numbers(study.examples), strict=True):
            family_by_key[example.key] = family
            for text_hash in input_hashes(example):
                self._families_by_hash[text_hash].add(family)
            for source_id in source_ids(example):
                self._families_by_id[source_id].add((family, example.language))
            if example.group:
                self._families_by_group[example.group].add(family)
        self._by_criterion: dict[str, list[Labelled]] = {}
        for name, labels in study.labels.groupby("criterion"):
            usable = filter(self._is_usable, _pooled(labels, study, study.criteria[name], family_by_key))
            hashed = [entry._replace(content_hash=_content_hash(entry)) for entry in usable]
            if entries := sorted(hashed, key=lambda entry: (entry.doubt, entry.content_hash)):
                self._by_criterion[name] = entries
        self._pools: dict[tuple[str, str], _Pool] = {}

    def _is_usable(self, entry: Labelled) -> bool:
        example = entry.example
        if not all(system in example.responses for system in entry.systems):
            return False
        if example.images:
            raise PolyjudgeError(
                f"examples: '{example.id}' has an image, and an example can show only text. Remove it."
            )
        limit = self.settings.max_characters
        return limit is None or sum(map(len, _texts(entry))) <= limit

    @property
    def criteria(self) -> list[str]:
        """The names of the criteria that it has examples of."""
        return list(self._by_criterion)

    @cached_property
    def fingerprint(self) -> str:
        """The hash of all that decides which examples are shown. Where they are stored is no part of it."""
        content = {}
        for name, entries in self._by_criterion.items():
            scale = self.study.criteria[name]
            content[name] = [scale.low, scale.high, *(entry.content_hash for entry in entries)]
        return digest(self.settings.count, self.settings.choose, content, size=16)

    def criterion_for(self, criterion: Criterion) -> Criterion | None:
        """Returns its own criterion that stands for one which is judged. Ratings that name none stand for any."""
        for name in (criterion.name, without_task(criterion.name), UNNAMED_CRITERION):
            if name in self._by_criterion and (name != UNNAMED_CRITERION or len(self._by_criterion) == 1):
                return self.study.criteria[name]
        return self.study.criteria[criterion.name] if criterion.name in self._by_criterion else None

    def shown_for(self, question: Question) -> list[Labelled]:
        """Returns the examples for a question, in their order. None is related to the question's item."""
        own = self.criterion_for(question.criterion)
        if own is None:
            return []
        pool = self._pool(own.name, question.example.language)
        related = self._related_families(question.example)
        count = self.settings.count or pool.default_count(self.settings)
        if self.settings.choose == "nearest":
            # The nearest stands last, beside the item.
            return _spread(pool.by_likeness(question), related, count)[::-1]
        chosen = _by_turns(pool.by_band, related, count)
        # An order that rose with the label would be a hint of its own.
        return sorted(chosen, key=lambda entry: entry.content_hash)

    def _pool(self, criterion: str, language: str) -> "_Pool":
        """Returns the examples in an item's language or, if there are none, those in all languages."""
        if (criterion, language) not in self._pools:
            entries = self._by_criterion[criterion]
            codes = {code: standard_code(code) for code in {language, *(entry.example.language for entry in entries)}}
            same = [entry for entry in entries if codes[entry.example.language] == codes[language]]
            self._pools[criterion, language] = _Pool(same or entries)
        return self._pools[criterion, language]

    def _related_families(self, example: Example) -> set[int]:
        families = set(self._families_by_group.get(example.group, ()))
        for text_hash in input_hashes(example):
            families |= self._families_by_hash.get(text_hash, set())
        for source_id in source_ids(example):
            known = self._families_by_id.get(source_id, ())
            families |= {family for family, language in known if shares_id(example, source_id, [language])}
        return families


class _Pool:
    """The examples of one criterion in one language. Those on which the raters agree come first."""

    def __init__(self, entries: Sequence[Labelled]) -> None:
        self._entries = entries

    def default_count(self, settings: Examples) -> int:
        """Returns the number of examples where the settings give none: all of a small fixed set."""
        is_whole_set = settings.choose == "fixed" and len(self._entries) <= _LARGEST_WHOLE_SET
        return len(self._entries) if is_whole_set else DEFAULT_COUNT

    @cached_property
    def by_band(self) -> list[list[Labelled]]:
        """The examples in each part of the scale: its ends first, and then what lies between."""
        return [[entry for entry in self._entries if entry.band == band] for band in (0, 4, 2, 3, 1)]

    def by_likeness(self, question: Question) -> list[Labelled]:
        """Returns all examples, starting with the one whose input and response are most like the question's."""
        texts = _input_and_responses(question.example, question.systems)
        likeness = sum(index.likeness(text) for index, text in zip(self._indexes, texts, strict=True))
        # Rounding keeps the order the same on every machine.
        return [self._entries[position] for position in np.argsort(-np.round(likeness, 9), kind="stable")]

    @cached_property
    def _indexes(self) -> list["_TextIndex"]:
        texts = [_input_and_responses(entry.example, entry.systems) for entry in self._entries]
        return [_TextIndex(column) for column in zip(*texts, strict=True)]


class _TextIndex:
    """Compares a text with some others, by the cosine of their TF-IDF of character 2- to 4-grams."""

    def __init__(self, texts: Sequence[str]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer  # It takes a second to import.

        self._vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(2, 4), sublinear_tf=True)
        self._vectors = self._vectorizer.fit_transform([f" {text} " for text in texts]).T.tocsr()
        self.likeness = lru_cache(maxsize=16)(self._likeness)  # Many responses share an input.

    def _likeness(self, text: str) -> np.ndarray:
        return np.asarray((self._vectorizer.transform([f" {text} "]) @ self._vectors).toarray()[0])


def _by_turns(bands: Sequence[Sequence[Labelled]], related: set[int], count: int) -> list[Labelled]:
    """Returns `count` unrelated examples, one from each band in turn, from different documents where possible."""
    chosen: list[Labelled] = []
    while len(chosen) < count:
        before = len(chosen)
        for band in bands:
            if len(chosen) < count and (entry := _next_of(band, related, chosen)):
                chosen.append(entry)
        if len(chosen) == before:
            break
    return chosen


def _next_of(band: Sequence[Labelled], related: set[int], chosen: Sequence[Labelled]) -> Labelled | None:
    """Returns a band's first unrelated example from a new document, or else its first one that is not yet chosen."""
    used = related | {entry.family for entry in chosen}
    of_new_documents = (entry for entry in band if entry.family not in used)
    others = (entry for entry in band if entry.family not in related and not any(entry is each for each in chosen))
    return next(chain(of_new_documents, others), None)


def _spread(entries: Sequence[Labelled], related: set[int], count: int) -> list[Labelled]:
    """Returns the first `count` unrelated examples, of which at most half have one label if there are others."""
    chosen: list[Labelled] = []
    skipped = []
    by_band: Counter[int] = Counter()
    for entry in entries:
        if entry.family in related:
            continue
        if by_band[entry.band] >= math.ceil(count / 2) or any(entry.family == other.family for other in chosen):
            skipped.append(entry)
            continue
        by_band[entry.band] += 1
        chosen.append(entry)
        if len(chosen) == count:
            break
    return [*chosen, *skipped][:count]


def _pooled(
    labels: pd.DataFrame, study: Study, criterion: Criterion, family_by_key: dict[tuple[str, str], int]
) -> Iterator[Labelled]:
    """Yields each labelled item of one criterion, unless its raters split evenly."""
    groups = labels.groupby(ITEM_KEY)
    values = pool_groups(labels["value"].to_numpy(float), groups.ngroup().to_numpy(np.intp), criterion)
    ranges = groups["value"].max() - groups["value"].min()
    span = criterion.high - criterion.low
    if not criterion.fixed_scale:  # Such labels have only an order, which is laid over the judge's scale.
        values = criterion.low + span * pd.Series(values).rank(pct=True).to_numpy()
    for ((example_id, language, system, opponent), apart), label in zip(ranges.items(), values, strict=True):
        if math.isnan(label):
            continue
        example = study.by_key[example_id, language]
        systems: tuple[str, ...] = (system, opponent) if criterion.pairwise else (system,)
        # Many files list the winner first, and the judge would learn that.
        if criterion.pairwise and int(digest([example.responses.get(name) for name in systems]), 16) % 2:
            systems, label = systems[::-1], 0 - label
        band = round((label - criterion.low) / span * (_BANDS - 1))
        doubt = round(apart / span * (_BANDS - 1))
        yield Labelled(example, systems, float(label), band, doubt, family_by_key[example.key])


def _texts(entry: Labelled) -> list[str]:
    """Returns all of an example's texts that a prompt can show."""
    example = entry.example.shown_with(*entry.systems)
    texts = [example.text(field.name) for field in TEXT_FIELDS]
    texts += [turn.content for turn in example.conversation]
    texts += [example.responses[system] for system in entry.systems]
    return [*texts, example.rubric.description if example.rubric else ""]


def _content_hash(entry: Labelled) -> str:
    return digest(_texts(entry), entry.label, entry.example.language, entry.example.group, size=16)


def _input_and_responses(example: Example, systems: Sequence[str]) -> tuple[str, str]:
    # Sorted, so that both orders of a pair get the same examples.
    return example.input, "\n".join(sorted(example.responses.get(system, "") for system in systems))
