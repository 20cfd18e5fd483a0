"""Which questions a judge is asked about a study, and in which order."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from polyjudge._records.criterion import Criterion
from polyjudge._records.example import Example
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study
from polyjudge._records.variant import Variant

ItemKey = tuple[str, str, str, str]
ITEM_KEY = ["example", "language", "system", "opponent"]
"""The columns of a ratings table that make up an `ItemKey`."""


class Item(NamedTuple):
    """One response, or one pair, with the criteria that it is judged on. This is what a limit counts."""

    example: Example
    system: str
    opponent: str
    criteria: tuple[Criterion, ...]

    @classmethod
    def of_sample(cls, example: Example, *criteria: Criterion) -> "Item":
        """Returns the item of a harness's sample, whose example has one response or one pair."""
        systems = list(example.responses)
        opponent = systems[1] if len(systems) > 1 else ""
        return cls(example, systems[0], opponent, criteria)

    @property
    def key(self) -> ItemKey:
        """The same as the `item_key` of its ratings."""
        return self.example.id, self.example.language, self.system, self.opponent


class Question(NamedTuple):
    """What one call asks."""

    example: Example
    criterion: Criterion
    system: str = ""
    opponent: str = ""
    swapped: bool = False
    repeat: int = 0
    variant: Variant = Variant()
    """Set by a probe, like the three fields below."""
    level_order: tuple[int, ...] = ()
    """The order in which the rubric's levels are listed. Default: ascending."""
    score_ids: tuple[str, ...] = ()
    """Names for the scores in place of numbers."""
    reference_score: int | None = None
    """The score that the reference is said to deserve."""

    @property
    def draw(self) -> int:
        """Above 0 where the same prompt is sent again."""
        return self.repeat + 1 if self.variant.is_rerun else self.repeat

    @property
    def systems(self) -> tuple[str, ...]:
        """Whose responses are shown, in their order."""
        if not self.criterion.pairwise:
            return (self.system,)
        return (self.opponent, self.system) if self.swapped else (self.system, self.opponent)

    @property
    def shown(self) -> Example:
        """The example with the texts that belong to those responses."""
        return self.example.shown_with(*self.systems)

    def relabel(self, asked: Criterion) -> Criterion:
        """Returns the criterion with this question's `score_ids`, if it has any."""
        return asked.model_copy(update={"labels": self.score_ids}) if self.score_ids else asked

    def rating(self, rater: str) -> Rating:
        """Returns the rating that answers it, with only its key filled in."""
        return Rating(
            example=self.example.id,
            language=self.example.language,
            criterion=self.criterion.name,
            system=self.system,
            opponent=self.opponent,
            rater=rater,
            variant=str(self.variant),
            swapped=self.swapped,
            repeat=self.repeat,
        )


def questions_for(items: Iterable[Item], repeats: int = 1) -> Iterator[Question]:
    """Yields a question for every criterion of every item, `repeats` times. Pairs are asked in both orders."""
    for item in items:
        for criterion in item.criteria:
            orders = (False, True) if criterion.pairwise else (False,)
            for swapped in orders:
                for repeat in range(repeats):
                    yield Question(item.example, criterion, item.system, item.opponent, swapped, repeat)


def labelled_items(study: Study) -> list[Item]:
    """Returns the items that have labels, ordered so that the first N are a fair sample."""
    criteria_by_item: dict[ItemKey, list[Criterion]] = defaultdict(list)
    labelled = study.labels[[*ITEM_KEY, "criterion"]].drop_duplicates()
    for example_id, language, system, opponent, name in labelled.itertuples(index=False, name=None):
        criteria_by_item[example_id, language, system, opponent].append(study.criteria[name])
    items = []
    for (example_id, language, system, opponent), criteria in criteria_by_item.items():
        items.append(Item(study.by_key[example_id, language], system, opponent, tuple(criteria)))
    return _fair_order(items, study)


def all_items(study: Study, criteria: Sequence[Criterion]) -> list[Item]:
    """Returns every response, and the pairs that anyone has rated or else all pairs, in a fair order."""
    rated_pairs = _rated_pairs(study)
    task_criteria: set[str] = set()
    for example in study.examples:
        task_criteria.update(example.criterion_names or ())
    items = []
    for example in study.examples:
        # In a study of several tasks, an example is not judged on the criteria of the others.
        foreign = set() if example.criterion_names is None else task_criteria.difference(example.criterion_names)
        applicable = [criterion for criterion in criteria if criterion.name not in foreign]
        if direct := tuple(criterion for criterion in applicable if not criterion.pairwise):
            items += [Item(example, system, "", direct) for system in example.responses]
        if pairwise := tuple(criterion for criterion in applicable if criterion.pairwise):
            pairs = rated_pairs.get(example.key) or combinations(example.responses, 2)
            items += [Item(example, system, opponent, pairwise) for system, opponent in pairs]
    return _fair_order(items, study)


def _rated_pairs(study: Study) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """Returns the pairs of systems that anyone has rated, by the example's key."""
    pairs = defaultdict(list)
    rated = study.ratings.loc[study.ratings["opponent"] != "", ITEM_KEY].drop_duplicates()
    for example_id, language, system, opponent in rated.itertuples(index=False, name=None):
        pairs[example_id, language].append((system, opponent))
    return pairs


def by_shared_text(items: Iterable[Item]) -> list[Item]:
    """Returns the items with those of one document side by side, which is what a server's prefix cache needs."""
    return sorted(items, key=lambda item: (item.example.language, item.example.document, item.key))


def _fair_order(items: list[Item], study: Study) -> list[Item]:
    """Returns the items shuffled, with each language, criterion and level of label spread evenly through the list."""
    levels = _label_levels(study)
    strata = defaultdict(list)
    for item in items:
        strata[item.example.language, item.criteria[0].name, levels.get(item.key)].append(item)
    placed = []
    for stratum in strata.values():
        # A stratum's items stand at equal distances from 0 to 1, so any start of the list has its share of them.
        for rank, item in enumerate(sorted(stratum, key=_shuffle_key)):
            placed.append(((rank + 0.5) / len(stratum), item))
    placed.sort(key=lambda entry: (entry[0], _shuffle_key(entry[1])))
    return [item for _, item in placed]


def _shuffle_key(item: Item) -> bytes:
    """Returns a hash of the item without its language, so that parallel tasks give the same items first."""
    return hashlib.sha256(f"{item.example.id}\n{item.system}\n{item.opponent}".encode()).digest()


def _label_levels(study: Study) -> dict[ItemKey, float]:
    """Returns each labelled item's mean label, as one of five levels from 0 (the scale's bottom) to 4 (its top)."""
    labels = study.labels
    low = labels["criterion"].map({name: scale.low for name, scale in study.criteria.items()}).astype(float)
    high = labels["criterion"].map({name: scale.high for name, scale in study.criteria.items()}).astype(float)
    share_of_scale = (labels["value"] - low) / (high - low)
    has_fixed_scale = labels["criterion"].map({name: scale.fixed_scale for name, scale in study.criteria.items()})
    if not has_fixed_scale.all():
        ranks = labels.groupby(["language", "criterion"])["value"].rank(pct=True)
        share_of_scale = share_of_scale.where(has_fixed_scale.astype(bool), ranks)
    mean_share = share_of_scale.groupby([labels[column] for column in ITEM_KEY]).mean()
    return dict((mean_share * 4).round().to_dict())
