"""Targets: a CPU table, the syntax table that it names, and what its output is like."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import NamedTuple

from smalpy.cpu.table import Cpu
from smalpy.diagnostics.suggest import closest
from smalpy.errors import UsageError
from smalpy.syntax.table import Syntax, bundled_syntax
from smalpy.tables.tablefile import Section, bundled_names, bundled_path, read_table

_BY_SUFFIX = {".a": "smal", ".o": "smal"}
_COMMENT = re.compile(r"smalpy:[ \t]*target[ \t]*=[ \t]*([\w-]+)")
_COMMENT_LINES = 5


class Output(NamedTuple):
    """What a target writes when no flag says otherwise."""

    format: str
    suffix: str
    loads_at: int | None  # A file with this suffix is loaded here, whatever it was built for.
    is_filled: bool  # Whether such a file is padded down to that address.
    extent: str  # What a flat image spans: the bytes stored, or more.
    source_suffix: str  # Added to the name of a source that has none.
    has_printout: bool  # Whether assembling prints a listing on the screen.


class Target:
    """All that differs between one assembler and another."""

    def __init__(self, name: str, table: Section) -> None:
        self.name = name
        self.description = table.get("description", "")
        self.syntax: Syntax = bundled_syntax(table.choice("syntax", bundled_names("syntax")))
        self.cpu = Cpu(table)
        self.memory = _read_memory(table)
        self.origin = table.get("origin", self.memory.start if self.memory else 0)
        needed_bits = (self.memory.stop - 1).bit_length() if self.memory else 32
        self.address_bits = table.number("address_bits", needed_bits, 0, 32)
        # With no policy named, sizes settle if the program uses a row whose size can vary.
        self.sizing = table.choice("sizing", ("", "fixed", "pad", "settle"))
        padding = table.section("padding")
        self.unknown_value, self.padding_cell = padding.get("unknown", 0), padding.get("cell", 0)
        padding.finish()
        self.output = _read_output(table.section("output"), self.syntax)
        self.listed_cells = table.number("listed_cells", 4, 1, 16)
        table.finish()


def _read_memory(table: Section) -> range | None:
    bounds = table.numbers("memory")
    if bounds and (len(bounds) != 2 or not 0 <= bounds[0] <= bounds[1] < 1 << 32):
        table.fail("memory must be [lowest address, highest address], within 32 bits")
    return range(bounds[0], bounds[1] + 1) if bounds else None


def _read_output(section: Section, syntax: Syntax) -> Output:
    loads_at = section.get("loads_at", -1)
    output = Output(
        "obj" if syntax.is_relocatable else "bin",
        section.get("suffix", ".o" if syntax.is_relocatable else ".bin"),
        None if loads_at < 0 else loads_at,
        section.get("filled", False),
        section.choice("extent", ("stored", "from-origin", "reached"), "stored"),
        section.get("source_suffix", ""),
        section.get("printout", False),
    )
    section.finish()
    return output


@cache
def bundled_target(name: str) -> Target:
    names = bundled_names("cpu")
    if name not in names:
        guess = closest(name, names)
        hint = f"did you mean {guess}? The" if guess else "the"
        raise UsageError(f"unknown target {name}; {hint} targets are {', '.join(names)}")
    return Target(name, read_table(bundled_path("cpu", name), "cpu"))


def load_target(name: str | Target) -> Target:
    return name if isinstance(name, Target) else bundled_target(name)


def choose_target(name: str | Target | None, path: str, text: str) -> Target:
    """The target that is asked for, else the one a comment names, else the suffix's."""
    if name is None:
        comment = _COMMENT.search("\n".join(text.split("\n", _COMMENT_LINES)[:_COMMENT_LINES]))
        name = comment[1] if comment else _BY_SUFFIX.get(os.path.splitext(path)[1].lower())
    if name is None:
        raise UsageError(
            f"cannot tell what {path} is written for; give -t TARGET, or put a comment "
            f"'smalpy: target=TARGET' in its first {_COMMENT_LINES} lines. "
            f"The targets are {', '.join(bundled_names('cpu'))}"
        )
    return load_target(name)
