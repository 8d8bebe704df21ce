"""Recognising an assignment among a project's files, and taking the project's settings from it.

The file is read loosely here, so that a faulty assignment opens too, and the tests show its fault.
"""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from smalpy.errors import SmalpyError
from smalpy.grading.submissions.names import folded, stands_for
from smalpy.source.files import normal_path
from smalpy.tables.tablefile import is_path, read_toml
from smalpy.workbench.building import files_of
from smalpy.workbench.project import Project

_TEST = re.compile(r"^\s*(\[\[\s*test\s*\]\]|test\s*=\s*\[)", re.MULTILINE)
_CLASS_FOLDER = "submissions"


def with_assignment(project: Project, candidates: Sequence[str]) -> Project | None:
    """Any of the student's files that is missing is added, with no text."""
    texts = project["texts"]
    found = [
        p for p in candidates if p.lower().endswith(".toml") and _TEST.search(texts.get(p, ""))
    ]
    if not found:
        return None
    path = min(found, key=lambda each: (each.count("/"), each))
    keys: dict[str, Any] = {}
    with suppress(SmalpyError):
        keys = read_toml(path, files_of(project))
    folder = posixpath.dirname(path)

    def beside(name: str) -> str:
        return normal_path(posixpath.join(folder, name))

    teachers = [*_names(keys, "solution"), *_names(keys, "supplied"), *_names(keys, "link")]
    places = tuple(f"{beside(name)}/" for name in [*teachers, _CLASS_FOLDER])
    own = [each for each in texts if not f"{each}/".startswith(places)]
    wanted = [normal_path(name) for name in _names(keys, "files")]
    sources = [_students_file(name, wanted, own, folder) for name in wanted]
    sources = [each for each in sources if each.split("/")[0] not in ("", ".", "..")]
    target = "".join(_names(keys, "target")[:1])
    missing = {each: "" for each in sources if each not in texts | project["binaries"]}
    return project | {
        "texts": {each: texts[each] for each in sources if each in texts} | missing | texts,
        "sources": sources or [each for each in project["sources"] if each in own],
        "target": beside(target) if is_path(target) else target,
        "bitmap": "".join(_names(keys, "bitmap")[:1]),
        "assignment": path,
    }


def _names(keys: dict[str, Any], key: str) -> list[str]:
    value = keys.get(key)
    values = value if isinstance(value, list) else [value]
    return [each for each in values if each and isinstance(each, str)]


def _students_file(name: str, wanted: Sequence[str], own: Sequence[str], folder: str) -> str:
    """The nearest file of that name, or else a numbered copy, or else a place for a new one."""
    exact = [each for each in own if folded(f"/{each}").endswith(folded(f"/{name}"))]
    copies = [each for each in own if stands_for(each, name) and each not in wanted]
    new = posixpath.join(folder, name)
    return min(exact or copies, key=lambda each: each.count("/"), default=new)
