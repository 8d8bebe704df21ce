"""How long a row takes: its `cycles`."""

import re
from typing import NamedTuple

from smalpy.tables.tablefile import Section

# Empty if the time is not known. With two numbers, the second is for when the instruction jumps.
Cycles = tuple[int, ...]

_OTHERWISE = "else"
_MOST_CYCLES = 1_000_000
_WRITTEN = re.compile(r"\s*([0-9]{1,9})\s*(?:/\s*([0-9]{1,9})\s*)?")


class Timing(NamedTuple):
    usual: Cycles
    by_name: dict[str, Cycles]  # For when an operand, or a part of the mnemonic, has that name.
    where: Section

    @property
    def depends_on_jump(self) -> bool:
        return any(cycles[1:] for cycles in (self.usual, *self.by_name.values()))


def read_timing(where: Section, key: str) -> Timing:
    """Read a time such as `4` or `"11/17"`, or a table such as `{ M = 7, else = 4 }`."""
    if not isinstance(where.entries.get(key), dict):
        return Timing(_read_cycles(where, key) if key in where.entries else (), {}, where)
    cases = where.section(key)
    by_name = {name: _read_cycles(cases, name) for name in cases.entries}
    if _OTHERWISE not in by_name:
        cases.fail(f"give the usual time too, as in {{ M = 7, {_OTHERWISE} = 4 }}")
    return Timing(by_name.pop(_OTHERWISE), by_name, cases)


def _read_cycles(where: Section, key: str) -> Cycles:
    value = where.entries[key]
    match = _WRITTEN.fullmatch(str(where.get(key, value)))
    if not match:
        where.fail(f'{key} must be a whole number, or two as in "11/17" (not taken/taken)')
    cycles = tuple([int(number) for number in match.groups() if number])
    if max(cycles) > _MOST_CYCLES:
        where.fail(f"{key} must be in 0..{_MOST_CYCLES}")
    return cycles
