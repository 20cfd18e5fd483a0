"""Tells when two codes or names mean one language, by the Unicode CLDR."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from babel import Locale, localedata
from babel.core import get_global

# "eu", "pt-BR", "zh-Hans" or the pair "en-de": a code that needs no change.
_USUAL_CODE = re.compile(r"[a-z]{2}(-[A-Za-z0-9]+)*")
_CODE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*")
_SCRIPT_LENGTH = 4

# The CLDR counts these as Akan, but data sets such as FLORES keep them apart.
_OWN_CODES = {"twi": "tw", "fat": "fat"}
# English names that data sets use, and that the CLDR has replaced by others.
_OTHER_NAMES = {"bengali": "bn", "farsi": "fa", "oriya": "or", "panjabi": "pa", "sinhalese": "si", "slovene": "sl"}


@cache
def standard_code(written: str) -> str:
    """Returns the shortest code of a language: `EU`, `eus_Latn`, `Basque` and `euskara` all give `eu`.

    A region stays, and so does a script that is not the language's usual one. An unknown name is put in lower case.
    """
    text = _folded(written).rstrip(".")
    if not _CODE.fullmatch(text) or not is_known_code(text):
        name = _without_accents(text)
        text = _codes_by_english_name().get(name) or _codes_by_own_name().get(name) or text
        if not _CODE.fullmatch(text := text.lower()):
            return text
    language, *subtags = re.split("[-_]", text)
    if len(language) == 3:
        alias = _OWN_CODES.get(language) or get_global("language_aliases").get(language, language)
        language, *implied = str(alias).lower().split("_")  # Dari, `prs`, is `fa_AF`.
        subtags = list(dict.fromkeys([*subtags, *implied]))
    parent = get_global("language_aliases").get(language, language)
    usual_script = str(get_global("likely_subtags").get(parent, "")).lower().split("_")[1:2]
    kept = [subtag for subtag in subtags if subtag not in usual_script]
    return "-".join([language, *(tag.title() if len(tag) == _SCRIPT_LENGTH else tag.upper() for tag in kept)])


def one_code_for_each_language(written: Collection[str], known: Collection[str] = ()) -> dict[str, str]:
    """Returns the code to use for each of some spellings, so that one language has one code.

    Args:
        written: The spellings in a source.
        known: The codes that other sources use. They are kept.
    """
    spellings = defaultdict(list)
    for spelling in written:
        spellings[standard_code(spelling)].append(spelling)
    known_by_standard = {standard_code(code): code for code in sorted(known)}
    codes: dict[str, str] = {}
    for standard, own in spellings.items():
        is_usual = len(own) == 1 and _USUAL_CODE.fullmatch(own[0])
        codes |= dict.fromkeys(own, known_by_standard.get(standard, own[0] if is_usual else standard))
    return codes


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _without_accents(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", _folded(name)))


def is_known_code(code: str) -> bool:
    """Returns whether a code in lower case starts with that of a language in the CLDR."""
    language = re.split("[-_]", code)[0]
    return language in get_global("likely_subtags") or language in get_global("language_aliases")


@cache
def _codes_by_english_name() -> dict[str, str]:
    return {_without_accents(name): code for code, name in Locale("en").languages.items()} | _OTHER_NAMES


@cache
def _codes_by_own_name() -> dict[str, str]:
    """Returns each language's code by the name that it has for itself. This reads a file for each language."""
    codes = [code for code in localedata.locale_identifiers() if len(code) == 2]
    return {_without_accents(Locale(code).languages.get(code, code)): code for code in codes}
