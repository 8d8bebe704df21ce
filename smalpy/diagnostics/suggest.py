"""Guessing what was meant."""

import re
from collections.abc import Collection, Iterator

CURLY_QUOTES = "\u2018\u2019\u201c\u201d\udc91\udc92\udc93\udc94"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212\udc96\udc97"
_SIGNATURES = ("{\\rtf", "%PDF-", "PK\3\4", "\udc89PNG")
_LONGEST_NAME = 80
_COMPARISONS = 300_000


def closest(name: str, choices: Collection[str]) -> str | None:
    """The choice most like the name. Another letter case counts as a perfect match."""
    import difflib

    by_upper_case = {choice.upper(): choice for choice in choices if choice != name}
    matches = difflib.get_close_matches(name.upper()[:_LONGEST_NAME], by_upper_case, 1, 0.66)
    return by_upper_case[matches[0]] if matches else None


class Suggester:
    """Makes guesses until its budget is spent, so many errors among many names stay cheap."""

    def __init__(self, is_on: bool = True) -> None:
        self._comparisons_left = _COMPARISONS if is_on else 0

    def afford(self, comparisons: int) -> bool:
        self._comparisons_left -= comparisons
        return self._comparisons_left > 0


def character_hints(text: str) -> Iterator[str]:
    """Name the look-alikes that word processors put in."""
    if any(quote in text for quote in CURLY_QUOTES):
        yield "this line has curly quotes; retype them as plain ' or \""
    if any(dash in text for dash in _DASHES):
        yield "this line has a typographic dash or minus; retype it as a plain -"
    if space := re.search("[\u2000-\u200b\u202f\u3000]", text):
        yield f"this line has an unusual space, U+{ord(space[0]):04X}; retype it as a plain one"
    if "\x1b[" in text:
        yield "this line has a terminal's colour codes; remove them"
    if text.startswith("```"):
        yield "``` marks a code block in Markdown; remove the lines that have it"


def why_not_text(text: str, comment_start: str = "(?!)") -> str | None:
    """Name the cause, if this is something other than plain text. A comment may hold anything."""
    if text.startswith(_SIGNATURES):
        return "it is a document, a picture or an archive; save the source as plain text"
    if "\0" in text and "\0" in re.sub(f"{comment_start}.*", "", text):
        return "it has NUL bytes, so it is binary, or is UTF-16 with no byte-order mark"
    return None
