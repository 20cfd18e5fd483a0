"""Checks a language pack."""

from collections.abc import Iterator

from polyjudge._catalog.judges import packs, resolve_judge
from polyjudge._data.yaml_file import YamlFile
from polyjudge._judging.lexicon import Lexicon
from polyjudge._judging.parse import Parser
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.verdicts import reader_for
from polyjudge._records.criterion import Scale
from polyjudge._records.errors import PolyjudgeError, abbreviated, suggest
from polyjudge._records.judge import Judge
from polyjudge._records.language_pack import LanguagePack

from .check_result import CheckResult, sample_prompt

# A phrase of up to this many characters, such as a marker, may rightly equal the English one.
_SHORT_PHRASE = 20


def check_pack(file: YamlFile) -> CheckResult:
    """Validates a language pack, and returns a prompt in its language with any warnings."""
    pack = file.to(LanguagePack)
    english = packs()["en"]
    parser = Parser(Lexicon([pack.reading]))
    _check_rubrics(pack, english, file)
    _check_replies_can_be_read(pack, parser, file)

    details = f"written by a {pack.written_by}, with {len(pack.criteria)} rubrics"
    summary = f"a language pack for '{pack.language}', {details}"
    first_criterion = next(iter(pack.criteria), None)
    prompt = sample_prompt(_judge_that_uses(pack, parser), first_criterion)
    return CheckResult(summary=[summary], prompt=prompt, warnings=list(_warnings(pack, english)))


def _check_rubrics(pack: LanguagePack, english: LanguagePack, file: YamlFile) -> None:
    """Raises an error unless each rubric translates an English one, with the same levels."""
    for name, rubric in pack.criteria.items():
        place = f"{file.place(('criteria', name))}: criteria.{name}"
        if name not in english.criteria:
            suggestion = suggest(name, english.criteria)
            raise PolyjudgeError(f"{place}: no such built-in criterion. {suggestion}")
        levels = english.criteria[name].levels
        if not rubric.description or rubric.levels.keys() != levels.keys():
            raise PolyjudgeError(f"{place}: needs a description and the levels {list(levels)}.")


def _check_replies_can_be_read(pack: LanguagePack, parser: Parser, file: YamlFile) -> None:
    """Raises an error if the pack's phrases ask for a reply that its word lists cannot read."""
    phrases = pack.phrases
    score = Scale(kind="ordinal", low=1, high=5)
    pair = Scale(kind="preference")
    yes_or_no = Scale(kind="binary")
    replies = [
        ("markers", f"{phrases.marker} 4", score, 4),
        ("labels", f"{phrases.score_label} 4", score, 4),
        ("labels", f"{phrases.verdict_label} B", pair, -1),
        ("yes", f"{phrases.marker} {phrases.yes}", yes_or_no, 1),
        ("no", f"{phrases.marker} {phrases.no}", yes_or_no, 0),
        ("tie", f"{phrases.marker} {phrases.tie}", pair, 0),
    ]
    for word_list, reply, scale, expected_value in replies:
        reader = reader_for(parser.lexicon, scale.kind, scale.low, scale.high)
        # With text around it, a verdict is found only through its marker or label.
        verdict = parser.read(f"Before.\n{reply}\nAfter.", reader)
        if verdict.value != expected_value:
            place = f"{file.place(('reading', word_list))}: reading.{word_list}"
            raise PolyjudgeError(
                f"{place}: the reply '{reply}', which the phrases ask for, cannot be read. Add its word to this list."
            )


def _warnings(pack: LanguagePack, english: LanguagePack) -> Iterator[str]:
    """Yields warnings of missing rubrics and of phrases that were not translated."""
    missing_rubrics = sorted(english.criteria.keys() - pack.criteria.keys())
    if missing_rubrics:
        yield f"no rubric for {abbreviated(missing_rubrics)}; rubric_language={pack.language} cannot judge those."
    if missing_phrases := [name for name, text in pack.phrases if text is None]:
        yield f"no phrase for {abbreviated(missing_phrases)}; the pack cannot serve items that need one."
    untranslated = []
    for name, text in pack.phrases:
        if text is None:  # An optional phrase that the pack leaves out.
            continue
        if len(text) > _SHORT_PHRASE and text == getattr(english.phrases, name):
            untranslated.append(name)
    if untranslated and pack.language != "en":
        yield f"still in English: {abbreviated(untranslated)}."


def _judge_that_uses(pack: LanguagePack, parser: Parser) -> ResolvedJudge:
    """Returns the default judge in the pack's language, though the pack may not be installed."""
    default = resolve_judge(Judge())
    settings = Judge(
        instructions_language=pack.language,
        rubric_language=pack.language if pack.criteria else None,
    )
    all_packs = {**default.packs, pack.language: pack}
    return ResolvedJudge(settings, default.template, all_packs, default.built_in, parser)
