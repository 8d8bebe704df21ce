"""Dividing a course site's download among the students."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from smalpy import limits
from smalpy.errors import FileError, UsageError
from smalpy.grading.submissions.names import is_litter
from smalpy.source.reading import unify_line_ends
from smalpy.source.zip_members import Member, members_on_disk

# Each pattern takes the shortest name that fits, since a student chooses what comes after the id.
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)", re.S)
_CANVAS = re.compile(
    r"(?:(?:LATE_)?(?=anon_[^\W_]{5}_)|(?P<name>.*?)_(?:LATE_)?)(?P<id>\d+|anon_[^\W_]{5})_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)",
    re.S,
)
_GRADESCOPE = re.compile(r"(?P<name>)submission_(?P<id>\d+)(?P<file>)")
_SITES = (_MOODLE, _CANVAS, _GRADESCOPE)

_METADATA = "submission_metadata.yml"
_SUBMISSION = re.compile(r"^submission_(\d+):\n((?: .*\n|\n)*+)", re.M)
_SUBMITTERS = re.compile(r"^  :submitters:\n((?:  [- ] .*\n)*+)", re.M)
_FIELD = re.compile(r"^  [- ] :(name|sid): *(.*)", re.M)


class Student(NamedTuple):
    name: str
    id: str
    members: list[Member]


def read_roster(path: str) -> dict[str, Student]:
    """Return the students of a class's zip, each under a path such as `class.zip/leeann_1234`."""
    try:
        members = [each for each in members_on_disk(path) if not any(map(is_litter, each.names))]
    except FileError as error:
        raise UsageError(str(error)) from None
    depth = _wrapping_folders(members)
    tops = {member.names[depth] for member in members}
    site = max(_SITES, key=lambda pattern: sum(bool(pattern.fullmatch(top)) for top in tops))
    students: dict[str, Student] = {}
    submitters: dict[str, tuple[str, str]] = {}
    for member in members:
        top, *inner = member.names[depth:]
        if top == _METADATA:
            submitters = _submitters(path, member)
            continue
        if match := site.fullmatch(top):
            name, number = match["name"] or "", match["id"] or ""
            key = top if site is _GRADESCOPE else "_".join(filter(None, [name, number]))
            inner = [*filter(None, [match["file"].lstrip(".")]), *inner]
        else:
            key, name, number = top, top if inner else os.path.splitext(top)[0], ""
        student = students.setdefault(key or top, Student(name, number, []))
        student.members.append(member._replace(names=inner or [top]))
    if not students:
        raise UsageError(f"{path} holds no submissions")
    return {
        os.path.join(path, key): Student(*submitters.get(each.id, each[:2]), each.members)
        for key, each in sorted(students.items())
    }


def _wrapping_folders(members: Sequence[Member]) -> int:
    """Count the folders that hold the whole class."""
    depth = 0
    for names in zip(*[member.names[:-1] for member in members], strict=False):
        if len(set(names)) > 1 or any(site.fullmatch(names[0]) for site in (_MOODLE, _GRADESCOPE)):
            break
        depth += 1
    return depth


def _submitters(path: str, metadata: Member) -> dict[str, tuple[str, str]]:
    """Read the names and ids that Gradescope gives for each submission's number."""
    try:
        data = metadata.read(limits.METADATA_BYTES)
    except OSError as error:
        raise UsageError(f"cannot read {_METADATA} in {path}: {error.strerror}") from None
    if data is None:
        raise UsageError(f"{_METADATA} in {path} is over {limits.METADATA_BYTES >> 20} MiB")
    submitters = {}
    text = unify_line_ends(data.decode("utf-8-sig", "replace")) + "\n"
    for submission in _SUBMISSION.finditer(text):
        if group := _SUBMITTERS.search(submission[2]):
            people = [
                dict(_FIELD.findall(each)) for each in re.split(r"(?m)^(?=  -)", group[1])[1:]
            ]
            names, ids = (
                "; ".join(_unquoted(each.get(key, "")) for each in people)
                for key in ("name", "sid")
            )
            submitters[submission[1]] = names, ids
    return submitters


def _unquoted(scalar: str) -> str:
    if scalar.startswith("'"):
        return scalar[1:-1].replace("''", "'")
    if scalar.startswith('"'):
        with suppress(ValueError):  # YAML has a few more escapes than JSON; those stay as written.
            return str(json.loads(scalar))
    return scalar
