"""A task's YAML file."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import ConfigDict, Field, PrivateAttr, create_model, model_validator

from .base import Language, Record
from .criterion import Criterion, Kind
from .errors import PolyjudgeError
from .example import TEXT_FIELDS
from .rating import Origin
from .task_steps import Marks, Names, Step, Where
from .validation import Location

TASK_CLASS = "!function polyjudge.for_lm_eval.Task"


class Source(Record):
    """Where the rows come from. Other keys go to the loader."""

    model_config = ConfigDict(extra="allow")

    loader: str = "file"
    """`file`, `lines`, `hub`, `study`, or a loader from a plugin."""

    @property
    def options(self) -> dict[str, Any]:
        """The keys that go to the loader."""
        return dict(self.model_extra or {})


if TYPE_CHECKING:
    _TextColumns = Record
else:
    # An optional key for each text field, such as `input` and `reference`.
    _TextColumns = create_model(
        "TextColumns",
        __base__=Record,
        **{field.name: (str | None, Field(None, description=field.description)) for field in TEXT_FIELDS},
    )


class Columns(_TextColumns):
    """Which column holds what. `a.b` is the field b inside a, `a.0` the first of a list, `a.*.b` b in each."""

    id: str | None = None
    """The item. Default: the row's number."""
    response: str
    """The text that was rated; in a pair, the first."""
    response_b: str | None = None
    """The second response of a pair."""
    system: str | None = None
    """Who wrote `response`."""
    system_b: str | None = None
    """Who wrote `response_b`."""
    rater: str | None = None
    """Who gave the row's ratings, where each rater has a row."""
    group: str | None = None
    """The source document, where several items share one."""
    images: str | None = None
    """An image file or a list of them, relative to the task file."""
    rubric: str | None = None
    """The item's own rubric: a text, or `description` and `levels`."""
    feedback: str | None = None
    """The reason for the row's ratings, which `polyjudge train` teaches."""
    prompt: str | None = None
    """A finished judge prompt, for the `paper` mode."""

    def text_column(self, name: str) -> str | None:
        """Returns the column of one of the `TEXT_FIELDS`, if the task names one."""
        column: str | None = getattr(self, name)
        return column


class CriterionSpec(Record):
    """A criterion and the place of its ratings."""

    column: Names
    """The ratings: one column, whose cells may be lists, or a column per rater."""
    judges: Names = ()
    """Columns with the recorded verdicts of judges."""
    map: dict[str, bool | float | str] = {}
    """What each label in the data stands for: {good: 3, bad: 1}, or for pairs {1: A, 2: B, 0: tie}."""
    missing: Marks = ()
    """Values that stand for no rating on this criterion, beside those of the task."""
    where: Where = {}
    """Only the ratings in rows that meet these conditions count."""
    reverse: bool = False
    """Turns the scores upside down, for data in which low is good and a rubric in which high is."""
    kind: Kind | None = None
    low: int | None = None
    high: int | None = None
    fixed_scale: bool | None = None
    """False for ratings that may be any number, such as z-scores. `low` and `high` are then only the judge's."""
    labels: tuple[str, ...] | None = None
    """Names for the scores, lowest first. The judge answers with a name."""
    ties: bool | None = None
    """Whether the judge may call a pair equal."""
    description: str | None = None
    """The question that the judge answers. Default: the built-in rubric."""
    levels: dict[int, str] | None = None
    """What each score means."""
    language: Language | None = None
    """The language of `description` and `levels`."""
    rubric: str | None = None
    """The built-in rubric to use, if not the one of this criterion's name."""

    @model_validator(mode="after")
    def _is_a_criterion(self) -> Self:
        if self.kind in (None, "ordinal", "interval") and not self.labels and None in (self.low, self.high):
            raise ValueError("give the scale with low and high, or set kind to binary or preference")
        scale = self.named("")
        if self.reverse and not scale.graded:
            raise ValueError("reverse is for scores. For yes and no, or for pairs, use map")
        for label, score in self.map.items():
            if isinstance(score, float) and scale.fixed_scale and not scale.low <= score <= scale.high:
                raise ValueError(f"map sends '{label}' off the scale {scale.low} to {scale.high}")
        return self

    def named(self, name: str) -> Criterion:
        """Returns the criterion under this name, without the place of its ratings."""
        fields = self.model_dump(exclude={"column", "judges", "map", "missing", "where", "reverse"}, exclude_none=True)
        return Criterion(name=name, **fields)


class About(Record):
    """Credit and terms."""

    license: str
    """An SPDX name such as CC-BY-4.0. With NC in it, the task is shown as non-commercial."""
    citation: str
    """Who made the data and the ratings."""
    labels: Origin
    """`human`; `designed` (a text written to deserve its score); or `inherited` (through translation)."""
    kind: str = ""
    """What is judged, in one word, such as translation or rag."""
    size: int | None = None
    """How many responses or pairs have labels."""
    note: str = ""
    """What a user of the data should know."""
    thin: bool = False
    """Whether the labels are too few or too noisy to rank judges. It then stays out of its set's `agreement`."""
    derived: str = ""
    """If people gave no score, one sentence that says whose score it is and how it is made. Results show it."""
    may_train: bool = True
    """False if the authors ask that no model be trained on the data."""
    judge_warnings: dict[str, str] = {}
    """By recorded judge, a fault of its verdicts. It is shown with each of that judge's results."""

    @property
    def non_commercial(self) -> bool:
        """Whether the licence forbids commercial use."""
        words = self.license.upper().replace("-", " ").split()
        return "NC" in words or "NONCOMMERCIAL" in "".join(words)

    @property
    def remarks(self) -> str:
        """All that a user of the data should know."""
        return f"{self.derived} {self.note}".strip()

    @property
    def terms(self) -> str:
        """The licence as it is shown to users."""
        return f"{self.license} (NON-COMMERCIAL)" if self.non_commercial else self.license


class Provenance(About):
    """The task that a study's examples came from."""

    task: str
    """The task's name."""
    version: int
    """The task's version."""


class TaskSpec(Record):
    """A polyjudge meta-evaluation task."""

    task: str = Field(pattern=r"^[A-Za-z0-9_-]+$")
    """Its name, such as judge_meta_gl_reviews."""
    task_class: Literal["!function polyjudge.for_lm_eval.Task"] = Field(alias="class")
    """Always `!function polyjudge.for_lm_eval.Task`."""
    tag: Names = ()
    """The sets that it joins, such as judge_meta_gl."""
    version: int = 1
    """Raise it with any change that moves scores."""
    language: Language
    """The language of the responses, in quotes."""
    source: Source
    tables: dict[str, Source] = {}
    """Further sources by name, for the steps `join` and `append`."""
    prepare: tuple[Step, ...] = ()
    """Steps that reshape the rows of `source`, in their order."""
    where: Where = {}
    """After those steps, keeps the rows that meet these conditions."""
    recorded: Source | None = None
    """Rows with the recorded verdicts of judges, in the same columns."""
    columns: Columns
    criteria: dict[str, CriterionSpec] = Field(min_length=1)
    missing: Marks = ()
    """Values that stand for no rating, such as 99 or -1. In a judge's column, they are failures."""
    parallel: bool | Language = False
    """Whether items with the same id in other languages are translations of these; or their original language."""
    probes: Names = ()
    """Makes it a bias task, which runs these probes and reports how far the verdicts move."""
    about: About

    _path: Path = PrivateAttr(default_factory=Path)
    _place: Callable[[Location], str] | None = PrivateAttr(default=None)
    _source_field: str = PrivateAttr(default="source")

    @model_validator(mode="before")
    @classmethod
    def _apply_about_keys(cls, data: Any) -> Any:
        """Moves a key such as `about.size` into `about`, which then can come from an included file."""
        if not isinstance(data, dict) or not isinstance(data.get("about", {}), dict):
            return data
        dotted = {key: value for key, value in data.items() if str(key).startswith("about.")}
        if not dotted:
            return data
        about = data.get("about", {}) | {key.removeprefix("about."): value for key, value in dotted.items()}
        return {key: value for key, value in data.items() if key not in dotted} | {"about": about}

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.probes and len(self.criteria) > 1:
            raise ValueError("a task with probes has one criterion; for several, use `polyjudge probe`")
        for name, criterion in self.criteria.items():
            if criterion.kind == "preference" and not self.columns.response_b:
                raise ValueError(f"the preference '{name}' needs a second response; add columns.response_b")
            if criterion.kind != "preference" and self.columns.response_b:
                raise ValueError(f"with columns.response_b the rows are pairs; give '{name}' kind: preference")
        return self

    def written_in(self, path: Path, place: Callable[[Location], str]) -> Self:
        """Notes the task's file, and a function that gives the line of each field in it."""
        self._path, self._place = path, place
        return self

    def at(self, field: str) -> Self:
        """Returns the task for the loader of another source, whose errors then point at that field."""
        copy = self.model_copy()
        copy._source_field = field
        return copy

    @property
    def path(self) -> Path:
        """The task's file. Relative paths start from its folder."""
        return self._path

    def error(self, field: str, message: str) -> PolyjudgeError:
        """Returns an error that points at the line of a field, such as `source.path`."""
        if field.partition(".")[0] == "source":
            field = self._source_field + field.removeprefix("source")
        place = self._place(tuple(field.split("."))) if self._place else self.task
        return PolyjudgeError(f"{place}: {field}: {message}")

    @property
    def provenance(self) -> Provenance:
        """What a study records about this task."""
        return Provenance(task=self.task, version=self.version, **self.about.model_dump())
