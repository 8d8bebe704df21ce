"""Reading the TOML files that describe CPUs and syntaxes."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, TypeVar

from smalpy import opdefs  # type: ignore[attr-defined]
from smalpy.diagnostics.suggest import closest
from smalpy.errors import TableError
from smalpy.source.reading import read_text

OPDEFS: str = os.path.dirname(opdefs.__file__)
BUNDLED_HEADERS = os.path.join(OPDEFS, "include")
FORMAT = 1

T = TypeVar("T")

_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


def bundled_names(folder: str) -> list[str]:
    names = os.listdir(os.path.join(OPDEFS, folder))
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def bundled_path(folder: str, name: str) -> str:
    return os.path.join(OPDEFS, folder, f"{name}.toml")


def read_table(path: str) -> Section:
    try:
        table = Section(path, tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise TableError(f"{path}: {error}") from None
    if table.get("format", FORMAT) != FORMAT:
        table.fail(f"this smalpy reads tables of format {FORMAT} only")
    return table


class Section:
    """A part of a table. It checks the type of whatever is taken from it."""

    def __init__(self, where: str, entries: Mapping[str, Any]) -> None:
        self.where = where
        self.entries = entries
        self._known: set[str] = set()

    def fail(self, cause: str) -> NoReturn:
        raise TableError(f"{self.where}: {cause}")

    def fail_unknown(self, what: str, name: str, choices: Iterable[str]) -> NoReturn:
        choices = sorted(choices)
        guess = closest(name, choices)
        hint = f"did you mean {guess}?" if guess else f"the choices are {', '.join(choices)}"
        self.fail(f"unknown {what} {name}; {hint}")

    def get(self, key: str, default: T) -> T:
        """The value of a key, which must have the type of the default."""
        self._known.add(key)
        value: T = self.entries.get(key, default)
        if type(value) is not type(default):
            self.fail(f"{key} must be {_TYPE_NAMES[type(default)]}")
        return value

    def strings(self, key: str) -> list[str]:
        values: list[str] = self.get(key, [])
        if not all(isinstance(value, str) for value in values):
            self.fail(f"{key} must be a list of strings")
        return values

    def choice(self, key: str, choices: Iterable[str], default: str = "") -> str:
        value = self.get(key, default)
        if value not in choices:
            self.fail_unknown(key, value or "(none given)", choices)
        return value

    def pattern(self, source: str) -> re.Pattern[str]:
        try:
            return re.compile(source)
        except re.error as error:
            self.fail(f"{source} is not a regular expression: {error}")

    def section(self, key: str) -> Section:
        entries: dict[str, Any] = self.get(key, {})
        return Section(f"{self.where}: {key}", entries)

    def sections(self, key: str) -> list[Section]:
        rows: list[Any] = self.get(key, [])
        if not all(isinstance(row, dict) for row in rows):
            self.fail(f"{key} must be a list of tables")
        return [Section(f"{self.where}: {key}", row) for row in rows]

    def finish(self) -> None:
        """Refuse any key that nothing has asked for."""
        for key in self.entries:
            if key not in self._known:
                self.fail_unknown("key", key, self._known)
