"""Grading and replaying a project that is held in memory, as a browser must."""

import subprocess
import sys

import pytest
from support import ROOT

from smalpy.errors import UsageError
from smalpy.grading.grader import Grader
from smalpy.grading.replay import Replay
from smalpy.source.files import MemoryFiles
from smalpy.tables.tablefile import OPDEFS

ASSIGNMENT = """\
target = "8080"
files = ["x.asm"]
supplied = ["given.inc"]
link = ["secret.asm"]
[[test]]
name = "double"
call = "double"
registers.A = 4
expect_registers.A = 8
input_file = "keys.txt"
"""
TEACHERS = {
    "a.toml": ASSIGNMENT,
    "given.inc": "one equ 1",
    "secret.asm": " org 200h\n ret",
    "keys.txt": "k",
}
RIGHT = " include given.inc\n org 100h\ndouble: add a\n ret"


def project(changes):
    return MemoryFiles({name: text.encode() for name, text in (TEACHERS | changes).items()}, OPDEFS)


@pytest.mark.parametrize(
    ("submission", "path"), [(".", "x.asm"), ("x.asm", "x.asm"), ("ann", "ann/lab/X.ASM")]
)
def test_a_project_is_graded_without_the_disk(folder, submission, path):
    for source, score in ((RIGHT, 1), (RIGHT.replace("add a", "adi one"), 0)):
        grade = Grader("a.toml", [submission], files=project({path: source})).grade(submission)
        assert (grade.problems, grade.score) == ((), score)


@pytest.mark.parametrize("name", ["secret.asm", "keys.txt", "a.toml", "disk.inc"])
def test_neither_secrets_nor_the_disk_can_be_included(write, name):
    write("disk.inc", " nop")
    files = project({"x.asm": f" include {name}"})
    assert "cannot open use file" in Grader("a.toml", ["."], files=files).grade(".").problems[0]


def test_a_fault_in_the_assignment_has_its_line(folder):
    with pytest.raises(UsageError, match=r"a\.toml:11: test 1: .*pionts"):
        Grader("a.toml", [], files=project({"a.toml": ASSIGNMENT + "pionts = 2"}))


def test_a_test_is_replayed(folder):
    machine = Replay("a.toml", "double", ".", project({"x.asm": RIGHT})).start()
    assert (machine["A"], machine.pc, machine.steps) == (4, 0x100, 0)
    assert (machine.run().reason, machine["A"]) == ("returned", 8)


def test_nothing_is_imported_that_a_browser_lacks():
    code = """
import sys
from smalpy.grading.grader import Grader
from smalpy.grading.replay import Replay
grader = Grader("assignment.toml", [])
Replay("assignment.toml", grader.assignment.tests[0].name, "submissions/wrong").start().run()
print(grader.grade("submissions/wrong").score)
print(*sys.modules.keys() & "multiprocessing threading signal resource subprocess mmap".split())
"""
    sample = ROOT / "listings/assignment"
    done = subprocess.run([sys.executable, "-c", code], cwd=sample, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3\n\n", "")
