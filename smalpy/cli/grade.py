"""`smalpy grade`: try a class's submissions against an assignment."""

import gc
import itertools
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence

from smalpy.cli.outputs import STANDARD_OUTPUT, Output, write_outputs
from smalpy.errors import FileError, UsageError
from smalpy.grading import reports
from smalpy.grading.assignment import Assignment
from smalpy.grading.grader import grade_all
from smalpy.grading.grades import Grade
from smalpy.source.reading import to_bytes


def run_grade(options: Namespace) -> int:
    gc.enable()  # Each submission leaves garbage, and there may be thousands.
    assignment, submissions = Assignment(options.assignment), options.files
    if options.gradescope and len(submissions) > 1:
        raise UsageError("Gradescope's results are those of a single submission")
    grading = grade_all(assignment, submissions, options.listings and options.paper, options.jobs)
    if sys.stderr.isatty():
        from tqdm import tqdm

        grading = tqdm(grading, "Grading", len(submissions), leave=False, unit=" submissions")
    grades = list(grading)

    outputs = []
    if options.csv:
        outputs.append(Output(options.csv, reports.as_csv(assignment, grades)))
    if options.gradescope:
        outputs.append(Output(options.gradescope, reports.for_gradescope(grades[0])))
    if options.listings:
        outputs += _listings(options.listings, grades)
    if STANDARD_OUTPUT not in (options.csv, options.gradescope):
        lines = [line for grade in grades for line in reports.feedback(grade, options.show_hidden)]
        text = "\n".join([*lines, reports.summary(assignment, grades), ""])
        write_outputs([Output(STANDARD_OUTPUT, to_bytes(text))], [])
    own = [assignment.path, *assignment.supplied, *assignment.linked, *assignment.target.files]
    write_outputs(
        outputs, [*own, *submissions, *(path for grade in grades for path in grade.files)]
    )
    return 0 if all(grade.has_passed for grade in grades) else 1


def _listings(folder: str, grades: Sequence[Grade]) -> Iterator[Output]:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise FileError(f"cannot make {folder}: {error.strerror}") from None
    paths = [os.path.abspath(grade.submission) for grade in grades]
    shared = os.path.commonpath([os.path.dirname(path) for path in paths])
    taken: set[str] = set()
    for grade, path in zip(grades, paths, strict=True):
        stem = path if os.path.isdir(path) else os.path.splitext(path)[0]
        name = (
            re.sub(r"[^\w.-]", "_", os.path.relpath(stem, shared)).lstrip(".")[:200] or "submission"
        )
        unique = next(each for each in _numbered(name) if each.casefold() not in taken)
        taken.add(unique.casefold())
        yield Output(os.path.join(folder, f"{unique}.pdf"), grade.pdf)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in itertools.count(2))
