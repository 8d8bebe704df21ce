"""No task can stop the others, and no worker outlives its parent."""

import multiprocessing
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from smalpy.grading.batch import grade_all
from smalpy.grading.grader import Grader
from smalpy.grading.workers import Failure, do_each

MIB = 1 << 20


def act(task):
    if task == "crash":
        os._exit(9)
    if task == "grow":
        return b"x" * (200 * MIB)
    if task == "stall":
        print("stalling", flush=True)
        threading.Event().wait()
    return task


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a memory limit")
@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_costs_only_its_own_task(jobs):
    outcomes = dict(do_each(act, dict(enumerate(["crash", "a", "grow", "b"])), jobs, 600, 50 * MIB))
    assert outcomes == {0: Failure.CRASH, 1: "a", 2: Failure.MEMORY, 3: "b"}


def test_a_single_task_is_stopped_by_the_clock():
    assert list(do_each(act, {0: "stall"}, 1, 0.1, 1024 * MIB)) == [(0, Failure.TIME)]


def test_an_interruption_kills_busy_workers():
    outcomes = do_each(act, {0: "stall", 1: "a"}, 2, 600, 1024 * MIB)
    assert next(outcomes) == (1, "a")
    with pytest.raises(KeyboardInterrupt):
        outcomes.throw(KeyboardInterrupt)
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_die_with_their_parent(method):
    code = (
        f"import multiprocessing; multiprocessing.set_start_method({method!r});"
        "from test_grade_workers import act, do_each;"
        "list(do_each(act, {0: 'stall', 1: 'stall'}, 2, 600, 1 << 30))"
    )
    parent = subprocess.Popen(
        [sys.executable, "-c", code], cwd=Path(__file__).parent, stdout=subprocess.PIPE
    )
    assert (parent.stdout.readline() + parent.stdout.readline()).count(b"stalling") == 2
    parent.kill()
    # The pipe closes only when the workers, which share it, have gone too.
    assert parent.communicate(timeout=60)[0] == b""


class Fragile(Grader):
    def __reduce__(self):
        return Fragile, super().__reduce__()[1]

    def grade(self, submission, lists_source, search):
        if lists_source or submission == "fatal.asm":
            raise MemoryError
        return super().grade(submission, lists_source, search)


def test_a_listing_that_is_too_costly_does_not_cost_the_grade(write):
    write("a.toml", 'target = "8080"\nfiles = ["x.asm"]\n[[test]]')
    write("x.asm", " hlt")
    grades = dict(grade_all(Fragile("a.toml", ["fatal.asm", "x.asm"], "a4"), 1))
    assert grades[0].problems == ["grading was stopped: it needed too much memory"]
    assert grades[1].has_passed
    assert all(grade.pdf.startswith(b"%PDF") for grade in grades.values())
