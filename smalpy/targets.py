"""Targets: a CPU table and the syntax table that it names."""

import os
import re
from functools import cache

from smalpy.diagnostics.suggest import closest
from smalpy.errors import UsageError
from smalpy.syntax.table import Syntax
from smalpy.tables.tablefile import Section, bundled_names, bundled_path, read_table

_BY_SUFFIX = {".a": "smal", ".o": "smal"}
_COMMENT = re.compile(r"smalpy:[ \t]*target[ \t]*=[ \t]*([\w-]+)")
_COMMENT_LINES = 5


class Target:
    """All that differs between one assembler and another."""

    def __init__(self, name: str, table: Section) -> None:
        self.name = name
        self.description = table.get("description", "")
        self.syntax = _load_syntax(table.choice("syntax", bundled_names("syntax")))
        table.finish()


@cache
def _load_syntax(name: str) -> Syntax:
    return Syntax(read_table(bundled_path("syntax", name)))


@cache
def load_target(name: str) -> Target:
    names = bundled_names("cpu")
    if name not in names:
        guess = closest(name, names)
        hint = f"did you mean {guess}? The" if guess else "the"
        raise UsageError(f"unknown target {name}; {hint} targets are {', '.join(names)}")
    return Target(name, read_table(bundled_path("cpu", name)))


def choose_target(name: str | None, path: str, text: str) -> Target:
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
