"""Examples, criteria and everybody's ratings of them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from .base import UNKNOWN_LANGUAGE, checked_language
from .criterion import Criterion
from .errors import PolyjudgeError, abbreviated, suggest
from .example import Example
from .languages import standard_code
from .rating import JUDGE, RATING_KEY, Rating
from .task_spec import Provenance

# The other columns hold Python objects, so that a missing text stays None.
_COLUMN_TYPES = {
    "swapped": bool,
    "repeat": int,
    "value": float,
    "mass": float,
    "spread": float,
    "input_tokens": int,
    "output_tokens": int,
    "parser_version": int,
    "learned": bool,
}


def ratings_table(ratings: Iterable[Rating]) -> pd.DataFrame:
    """Returns ratings as a table with one column for each field."""
    return pd.DataFrame(list(ratings), columns=Rating._fields, dtype=object).astype(_COLUMN_TYPES)


def iter_ratings(table: pd.DataFrame) -> Iterator[Rating]:
    """Returns the rows of a ratings table as ratings, with None in place of NaN."""
    columns = []
    for name in Rating._fields:
        column = table[name].astype(object)
        columns.append(column.where(column.notna(), None).tolist())
    return map(Rating, *columns)


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Texts, the criteria that they are rated on, and all their ratings. `polyjudge.load` makes one.

    People and judges share one table of ratings: a row for each rater, never averaged in advance.
    """

    examples: tuple[Example, ...]
    """The inputs with their responses."""
    criteria: Mapping[str, Criterion]
    """The criteria by name."""
    ratings: pd.DataFrame
    """A row for each rating, with the fields of `Rating` as columns."""
    provenance: tuple[Provenance, ...] = ()
    """The tasks that the examples came from."""
    text_doubts: Mapping[str, bool] = field(default_factory=dict)
    """Messages about texts in the source files that a judge would not see, and whether each can stop `rate`."""

    def __post_init__(self) -> None:
        # A program may build the table itself, from a release in which `Rating` had fewer fields.
        absent = {name: value for name, value in Rating._field_defaults.items() if name not in self.ratings}
        if absent:
            object.__setattr__(self, "ratings", self.ratings.assign(**absent))
        if (self.ratings["value"].isna() == self.ratings["failure"].isna()).any():
            raise PolyjudgeError("A rating needs exactly one of a value and a failure.")
        self._check_one_signature_per_rater()
        self._check_one_rating_per_key()

    def _check_one_signature_per_rater(self) -> None:
        signatures = self.ratings[["rater", "criterion", "language", "signature"]].drop_duplicates()
        mixed = signatures[signatures.duplicated(["rater", "criterion", "language"], keep=False)]
        if len(mixed):
            listed = ", ".join(repr(signature) for signature in mixed["signature"].unique()[:3])
            raise PolyjudgeError(
                f"The rater '{mixed['rater'].iloc[0]}' has verdicts under different settings: {listed}. "
                "Give each judge its own `name`, or read the sources one at a time."
            )

    def _check_one_rating_per_key(self) -> None:
        repeated = self.ratings[self.ratings.duplicated(RATING_KEY)]
        if len(repeated):
            first = repeated.iloc[0]
            raise PolyjudgeError(
                f"'{first['rater']}' has two different ratings of item '{first['example']}' on "
                f"{first['criterion']}. Give each run its own `name`, or read the sources one at a time."
            )

    @cached_property
    def by_key(self) -> dict[tuple[str, str], Example]:
        """The examples by id and language."""
        return {example.key: example for example in self.examples}

    @property
    def labels(self) -> pd.DataFrame:
        """The ratings that judges are measured against."""
        return self.ratings[(self.ratings["source"] != JUDGE) & (self.ratings["variant"] == "")]

    @property
    def verdicts(self) -> pd.DataFrame:
        """The judges' ratings, without those of probes."""
        return self.ratings[(self.ratings["source"] == JUDGE) & (self.ratings["variant"] == "")]

    @property
    def judge_warnings(self) -> dict[str, str]:
        """What the tasks say is wrong with the verdicts of their recorded judges, by judge."""
        return {judge: text for source in self.provenance for judge, text in source.judge_warnings.items()}

    def with_ratings(self, ratings: Iterable[Rating]) -> "Study":
        """Returns a study that has these ratings too.

        Args:
            ratings: The ratings to add. Each replaces any rating with the same key.
        """
        joined = pd.concat([self.ratings, ratings_table(ratings)], ignore_index=True)
        return replace(self, ratings=joined.drop_duplicates(RATING_KEY, keep="last", ignore_index=True))

    def only(self, keys: Collection[tuple[str, str]]) -> "Study":
        """Returns a study of some of the examples, with their ratings.

        Args:
            keys: The id and language of each example to keep.
        """
        rated_keys = zip(self.ratings["example"], self.ratings["language"], strict=True)
        is_kept = [key in keys for key in rated_keys]
        examples = tuple(example for example in self.examples if example.key in keys)
        return replace(self, examples=examples, ratings=self.ratings.loc[is_kept].reset_index(drop=True))

    def on_criteria(self, names: Collection[str]) -> "Study":
        """Returns a study with some of the criteria, and the ratings on them.

        Args:
            names: The criteria to keep.
        """
        unknown = sorted(set(names) - self.criteria.keys())
        if unknown:
            raise PolyjudgeError(f"The study has no criterion '{unknown[0]}'. {suggest(unknown[0], self.criteria)}")
        criteria = {name: criterion for name, criterion in self.criteria.items() if name in names}
        ratings = self.ratings[self.ratings["criterion"].isin(names)].reset_index(drop=True)
        return replace(self, criteria=criteria, ratings=ratings)

    def in_language(self, language: str) -> "Study":
        """Returns a study in which the items that state no language have one.

        Args:
            language: A language code, such as "eu".
        """
        checked_language(language)
        stated = {example.language for example in self.examples}
        if UNKNOWN_LANGUAGE not in stated and set(map(standard_code, stated)) != {standard_code(language)}:
            raise PolyjudgeError(
                f"The items state their languages ({abbreviated(sorted(stated))}). Remove the language setting."
            )
        examples = []
        for example in self.examples:
            if example.language == UNKNOWN_LANGUAGE:
                example = example.model_copy(update={"language": language})
            examples.append(example)
        ratings = self.ratings.assign(language=self.ratings["language"].replace(UNKNOWN_LANGUAGE, language))
        return replace(self, examples=tuple(examples), ratings=ratings)

    def __repr__(self) -> str:
        return (
            f"Study({len(self.examples):,} examples, criteria {list(self.criteria)}, "
            f"{len(self.labels):,} labels, {len(self.verdicts):,} verdicts)"
        )
