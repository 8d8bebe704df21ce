"""Reading numbers in the forms that a syntax table lists."""

import re
from collections.abc import Sequence
from typing import Final

from smalpy.diagnostics.faults import Fault
from smalpy.source.statement import ParseFault

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_DIGITS_OF_RADIX: Final = {
    radix: _DIGITS[:radix] + _DIGITS[10:radix].upper() for radix in range(2, 37)
}
_REMEMBERED: Final = 10_000
_SURELY_CHEAP: Final = 200  # `int` takes quadratic time, and refuses very long numbers.


# A pattern, whose last group holds the digits, and a radix. If that is 0, the first group gives it.
NumberForm = tuple[re.Pattern[str], int]


class NumberSyntax:
    def __init__(
        self, forms: Sequence[NumberForm], spacers: str, zeros: str, written: str, hexadecimal: str
    ) -> None:
        self.forms = forms
        self.spacers = spacers  # Characters that only make a number easier to read.
        self.zeros = zeros  # Characters that stand for the digit 0.
        # Two `str.format` templates that write a number so that it reads back.
        self.written = written
        self.hexadecimal = hexadecimal

    def in_message(self, number: int) -> str:
        """Messages count in decimal, unless the source's plain numbers are hexadecimal."""
        return f"{number:X}" if self.written.format(15).upper().endswith("F") else str(number)


def bare_digits(radix: int) -> NumberSyntax:
    """Numbers that are only digits in one radix, perhaps after a minus."""
    return NumberSyntax([(re.compile("(-?[^-]*)"), radix)], "", "", "", "")


class NumberReader:
    def __init__(self, syntax: NumberSyntax, bits: int) -> None:
        self.known: dict[str, int] = {}  # The values of some lexemes that have no faults.
        self._forms = [
            (pattern.fullmatch, pattern.groups, radix) for pattern, radix in syntax.forms
        ]
        self._bits = bits
        self.wraps = False  # Whether a number that is too large keeps its low bits.
        self._tidy = str.maketrans(syntax.zeros, "0" * len(syntax.zeros), syntax.spacers)

    def read(self, text: str) -> tuple[int, Sequence[ParseFault]]:
        """The value of a number lexeme, and its faults."""
        for fullmatch, group, stated_radix in self._forms:
            if match := fullmatch(text):
                digits, radix = match[group], stated_radix or int(match[1].lstrip("0")[:3] or 0)
                break
        else:
            return 0, [ParseFault(Fault.BAD_DIGIT, (0, len(text)), f"{text} is not a number")]
        if digits[:1] == "-":
            value, faults = self.read(text.replace("-", "", 1))
            return -value % (1 << self._bits), faults
        allowed = _DIGITS_OF_RADIX.get(radix)
        if allowed is None:
            value, faults = self._read_digit_by_digit(match, len(_DIGITS))
            bad_radix = ParseFault(Fault.BAD_RADIX, match.span(1), f"{match[1]} is not 2 to 36")
            return value, [bad_radix, *faults]
        if digits and not digits.strip(allowed) and len(digits) < _SURELY_CHEAP:
            value = int(digits, radix)
            if not value >> self._bits:
                if len(self.known) == _REMEMBERED:
                    self.known.clear()
                self.known[text] = value
                return value, ()
        return self._read_digit_by_digit(match, radix)

    def _read_digit_by_digit(
        self, match: re.Match[str], radix: int
    ) -> tuple[int, Sequence[ParseFault]]:
        """Read a number that may have spacers in it, and point to any digit that is wrong."""
        text = match.string
        start, end = match.span(match.re.groups)
        if not text[start:end].translate(self._tidy):
            return 0, [ParseFault(Fault.BAD_DIGIT, (0, len(text)), f"no digits follow {text}")]
        value = 0
        for column in range(start, end):
            for digit in text[column].translate(self._tidy):
                if digit not in _DIGITS_OF_RADIX[radix]:
                    detail = f"{digit} is not a digit in base {radix}"
                    return 0, [ParseFault(Fault.BAD_DIGIT, (column, column + 1), detail)]
                value = value * radix + int(digit, radix)
            if self.wraps:
                value %= 1 << self._bits
            elif value >> self._bits:
                detail = f"the number does not fit in {self._bits} bits"
                return 0, [ParseFault(Fault.BOUNDS, (0, column + 1), detail)]
        return value, ()
