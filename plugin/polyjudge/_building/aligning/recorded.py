"""Aligns a judge from its recorded verdicts, with a map alone. No model is called."""

from collections.abc import Sequence
from dataclasses import replace

from polyjudge._analysis.calibration import CannotFitError
from polyjudge._analysis.slices import rating_slices
from polyjudge._analysis.text_map import MOST_ITEMS, TextMap
from polyjudge._judging.calibrated import PANEL
from polyjudge._judging.jury import JURY
from polyjudge._judging.plan import labelled_items
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError, abbreviated, suggest
from polyjudge._records.reply import ModelIdentity
from polyjudge._records.signature import Signature
from polyjudge._records.study import Study, iter_ratings
from polyjudge._workflows.scorecard import named_judges

from .changes import MAP
from .labels import FOR_A_MAP, as_given, only_slices, study_of, usable_labels
from .maps import calibration_of, held_out_of_all, inputs_in_words
from .trial import KEPT, Attempt, Trial


def recorded_judge(study: Study, names: Sequence[str]) -> str:
    """Returns the judge that the user named, in the study's spelling, or else the study's only judge."""
    judges = list(study.verdicts["rater"].unique())
    if not judges:
        raise PolyjudgeError("Name a model with --model, or a column of recorded verdicts with --judge.")
    chosen = named_judges(study, names) if names else judges
    if names and not chosen:
        raise PolyjudgeError(f"The source has no verdicts of '{names[0]}'. {suggest(names[0], judges)}")
    if len(chosen) > 1:
        raise PolyjudgeError(
            f"align improves one judge, and here are {len(chosen)}: {abbreviated(chosen)}. Choose one with --judge, "
            "or name a model with --model. `polyjudge calibrate` combines several."
        )
    return chosen[0]


def align_recorded(source: Study, name: str, judge: ResolvedJudge, *, text: bool) -> Trial:
    """Fits a map to all the labels, and measures that way of fitting on held-out folds of documents.

    Args:
        source: The labels and verdicts.
        name: The judge's name in them.
        judge: Its settings, as far as they are known.
        text: Whether the map may read the response's length and n-grams.
    """
    source = _with_judged_labels(source, name)
    learned = source.verdicts[source.verdicts["learned"]]
    learned_keys = set(zip(learned["example"], learned["language"], strict=True))
    study, notes = _at_most_enough(usable_labels(source, FOR_A_MAP, lambda example: example.key in learned_keys))

    maps, problems = {}, []
    for rating_slice in rating_slices(study):
        try:
            maps[rating_slice.language, rating_slice.criterion.name] = TextMap(rating_slice, study, name, text=text)
        except CannotFitError as reason:
            problems.append(f"No map for {rating_slice.criterion.name} ({rating_slice.language}): {reason}.")
    if not maps:
        raise PolyjudgeError(f"{' '.join(problems)} With --model, the other steps can be tried.")
    held_out = held_out_of_all(maps.values())
    fits = [text_map.fit() for text_map in maps.values()]
    study_of_maps = only_slices(study, maps.keys())
    return Trial(
        study=study_of_maps,
        tested=study_of_maps,
        original=judge,
        name=name,
        before=list(iter_ratings(study_of_maps.verdicts)),
        candidate=replace(judge, calibration=calibration_of(fits, study, as_given(study, source))),
        after=held_out.new_documents,
        new_systems=held_out.new_systems,
        noise=held_out.noise,
        is_by_folds=True,
        attempts=[Attempt(MAP, inputs_in_words(fits), KEPT)],
        notes=[*problems, *notes, *_notes_on_judge(study, name, judge)],
    )


def _with_judged_labels(study: Study, name: str) -> Study:
    """Returns one judge's verdicts, and the labels of the items that it was asked about."""
    verdicts = study.verdicts[study.verdicts["rater"] == name]
    if any(Signature.parse(signature).model in (JURY, PANEL) for signature in verdicts["signature"].unique()):
        raise PolyjudgeError(f"'{name}' is made from other judges' verdicts. Choose one of those with --judge.")
    labels = study.labels
    if not labels.empty:
        columns = ["example", "language", "criterion"]
        labels = labels.merge(verdicts[columns].drop_duplicates())
        if labels.empty:
            raise PolyjudgeError(f"No item has both a label and a verdict of '{name}'. Their ids must match.")
    return replace(study, ratings=labels).with_ratings(iter_ratings(verdicts))


def _at_most_enough(study: Study) -> tuple[Study, list[str]]:
    """Returns a fair sample of the items if a language has too many for a fit, and a note that says so."""
    kept, counts = [], dict.fromkeys((example.language for example in study.examples), 0)
    items = labelled_items(study)
    for item in items:
        counts[item.example.language] += 1
        if counts[item.example.language] <= MOST_ITEMS:
            kept.append(item)
    if len(kept) == len(items):
        return study, []
    sample = study_of(study, kept)
    keys = {item.key for item in kept}
    sample = sample.with_ratings(rating for rating in iter_ratings(study.verdicts) if rating.item_key in keys)
    return sample, [f"The map uses a fair sample of {len(kept):,} of the {len(items):,} items."]


def _notes_on_judge(study: Study, name: str, judge: ResolvedJudge) -> list[str]:
    """Returns what to know before the map is used with a model."""
    signatures = study.verdicts[["language", "criterion", "signature"]].drop_duplicates()
    if not signatures["signature"].any():
        warning = study.judge_warnings.get(name)
        return [
            *([f"{name}: {warning}."] if warning else []),
            "These verdicts were recorded outside polyjudge, and the figures hold for verdicts that are made in the "
            "same way. A scorer asks a model with polyjudge's own prompt, so its agreement may differ.",
        ]
    for language, criterion, signature in signatures.values:
        served = judge.for_model(ModelIdentity(Signature.parse(signature).model)).for_language(language)
        if served.signature(study.criteria[criterion]) != signature:
            return [
                f"The map fits the judge {signature}, whose settings the source does not hold. Add them to the preset, "
                "or give them to this command with --preset or --set. Any other judge is refused."
            ]
    return []
