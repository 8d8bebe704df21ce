"""Grading a class in worker processes, so that no submission can stop the rest."""

import os
import re
import signal
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NoReturn

from smalpy import limits
from smalpy.grading.assignment import Test
from smalpy.grading.grader import Grader
from smalpy.grading.grades import Grade
from smalpy.grading.solution import is_solution, require_full_marks
from smalpy.grading.workers import Failure, do_each


def grade_all(grader: Grader, jobs: int | None) -> Generator[tuple[int, Grade], None, None]:
    """Grade on every core, and yield each submission's index and grade as it is done."""
    submissions = grader.submissions
    # The solution can be graded by itself, to see why it fails.
    if not (len(submissions) == 1 and is_solution(grader.assignment, submissions[0])):
        check_solution(grader)
    yield from _grade_each(grader, submissions, jobs or os.cpu_count() or 1)


def check_solution(grader: Grader) -> None:
    """Only grading needs the solution, so a student who lacks it can still step through a test."""
    assignment = grader.assignment
    if not assignment.solution:
        return
    if assignment.read_from.identity(assignment.solution) is None:
        assignment.spec.at("solution").fail(f"there is no solution {assignment.solution}")
    [(_, grade)] = _grade_each(grader, [assignment.solution], 1)
    require_full_marks(assignment, grade)


def _grade_each(
    grader: Grader, submissions: Sequence[str], jobs: int
) -> Iterator[tuple[int, Grade]]:
    tasks, seconds = dict(enumerate(submissions)), _seconds_for(grader.assignment.tests)
    causes = {
        Failure.TIME: f"it took over {seconds} seconds",
        Failure.MEMORY: "it needed too much memory",
        Failure.CRASH: "the process that graded it died",
    }
    # A submission is tried again, without a listing, if making the listing may have broken a
    # limit or if its worker was killed from outside. Neither should cost the student a grade.
    for is_first_try in (True, False):
        work = partial(grader.grade, lists_source=is_first_try, search=_timed_search)
        with closing(do_each(work, tasks, jobs, seconds, limits.GRADED_BYTES)) as done:
            for index, outcome in done:
                if isinstance(outcome, Grade):
                    del tasks[index]
                    yield index, outcome
                elif not (is_first_try and (grader.shows_source or outcome is Failure.CRASH)):
                    yield index, grader.given_up(tasks.pop(index), causes[outcome])


def _seconds_for(tests: Sequence[Test]) -> int:
    steps = sum(test.max_steps for test in tests if test.runs)
    # Explaining a failure must not use up the time that the other tests need.
    explaining = sum(
        bool(test.expect_registers or test.expect_memory or test.keep)
        + len(test.output_matches) * limits.GRADED_MATCH_SECONDS
        for test in tests
    )
    return limits.GRADED_SECONDS + steps // limits.GRADED_STEPS_PER_SECOND + explaining


def _timed_search(pattern: re.Pattern[str], text: str) -> bool:
    """A pattern that backtracks for ever must cost one test, and not the whole submission.

    Only a signal can interrupt a search. Without one, the limit on the submission's time applies.
    """
    if not hasattr(signal, "setitimer"):
        return bool(pattern.search(text))
    before = signal.signal(signal.SIGVTALRM, _time_out)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, limits.GRADED_MATCH_SECONDS)
        return bool(pattern.search(text))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _time_out(*_: object) -> NoReturn:
    raise TimeoutError
