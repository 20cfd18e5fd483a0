"""Turns the spans that raters marked in a text into a score."""

from polyjudge._data.sheets import cells

_FORMS = "Write a span in JSON as [start, end], or with the keys start and end, or start and text"


def marked_shares(cell: object, text: str) -> object:
    """Returns the percentage of a text's characters that are marked, in the form in which the cell has its raters.

    Args:
        cell: One rater's list of spans, or a list or a mapping of such lists. An empty list marks nothing, and a
            blank is no rating.
        text: The text that the offsets count in.

    Raises:
        ValueError: If a span has no known form, or does not fit the text.
    """
    spans = cells.parsed_if_json(cell)
    if isinstance(spans, dict) and "start" not in spans:
        return {rater: _share(own, text) for rater, own in spans.items()}
    if isinstance(spans, list) and not all(map(_looks_like_a_span, spans)):
        return [_share(own, text) for own in spans]
    return _share(spans, text)


def _looks_like_a_span(entry: object) -> bool:
    return isinstance(entry, dict) or (isinstance(entry, list) and bool(entry) and isinstance(entry[0], int))


def _share(spans: object, text: str) -> float | None:
    if spans is cells.ABSENT or cells.is_blank(spans):
        return None
    if not isinstance(spans, list):
        raise ValueError(f"{spans!r:.60} is no list of spans. {_FORMS}")
    marked: set[int] = set()  # Spans may overlap.
    for span in spans:
        marked.update(_positions(span, text))
    return 100 * len(marked) / len(text) if text else None


def _positions(span: object, text: str) -> range:
    """Returns the positions of a span's characters. Its end is the first one after it."""
    match span:
        case [int(start), int(end)] | {"start": int(start), "end": int(end)}:
            pass
        case {"start": int(start), "text": str(quoted)}:
            end = start + len(quoted)
        case _:
            raise ValueError(f"{span!r:.60} is no span. {_FORMS}")
    fix = "Check that it is the text that was marked, and that offsets count characters from 0"
    if not 0 <= start <= end <= len(text):
        raise ValueError(f"the span from {start} to {end} is outside its text of {len(text)} characters. {fix}")
    if isinstance(span, dict) and span.get("text", text[start:end]) != text[start:end]:
        raise ValueError(f"a span quotes {span['text']!r:.40}, where the text has {text[start:end]!r:.40}. {fix}")
    return range(start, end)
