"""The card of an alignment: the result, what was tried, and what to beware of."""

import math
import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from polyjudge._analysis.baselines import TEXT
from polyjudge._analysis.gain import on_shared_items
from polyjudge._analysis.numbers import short_count, short_estimate, short_number
from polyjudge._analysis.scorecard.cards import scorecards
from polyjudge._analysis.scorecard.reading import is_mostly_unread, items_read
from polyjudge._analysis.scorecard.text import scorecard_text, text_table, wrapped
from polyjudge._analysis.slices import RatingSlice
from polyjudge._judging.calibrated import ALIGNED
from polyjudge._judging.plan import ITEM_KEY
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.errors import abbreviated
from polyjudge._records.plain_text import plain
from polyjudge._sources.members import members_of

from .changes import EXAMPLES, RUBRIC
from .folder import PRESET, TESTED
from .labels import TEST_SHARE
from .result import Alignment, on_new_systems
from .rubric import rubric_text
from .trial import KEPT

_SMALL_GAIN = 0.1
_NOTABLE_LOSS = 0.05
# A gain of this many standard errors is found in four runs of five.
_ERRORS_TO_FIND = 2.8


class Block(NamedTuple):
    """One part of the card."""

    kind: Literal["heading", "text", "verbatim"]
    text: str


def summary(alignment: Alignment, folder: Path) -> list[Block]:
    """Returns the card without its scorecards."""
    blocks = [Block("heading", "Result"), Block("text", _outcome(alignment))]
    blocks.append(Block("verbatim", _figures(alignment)))
    blocks += [Block("text", note) for note in (_legend(alignment), *_warnings(alignment), *alignment.trial.notes)]
    blocks += [Block("heading", "What was tried"), *_attempts(alignment), *_rubrics(alignment)]
    return [*blocks, Block("heading", "Use"), Block("verbatim", _usage(alignment, folder))]


def console_text(blocks: list[Block]) -> str:
    """Returns some blocks as plain text."""
    forms = {"heading": "== {} ==".format, "text": wrapped, "verbatim": str}
    return "\n\n".join(forms[block.kind](block.text) for block in blocks)  # type: ignore[operator]


def markdown(alignment: Alignment, blocks: list[Block]) -> str:
    """Returns the whole card: the blocks of its summary, and the scorecards."""
    blocks = list(blocks)
    for title, rater in (("before", alignment.before), ("after", ALIGNED)):
        if cards := scorecards(members_of(alignment.study_of(rater))):
            kept = "" if rater == alignment.before or alignment.is_kept else " (not kept)"
            blocks += [Block("heading", f"Scorecard {title}{kept}"), Block("verbatim", scorecard_text({"": cards}))]
    paragraphs = ["# Aligning a judge"]
    for kind, text in blocks:
        if kind == "verbatim":
            paragraphs.append(textwrap.indent(plain(text), "    "))
        else:
            escaped = re.sub(r"[<*\\]|\](?=\()", r"\\\g<0>", plain(text))  # A note may quote a name or a server.
            paragraphs.append(f"## {escaped}" if kind == "heading" else wrapped(escaped))
    return "\n\n".join(paragraphs) + "\n"


def _outcome(alignment: Alignment) -> str:
    trial = alignment.trial
    items = len({rating.item_key for rating in trial.before})
    where = f"{items:,} items from {len({example.document for example in trial.tested.examples}):,} documents"
    where += ", each predicted by a fit on other documents" if trial.is_by_folds else " that had no part in any choice"
    change = ""
    if not math.isnan(alignment.gain.value):
        before, after = map(short_number, on_shared_items(alignment.study, ALIGNED, alignment.before))
        change = f"On {where}, agreement goes from {before} to {after}"
    gain = short_estimate(alignment.gain, signed=True)
    if alignment.is_kept:
        return f"The aligned judge is better. {change}: a gain of {gain}."
    if not trial.candidate and any(is_mostly_unread(part, alignment.before) for part in alignment.slices):
        causes = Counter(rating.failure for rating in trial.before if rating.failure)
        counts = abbreviated(f"{count:,} {cause}" for cause, count in causes.most_common())
        reason = f"Most replies of the judge hold no verdict ({counts}), and no change mended that."
    elif not trial.candidate:
        reason = "No change that was tried was clearly better."
    elif math.isnan(alignment.gain.value):
        reason = "The changed judge gave too few verdicts on the test part."
    else:
        reason = f"{change}, and the interval of that change, {gain}, is not above zero."
    return f"No gain is shown, so the preset holds the judge as it was. {reason} {_labels_needed(alignment)}".strip()


def _labels_needed(alignment: Alignment) -> str:
    """Returns about how many labels would show the gain that was seen, or else a small one."""
    trial, gain = alignment.trial, alignment.gain
    # With few documents, an interval is wider than its standard error suggests.
    error = (gain.value - gain.low) / 1.96 if gain.stderr > 0 else alignment.mean(alignment.before).stderr
    size = max(gain.value, _SMALL_GAIN) if gain.value > 0 else _SMALL_GAIN
    tested, labelled = (len(study.labels.groupby(ITEM_KEY)) for study in (trial.tested, trial.study))
    if gain.high < size or not _ERRORS_TO_FIND * error > size:
        return ""
    needed = tested * (_ERRORS_TO_FIND * error / size) ** 2 / (1 if trial.is_by_folds else TEST_SHARE)
    if needed <= labelled:
        return f"A larger --budget would test more of your labels, which can show a gain of {short_number(size)}."
    return f"To show a gain of {short_number(size)} would take about {float(f'{needed:.2g}'):,.0f} labelled items."


def _figures(alignment: Alignment) -> str:
    raters = {"before": alignment.before, "after": ALIGNED, "text\nalone": TEXT}
    raters |= {"after, new\nsystems": on_new_systems(ALIGNED), "text, new\nsystems": on_new_systems(TEXT)}
    raters = {
        heading: rater for heading, rater in raters.items() if any(rater in part.judges for part in alignment.slices)
    }
    rows = []
    for rating_slice in alignment.slices:
        cells = [short_number(alignment.value(rating_slice, rater)) for rater in raters.values()]
        counts = [items_read(rating_slice, rater) for rater in (alignment.before, ALIGNED) if rater in raters.values()]
        reads = dict.fromkeys(short_count(read, asked) for read, asked in counts)
        rows.append([_name(rating_slice), *cells, ", ".join(reads)])
    if len(rows) > 1:
        rows.append(["mean", *(short_number(alignment.mean(rater).value) for rater in raters.values()), ""])
    return text_table(["criterion", *raters, "read"], rows)


def _name(rating_slice: RatingSlice) -> str:
    name, language = rating_slice.criterion.name, rating_slice.language
    return name if language == UNKNOWN_LANGUAGE else f"{name} ({language})"


def _legend(alignment: Alignment) -> str:
    statistics = sorted({"Pearson" if part.criterion.graded else "kappa" for part in alignment.slices})
    origin = alignment.slices[0].origin
    labels = "human labels" if origin == "human" else f"{origin} labels, not people's"
    legend = f"The figures are {' or '.join(statistics)} with {labels}. Brackets hold 95% intervals."
    if any(TEXT in part.judges for part in alignment.slices):
        legend += " Text alone is a formula on the response's characters, with no judge."
    if any(on_new_systems(TEXT) in part.judges for part in alignment.slices):
        legend += " For new systems, a fit has seen no system of the same family."
    if split := sum(int(part.labels["label"].isna().sum()) for part in alignment.slices):
        legend += f" {split:,} labels are left out, since people split evenly."
    judges = [rater for rater in (alignment.before, ALIGNED) if alignment.trial.candidate]
    if any(is_mostly_unread(part, alignment.before) for part in alignment.slices):
        legend += " Where the judge before gave a verdict on under half of the items, its agreement counts as zero."
    elif any(len(set(items_read(part, rater))) > 1 for part in alignment.slices for rater in judges):
        legend += " The table has each judge on the items that it read, and the gain is on those that both read."
    return legend


def _warnings(alignment: Alignment) -> Iterator[str]:
    trial, over_text = alignment.trial, alignment.gain_over_text
    lead = short_estimate(over_text, signed=True)
    if over_text.low > 0:
        yield f"The judge adds to the text alone: its lead over the best fit without a judge is {lead}."
    elif not math.isnan(over_text.value):
        yield (
            "On these items, the judge adds nothing to the text alone that could not be chance: its lead over the "
            f"best fit without a judge is {lead}."
        )
    if not alignment.is_kept or not trial.candidate:
        return
    fits = trial.candidate.calibration.fits if trial.candidate.calibration else ()
    if any(fit.length_weight or fit.ngrams for fit in fits):
        yield (
            "Warning: the map reads the response's text, so it rewards a style and a length. Never tune or select a "
            "system against it: a system can gain that reward without getting better. --no-text leaves the text out."
        )
    worse = [
        _name(part)
        for part in alignment.slices
        if alignment.value(part, ALIGNED) < alignment.value(part, alignment.before) - _NOTABLE_LOSS
    ]
    if worse:
        yield f"Warning: the judge got worse on {abbreviated(worse)}. To align that alone, give --criterion."
    before, new_systems = alignment.mean(alignment.before), alignment.mean(on_new_systems(ALIGNED))
    if new_systems.value <= before.value:
        yield "Warning: on new systems, the aligned judge does no better than the judge did before."
    if any(attempt.outcome == KEPT and attempt.step in (EXAMPLES, RUBRIC) for attempt in trial.attempts):
        yield "The examples and rubrics come from the systems that were tested. Their gain on others is not measured."
    elif fits and math.isnan(new_systems.value):
        yield "There is no figure for new systems: that needs a column `system`, with several model families."
    if (most := max((len(fit.terms) for fit in fits), default=0)) > 1:
        yield f"The map reads the verdicts on up to {most} criteria, so a score on one of them takes that many calls."


def _attempts(alignment: Alignment) -> Iterator[Block]:
    trial = alignment.trial
    rows = []
    for attempt in trial.attempts:
        outcome = "not confirmed" if attempt.outcome == KEPT and not alignment.is_kept else attempt.outcome
        gain = short_estimate(attempt.gain, signed=True) if attempt.gain else "-"
        rows.append([attempt.step, attempt.change or "-", gain, outcome])
    if trial.is_by_folds:
        yield Block("verbatim", text_table(["step", "inputs", "outcome"], [[*row[:2], row[3]] for row in rows]))
        return
    yield Block("verbatim", text_table(["step", "change", "gain", "outcome"], rows, folded=(1, 3)))
    yield Block(
        "text", "Each gain here is over the best judge so far, on items that guided the choice. Do not report it."
    )


def _rubrics(alignment: Alignment) -> Iterator[Block]:
    trial = alignment.trial
    for attempt in trial.attempts:
        if attempt.step == RUBRIC and attempt.outcome == KEPT and trial.candidate:
            yield Block("heading", "A revised rubric" if alignment.is_kept else "A revised rubric (not kept)")
            old, new = (_wording(judge, alignment, attempt.change) for judge in (trial.original, trial.candidate))
            yield Block(
                "verbatim", f"{attempt.change}, before:\n{old}\n\n{attempt.change}, after (model-written):\n{new}"
            )


def _wording(judge: ResolvedJudge, alignment: Alignment, criterion: str) -> str:
    lines = rubric_text(judge.asked(alignment.trial.study.criteria[criterion])).split("\n")
    return "\n".join(textwrap.fill(line, 76, initial_indent="  ", subsequent_indent="  ") for line in lines)


def _usage(alignment: Alignment, folder: Path) -> str:
    preset, first = (folder / PRESET).as_posix(), alignment.slices[0]
    language = "" if first.language == UNKNOWN_LANGUAGE else f', language="{first.language}"'
    trial = alignment.trial
    lines = []
    if trial.original.settings.models or alignment.is_kept:
        model = "" if trial.original.settings.models else ', model="MODEL"'
        verdicts = [] if trial.original.settings.models else ["--judge", trial.name]
        lines.append(f'judge(criterion="{first.criterion.name}"{language}, preset="{preset}"{model})')
        lines.append(shlex.join(["polyjudge", "rate", "SOURCE", *verdicts, "--preset", preset, "-o", "DIR"]))
    return "\n".join([*lines, shlex.join(["polyjudge", "report", (folder / TESTED).as_posix()])])
