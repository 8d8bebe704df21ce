"""The notation for encodings: `0001 d a[2:0] 1, 0x3F, m.disp`."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from smalpy.tables.tablefile import Section

_TERM = re.compile(
    r"0x(?P<hex>[0-9A-Fa-f]+)|(?P<binary>[01][01_]*)"
    r"|(?P<name>[A-Za-z_]\w*(?:\.\w+)?)(?:\[(?P<high>\d{1,2})(?::(?P<low>\d{1,2}))?\])?"
)

CONSTANT = -1


class Piece(NamedTuple):
    """Some bits: a constant, or part of the code of the pattern's `leaf`th field."""

    width: int
    leaf: int
    value: int  # The constant itself, or how far to shift the code right.


class Term(NamedTuple):
    """Some bits as a table writes them: a constant, or a name and perhaps a slice of it."""

    constant: Piece | None
    name: str = ""
    high: int | None = None
    low: int = 0
    is_joined: bool = False  # After a `+`, it is shown as one field with the term before it.


def parse_terms(text: str, where: Section) -> list[Term]:
    return [
        _term(word, position > 0, where)
        for field in text.split()
        for position, word in enumerate(field.split("+"))
    ]


def _term(word: str, is_joined: bool, where: Section) -> Term:
    match = _TERM.fullmatch(word)
    if match is None:
        where.fail(f"{word or '+'} is not binary, 0x hex, an operand's name or a slice like n[7:4]")
    hexadecimal, binary, name, high, low = match.groups()
    if name:
        return Term(None, name, int(high) if high else None, int(low or high or 0), is_joined)
    if hexadecimal:
        width, value = 4 * len(hexadecimal), int(hexadecimal, 16)
    else:
        digits = binary.replace("_", "")
        width, value = len(digits), int(digits, 2)
    return Term(Piece(width, CONSTANT, value), is_joined=is_joined)


def resolve(
    terms: Sequence[Term], named: Mapping[str, Sequence[Piece]], where: Section
) -> list[Piece]:
    """Put the bits of each name in its place."""
    pieces: list[Piece] = []
    for constant, name, high, low, _ in terms:
        if constant:
            pieces.append(constant)
        elif name not in named:
            where.fail_unknown("operand", name, named)
        elif high is None:
            pieces += named[name]
        else:
            whole = named[name]
            if len(whole) != 1 or whole[0].leaf == CONSTANT or not low <= high < whole[0].width:
                where.fail(f"{name} has no bits {high} down to {low}")
            pieces.append(Piece(high - low + 1, whole[0].leaf, whole[0].value + low))
    return pieces
