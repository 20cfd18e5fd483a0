"""Writes a task or training set in another language, with its ids and labels carried over."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.tasks.writer import check_unedited, checked_task_name, write_task
from polyjudge._judging.plan import ITEM_KEY, Item, labelled_items
from polyjudge._judging.written_text import CHATTER
from polyjudge._models.concurrency import run_sync
from polyjudge._models.writer import open_writer
from polyjudge._records.base import checked_language
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError, abbreviated
from polyjudge._records.example import Example
from polyjudge._records.judge import Judge
from polyjudge._records.study import Study
from polyjudge._records.task_spec import About
from polyjudge._runs.criteria import choose_criteria
from polyjudge._runs.writing import INCOMPLETE_NOTE, incomplete_writing

from .back_translation import check_by_back_translation
from .review import REVIEW_FILE, Review
from .source_language import only_language
from .study_texts import ALL_ITEMS, TextKey, list_texts, rewrite_texts
from .translation_checks import CheckedText, check_translations
from .translator import Translations, translate_texts

log = logging.getLogger("polyjudge")


def translate(
    study: Study,
    target_language: str,
    model: str,
    output: Path,
    connection: Connection,
    *,
    everything: bool,
    back_translate: bool,
    criteria: Sequence[str] = (),
    name: str | None = None,
    limit: int | None = None,
    generation: Mapping[str, Any] = {},
) -> tuple[Review, RunIncompleteError | None]:
    """Translates the labelled items of a study, and writes them as a task.

    An item is left out if one of its texts has no usable translation. Other suspect texts stay in.

    Args:
        study: One task or training set, in one language.
        target_language: The language to translate into.
        model: The Inspect name of the model that translates.
        output: The folder for the task, the sheet of suspects and the model's replies.
        connection: How calls reach the model.
        everything: Whether to translate references, rubrics and feedback too.
        back_translate: Whether to check each text by translating it back.
        criteria: The criteria whose labels to carry over. Default: all.
        name: The new task's name. Default: the source's, with the new language in it.
        limit: Translate only this many responses or pairs, as a fair sample.
        generation: The model's settings, such as `max_tokens`.

    Returns:
        The results of checking every text, and the error to end with if the run is incomplete.
    """
    source_language = only_language(study)
    study = _labelled_part(study, criteria, limit)
    if everything:
        study = _with_rubrics_spelt_out(study)
    if checked_language(target_language) == source_language:
        raise PolyjudgeError(
            f"The source is already in '{target_language}'. Name another language with --to.",
        )
    name = checked_task_name(name or _default_name(study, source_language, target_language, output))
    check_unedited(output)
    originals = list_texts(study, everything=everything)

    async def translate_and_check() -> tuple[Translations, Review, RunIncompleteError | None]:
        async with open_writer(model, output, connection, generation) as writer:
            translations = await translate_texts(originals.values(), target_language, writer)
            texts = _check(originals, translations, target_language)
            results = list(translations.results.values())
            if back_translate:
                texts, back_results = await check_by_back_translation(
                    texts, source_language, writer, translations.uncleaned
                )
                results = back_results or results  # there are none if nothing was translated
            review = Review(texts)
            review.save(output)
            return translations, review, incomplete_writing(writer, output, results)

    translations, review, incomplete = run_sync(translate_and_check())
    kept = _without_failed_items(study, originals, translations.failures, model, output, incomplete)
    translated_study = rewrite_texts(
        kept,
        lambda _, text: translations.translated[text],
        target_language,
        everything=everything,
    )
    note = _origin_note(source_language, model, everything=everything)
    if left_out := len(study.examples) - len(kept.examples):
        note += f" {left_out} of {len(study.examples)} items have no translation and are left out."
    if incomplete:
        note = f"{INCOMPLETE_NOTE} {note}"
    write_task(translated_study, output, name, _about(kept, note), parallel=source_language)
    return review, incomplete


def _labelled_part(study: Study, criterion_names: Sequence[str], limit: int | None) -> Study:
    """Returns the responses that have a label on the chosen criteria, with those labels."""
    study, chosen = choose_criteria(study, list(criterion_names), resolve_judge(Judge()), saved={})
    study = study.on_criteria([criterion.name for criterion in chosen])
    items = labelled_items(study)[:limit]
    if not items or any(item.system not in item.example.responses for item in items):
        raise PolyjudgeError(
            "There is nothing to translate: the source needs responses and labels (see --human).",
        )
    mixes_pairs_and_scores = len({criterion.pairwise for criterion in study.criteria.values()}) > 1
    if len(study.provenance) > 1 or mixes_pairs_and_scores:
        raise PolyjudgeError("The source holds several tasks. Translate one at a time.")

    item_keys = {item.key for item in items}
    labels = study.labels
    labels = labels[[key in item_keys for key in labels[ITEM_KEY].itertuples(index=False)]]
    labelled = set(labels["criterion"])
    criteria = {name: criterion for name, criterion in study.criteria.items() if name in labelled}
    examples = _with_responses_of(items, study.examples)
    return replace(study, examples=examples, criteria=criteria, ratings=labels)


def _with_responses_of(items: Sequence[Item], examples: Sequence[Example]) -> tuple[Example, ...]:
    """Returns the examples that the items belong to, each with only those items' responses."""
    systems_by_example: dict[tuple[str, str], set[str]] = defaultdict(set)
    for item in items:
        systems_by_example[item.example.key] |= {item.system, item.opponent}
    kept = []
    for example in examples:
        systems = systems_by_example[example.key]
        responses = {name: text for name, text in example.responses.items() if name in systems}
        if responses:
            kept.append(example.model_copy(update={"responses": responses}))
    return tuple(kept)


def _with_rubrics_spelt_out(study: Study) -> Study:
    """Returns the study with the words of built-in rubrics in its criteria, ready to translate."""
    default_judge = resolve_judge(Judge())
    criteria = {name: default_judge.asked(criterion) for name, criterion in study.criteria.items()}
    return replace(study, criteria=criteria)


def _default_name(study: Study, source_language: str, target_language: str, output: Path) -> str:
    """Returns the new task's name: `judge_meta_en_recon` gives `judge_meta_eu_recon_inherited`."""
    if study.provenance:
        source_name = study.provenance[0].task
    else:
        source_name = f"judge_meta_{source_language}_{output.resolve().name}"
    name = source_name.replace(f"_{source_language}", f"_{target_language}", 1)
    return re.sub(r"[^A-Za-z0-9_-]", "_", name) + "_inherited"


def _check(
    originals: Mapping[TextKey, str],
    translations: Translations,
    language: str,
) -> list[CheckedText]:
    """Checks the translations. A text that has none gets the problem `left_out`, and the cause."""
    by_key = {key: translations.translated.get(text, "") for key, text in originals.items()}
    texts = []
    for text in check_translations(originals, by_key, language):
        if cause := translations.failures.get(text.original):
            text = replace(text, problems=("left_out", str(cause)))
        elif _is_doubtful(text.original, translations) and CHATTER not in text.problems:
            text = replace(text, problems=(*text.problems, CHATTER))
        texts.append(text)
    return texts


def _is_doubtful(original: str, translations: Translations) -> bool:
    result = translations.results.get(original)
    return result is not None and result.is_doubtful


def _without_failed_items(
    study: Study,
    originals: Mapping[TextKey, str],
    failures: Mapping[str, str],
    model: str,
    output: Path,
    incomplete: RunIncompleteError | None,
) -> Study:
    """Returns the study without the items that have an untranslated text, and warns of them.

    If nothing is left, it raises `incomplete`, or else an error that blames the model.
    """
    failed_items = {key.item for key, text in originals.items() if text in failures}
    kept = study.only({example.key for example in study.examples if example.id not in failed_items})
    if ALL_ITEMS in failed_items or not kept.examples:
        if incomplete:
            raise RunIncompleteError(f"No task was written. {incomplete}")
        subject = "the rubric" if kept.examples else "any item"
        causes = abbreviated(sorted(set(failures.values())))
        raise PolyjudgeError(
            f"{model} gave no usable translation of {subject} "
            f"({causes}; see {output / REVIEW_FILE}). Use a stronger model.",
        )
    if failed_items:
        log.warning(
            "Left out %d items with a text that failed: %s. The mean label moves from %.2f to %.2f.",
            len(failed_items),
            abbreviated(sorted(failed_items)),
            study.labels["value"].mean(),
            kept.labels["value"].mean(),
        )
    return kept


def _origin_note(source_language: str, model: str, *, everything: bool) -> str:
    scope = "Everything" if everything else "Input and response"
    return f"{scope} machine-translated from '{source_language}' by {model}. Nobody rated the translations."


def _about(study: Study, note: str) -> About:
    """Returns the new task's credit and terms, which it inherits from its one source task."""
    source = study.provenance[0] if study.provenance else None
    return About(
        license=source.license if source else "unknown",
        citation=source.citation if source else "unknown",
        labels="inherited",
        thin=source.thin if source else False,
        derived=source.derived if source else "",
        may_train=source.may_train if source else True,
        note=note,
    )
