"""What the text between quotes stands for."""

from collections.abc import Callable
from typing import Literal, NamedTuple


def _plain(lexeme: str) -> str:
    return lexeme[1:-1]


UNQUOTERS: dict[str, Callable[[str], str]] = {"plain": _plain}


class StringSyntax(NamedTuple):
    unquote: Callable[[str], str]
    lengths: range  # Of a string that is used as a number.
    order: Literal["big", "little"]
