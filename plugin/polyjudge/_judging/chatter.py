"""What a model writes around a text that it was asked for: a preface, a closing note, a code fence.

Only what is unmistakable is removed. A translation is compared with its original, which may itself begin
"Here is" or be a block of code. The words below cover the languages of the built-in packs.
"""

import re

# How a model announces a text: "Sure", "Here is", "Hona hemen".
_OPENER = r"""(?:
    (?:sure|certainly|of[ ]course|okay|here(?:[ ]is|[ ]it[ ]is|['’]s|[ ]you[ ]go)|below[ ]is|the[ ]following[ ]is
    | claro|por[ ]supuesto|aqu[ií][ ](?:est[aá]|tienes?|tens|tes|va)|a[ ]continuación|velaquí
    | hona[ ]hemen|hemen[ ](?:duzu|dago)|hau[ ]da|noski|jakina|voici|voilà|bien[ ]sûr|hier[ ]ist|gerne)\b
    | 以下|好的|这是|こちら|إليك|فيما[ ]يلي|यहाँ|यह[ ]रहा|এখানে
)"""
# A word for a translation, a response, a question or a summary. "Here is the answer" may be meant in earnest.
_TRANSLATION = r"(?:translat|traduc|traduï|traduit|itzulpen|übersetz|翻译|译文|翻訳|ترجمة|अनुवाद|অনুবাদ)"
_NAME_OF = {
    "response": r"(?:response|reply|an[ ]answer|respuesta|resposta|erantzun|réponse|antwort|回答|إجابة|उत्तर|উত্তর)",
    "question": r"(?:question|pregunta|galdera|frage|问题|質問|سؤال|प्रश्न|প্রশ্ন)",
    "summary": r"(?:summary|sentences?|resum|laburpen|résumé|zusammenfassung|摘要|要約)",
    "rubric": r"(?:rubri|rúbrica|errubrika|grille|bewertungsraster)",
}
# Up to three words that end in "!", as in "Sure thing!", and any Markdown before the preface itself.
_GREETING = rf"(?:¡?{_OPENER}(?:[ ]\w+){{0,2}}[!.！。]\s+)?[*#_ ¡]{{0,6}}"
# A colon, with the Markdown that may close after it.
_COLON = r"[:：][*_]{0,2}\s*"
# A full stop at the end of a line, or a colon.
_END_OF_PREFACE = rf"(?:{_COLON}|[.。][*_]{{0,2}}[ ]*\n\s*)"
_FLAGS = re.VERBOSE | re.IGNORECASE

_TRANSLATION_PREFACE = re.compile(
    rf"""{_GREETING}(?:
        {_OPENER}[^\n:：]{{0,60}}?{_TRANSLATION}[^\n:：]{{0,100}}?{_END_OF_PREFACE}  # Here is the translation:
      | (?:\w+[ ]){{0,3}}\w{{0,8}}{_TRANSLATION}[^\n:：.]{{0,50}}{_COLON}            # Basque translation:
      | (?:sure,[ ])?here(?:[ ]it[ ]is|(?:[ ]is|['’]s)[ ]the[ ]text)[ ]in[ ]\w+{_COLON}  # Here it is in Basque:
    )""",
    _FLAGS,
)
_PREFACE_OF = {
    kind: re.compile(
        rf"""{_GREETING}(?:
            # Here is a response that deserves a 4:
            {_OPENER}[^\n:：.!?]{{0,40}}?{name}[^\n:：.!?]{{0,200}}?{_END_OF_PREFACE}
            # Response:   or   **Response (4 of 5):**
          | {name}a?[ ]?(?:\([^\n()]{{0,40}}\))?[*_]{{0,2}}{_COLON}
        )""",
        _FLAGS,
    )
    for kind, name in _NAME_OF.items()
}

# The last paragraph, with any rule such as "---" above it. The group is its text.
_LAST_PARAGRAPH = re.compile(r"\n(?:[ ]*\n|[-*_]{3,9}\n){1,4}((?:[^\n]++\n?){1,6}+)\Z")
# The word that opens a note, with its brackets or Markdown: "Note:", "(Translator's note:", "**Oharra:**".
_NOTE_LABEL = (
    r"[(\[*_ ]{0,4}(?:translat\w+(?:['’]s)?[ ])?(?:notes?|notas?|oharrak?|remarque|hinweis|注意?)[*_ ]{0,3}[:：]"
)
# A note on the work of translating: "Note: I kept the marks", "This translation keeps the tone".
_NOTE_ON_TRANSLATING = re.compile(
    rf"""(?={_NOTE_LABEL}).{{0,300}}?(?:{_TRANSLATION}|\b(?:kept|preserved|unchanged|marks|placeholders)\b)
       | [(*_ ]{{0,3}}(?:this|the|i(?:[ ]have|['’]ve)?)[ ]translat""",
    _FLAGS | re.DOTALL,
)
# An offer of more help: "Let me know if you need anything else".
_OFFER = re.compile(
    r"(?:please[ ])?let[ ]me[ ]know|i[ ]hope[ ](?:this|that)|feel[ ]free[ ]to|would[ ]you[ ]like|espero[ ]que",
    _FLAGS,
)
# A paragraph about the written text itself: "Note: this response omits the date", "This response deserves a 2".
_NOTE_ON_WRITING = re.compile(
    rf"""(?:{_NOTE_LABEL}[*_ ]{{0,3}}|[(\[*_ ]{{0,3}})
         (?:(?:this|the[ ]above)[ ](?:response|reply)|esta[ ]respuesta|erantzun[ ](?:hau|honek))\b""",
    _FLAGS,
)
# A code fence around a whole text. The groups are its language, and the text.
_FENCED = re.compile(r"```([\w+-]*)[ ]*\n((?:(?!```).)*?)\s*```", re.DOTALL)
_PROSE_FENCES = ("text", "plaintext", "txt", "markdown", "md")
# Prose ends as a sentence does, and has none of the signs of code.
_PROSE = re.compile(r"[^={}<>;$\\|_]*[.!?。！？؟।]")
# Double quotes around a whole text that has no others. The group is the text.
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_OPENING_QUOTES = tuple("\"'“”„‘«»「『")
# A closing quote at the end of a text, as in: The text in Basque is "Kaixo".
_ENDS_IN_QUOTE = re.compile(r'["”»」][.。]?\Z')

# A text whose first line has a colon early on, as in "Here is my plan:" or "Step 1: mix".
_LEAD_IN = re.compile(r"[^\n:：]{0,200}[:：]")
# The end of a sentence: its sign before a space or the end, or a sign of a script without spaces.
_SENTENCE_END = re.compile(r"[.!?؟।]++(?!\w)|[。！？]")
_MENTIONS_TRANSLATING = re.compile(_TRANSLATION, _FLAGS)
_STARTS_WITH_OPENER = re.compile(_OPENER, _FLAGS)
# A line that answers the question above it.
_ANSWER_LINE = re.compile(r"\n[*_ ]{0,3}(?:answer|respuesta|resposta|erantzuna|réponse|antwort)[*_ ]{0,3}:", _FLAGS)

# A note within a line, as in: ... (Nota: he mantenido el error.)
_NOTE_IN_BRACKETS = re.compile(rf"(?=[(\[]){_NOTE_LABEL}", _FLAGS)
# How a model declines. It does so in English, whatever the language that it was asked for.
_REFUSAL = re.compile(r"\bI(?:[ ]can(?:['’]t|not)|(?:['’]m|[ ]am)[ ](?:sorry|unable))\b", re.VERBOSE)

_MOST_LAYERS = 4  # a preface, a note and a fence may stand in any order


def without_translators_chatter(translation: str, original: str, *, was_enclosed: bool = False) -> str:
    """Returns a translation without any preface, closing note, fence or quotes that its original lacks.

    Args:
        translation: What the model wrote.
        original: The text that it translated.
        was_enclosed: Whether the model marked it with tags. Then only whole lines are removed, and only while
            there are more than the original has: "Translation: the key" may translate a dash.
    """
    original = original.strip()
    text = translation.strip()
    for _ in range(_MOST_LAYERS):
        preface = _TRANSLATION_PREFACE.match(text)
        if preface and _is_added_preface(text, text[preface.end() :], original):
            rest = text[preface.end() :]
            if not was_enclosed or _line_count(text) > _line_count(rest) >= _line_count(original):
                text = rest
        closing = _LAST_PARAGRAPH.search(text)
        if closing and _is_added_note(closing[1], text[: closing.start()], original):
            text = text[: closing.start()].rstrip()
        fenced = _FENCED.fullmatch(text)
        if fenced and not original.startswith("```"):
            text = fenced[2].strip()
        quoted = _QUOTED.fullmatch(text)
        if quoted and not was_enclosed and not original.startswith(_OPENING_QUOTES):
            text = quoted[1].strip()
    return text


def _is_added_preface(text: str, rest: str, original: str) -> bool:
    """Returns whether the words before `rest` have no counterpart at the start of the original."""
    first_line = original.partition("\n")[0]
    if _LEAD_IN.match(original):
        # The original's own lead-in must still be there afterwards.
        return bool(_LEAD_IN.match(rest)) and _colon_count(text) > _colon_count(original)
    preface_has_colon = _colon_count(text) > _colon_count(rest)
    if preface_has_colon and not _MENTIONS_TRANSLATING.search(first_line):
        return True
    return _is_as_long(rest, original)


def _is_added_note(paragraph: str, rest: str, original: str) -> bool:
    """Returns whether a translation's last paragraph is the translator's own."""
    if _NOTE_ON_TRANSLATING.match(paragraph):
        original_has_no_note = not _MENTIONS_TRANSLATING.search(original) and not _colon_count(original)
        if original_has_no_note and _line_count(rest) >= _line_count(original):
            return True
        return _is_as_long(rest, original)
    return bool(_OFFER.match(paragraph)) and _is_as_long(rest, original)


def _is_as_long(text: str, original: str) -> bool:
    """Returns whether a text has a line and a sentence for each of the original's."""
    has_all_sentences = len(_SENTENCE_END.findall(text)) >= len(_SENTENCE_END.findall(original))
    return has_all_sentences and _line_count(text) >= _line_count(original)


def may_hold_translators_chatter(translation: str, original: str) -> bool:
    """Returns whether a translation has something that its original lacks, and that may be the model's own."""
    if _line_count(translation) > _line_count(original) or translation.count("```") > original.count("```"):
        return True
    if _MENTIONS_TRANSLATING.search(translation) and not _MENTIONS_TRANSLATING.search(original):
        return True
    if _NOTE_IN_BRACKETS.search(translation) and _colon_count(translation) > _colon_count(original):
        return True
    has_new_lead_in = bool(_LEAD_IN.match(translation)) and not _LEAD_IN.match(original.strip())
    return has_new_lead_in and bool(_STARTS_WITH_OPENER.match(translation))


def may_stand_in_a_sentence(translation: str, original: str) -> bool:
    """Returns whether a reply without tags may have the model's own words on the same line as the translation."""
    original = original.strip()
    if _LEAD_IN.match(translation) and not _colon_count(original):  # In Basque, this would be: ...
        return True
    if _ENDS_IN_QUOTE.search(translation) and not any(quote in original for quote in _OPENING_QUOTES):
        return True
    if _REFUSAL.match(translation):
        return True
    has_more_sentences = len(_SENTENCE_END.findall(translation)) > len(_SENTENCE_END.findall(original))
    has_greeting = bool(_STARTS_WITH_OPENER.match(translation.lstrip("¡")))
    return has_more_sentences and (has_greeting or (bool(_OFFER.search(translation)) and not _OFFER.search(original)))


def opens_with_announcement(text: str) -> bool:
    """Returns whether a text's first line ends in a colon. That is the shape of a preface in any language."""
    return text.partition("\n")[0].rstrip(" *_").endswith((":", "："))


def without_writers_chatter(text: str, kind: str) -> str:
    """Returns a newly written text without any preface, closing note or fence.

    Args:
        text: What the model wrote.
        kind: `response`, `question`, `summary` or `rubric`. A response may offer more help, or be code, in earnest.
    """
    text = text.strip()
    for _ in range(_MOST_LAYERS):
        if preface := _PREFACE_OF[kind].match(text):
            text = text[preface.end() :]
        if closing := _LAST_PARAGRAPH.search(text):
            # A rubric, or a summary of a critique, rightly speaks of "this response".
            is_note = kind not in ("summary", "rubric") and _NOTE_ON_WRITING.match(closing[1])
            is_offer = kind != "response" and _OFFER.match(closing[1])
            if is_note or is_offer:
                text = text[: closing.start()].rstrip()
        if fenced := _FENCED.fullmatch(text):
            language, inside = fenced[1].lower(), fenced[2].strip()
            if kind != "response" or language in _PROSE_FENCES or (not language and _PROSE.fullmatch(inside)):
                text = inside
    return text


def may_hold_writers_chatter(text: str, kind: str) -> bool:
    """Returns whether a newly written text still speaks of itself, or is a question with more than the question."""
    if re.match(rf"{_GREETING}{_OPENER}[^\n:：.!?]{{0,20}}?{_NAME_OF[kind]}", text, _FLAGS):
        return True
    if kind != "question":
        return False
    has_lead_in = bool(_STARTS_WITH_OPENER.match(text) and _LEAD_IN.match(text))
    return has_lead_in or "\n\n" in text or bool(_ANSWER_LINE.search(text))


def _line_count(text: str) -> int:
    return sum(1 for line in text.splitlines() if line.strip())


def _colon_count(text: str) -> int:
    return text.count(":") + text.count("：")
