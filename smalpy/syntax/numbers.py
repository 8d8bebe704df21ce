"""Reading numbers in the forms that a syntax table lists."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from smalpy.diagnostics.faults import Fault, Flaw

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_DIGITS_OF_RADIX = [_DIGITS[:radix] + _DIGITS[10:radix].upper() for radix in range(37)]
_NUMBERS_REMEMBERED = 10_000
_SURELY_CHEAP = 200  # `int` takes quadratic time, and refuses very long numbers.


# A pattern, whose last group holds the digits, and a radix. If that is 0, the first group gives it.
NumberForm = tuple[re.Pattern[str], int]


class NumberSyntax(NamedTuple):
    forms: Sequence[NumberForm]
    spacers: str  # Characters that only make a number easier to read.
    zeros: str  # Characters that stand for the digit 0.
    # Two `str.format` templates that write a number so that it reads back.
    written: str
    hexadecimal: str


class NumberReader(dict[str, tuple[int, Sequence[Flaw]]]):
    """Maps a number lexeme to its value and its flaws."""

    def __init__(self, syntax: NumberSyntax, bits: int) -> None:
        self._bits = bits
        self._forms = syntax.forms
        self._tidy = str.maketrans(syntax.zeros, "0" * len(syntax.zeros), syntax.spacers)

    def __missing__(self, text: str) -> tuple[int, Sequence[Flaw]]:
        if len(self) == _NUMBERS_REMEMBERED:
            self.clear()
        for pattern, radix in self._forms:
            if match := pattern.fullmatch(text):
                result = self._read(match, radix) if radix else self._read_with_radix(match)
                self[text] = result
                return result
        return 0, [Flaw(Fault.BAD_DIGIT, (0, len(text)), f"{text} is not a number")]

    def _read_with_radix(self, match: re.Match[str]) -> tuple[int, Sequence[Flaw]]:
        radix = int(match[1].lstrip("0")[:3] or 0)
        if 2 <= radix <= len(_DIGITS):
            return self._read(match, radix)
        value, flaws = self._read(match, len(_DIGITS))
        return value, [Flaw(Fault.BAD_RADIX, match.span(1), f"{match[1]} is not 2 to 36"), *flaws]

    def _read(self, match: re.Match[str], radix: int) -> tuple[int, Sequence[Flaw]]:
        digits = match[match.re.groups]
        if self._tidy:
            digits = digits.translate(self._tidy)
        if 0 < len(digits) < _SURELY_CHEAP and not digits.strip(_DIGITS_OF_RADIX[radix]):
            value = int(digits, radix)
            if not value >> self._bits:
                return value, ()
        return self._read_digit_by_digit(match, radix)

    def _read_digit_by_digit(self, match: re.Match[str], radix: int) -> tuple[int, Sequence[Flaw]]:
        """The slow way, which finds the very digit where a number goes wrong."""
        text = match.string
        start, end = match.span(match.re.groups)
        if not text[start:end].translate(self._tidy):
            return 0, [Flaw(Fault.BAD_DIGIT, (0, len(text)), f"no digits follow {text}")]
        value = 0
        for column in range(start, end):
            for digit in text[column].translate(self._tidy):
                if digit not in _DIGITS_OF_RADIX[radix]:
                    detail = f"{digit} is not a digit in base {radix}"
                    return 0, [Flaw(Fault.BAD_DIGIT, (column, column + 1), detail)]
                value = value * radix + int(digit, radix)
            if value >> self._bits:
                detail = f"the number does not fit in {self._bits} bits"
                return 0, [Flaw(Fault.BOUNDS, (0, column + 1), detail)]
        return value, ()
