"""The lines that no test reached."""

import json
import re
from pathlib import Path

import pypdf
import pytest

from smalpy.grading.grader import Grader

SIGN = """\
 org 100h
sign: ora a
 jm minus
 mvi a,1
 ret
minus: mvi a,-1
; A comment does not split a range.
 ret
table: db 1,2
used: ret
spare: nop
"""
PLUS = 'call = "sign"\nregisters.A = 5\n'
MINUS = 'call = "sign"\nregisters.A = -5\n'
USED = 'call = "used"\n'


@pytest.fixture
def unreached(write):
    def lines(source, *tests, settings="", target="8080", submission="sub"):
        rows = "".join(f"[[test]]\n{test}\n" for test in tests)
        write("a.toml", f'target = "{target}"\nfiles = ["x.asm"]\n{settings}\n{rows}')
        write(f"{submission}/x.asm", source)
        grade = Grader("a.toml", []).grade(submission)
        return [f"{Path(path).name} {first}-{last}" for path, first, last in grade.unreached]

    return lines


def test_a_line_is_reached_if_any_test_runs_it(unreached):
    assert unreached(SIGN, PLUS, USED) == ["x.asm 6-8", "x.asm 11-11"]
    assert unreached(SIGN, PLUS, MINUS, USED) == ["x.asm 11-11"]


def test_a_hidden_test_leaves_no_trace(unreached):
    for secret in (PLUS, MINUS):
        assert unreached(SIGN, USED, secret + "hidden = true") == ["x.asm 2-8", "x.asm 11-11"]
        assert unreached(SIGN, secret + "hidden = true") == []


@pytest.mark.parametrize(
    ("source", "test"),
    [(SIGN, "max_size = 99"), (SIGN, 'call = "absent"'), (SIGN + " oops 1", PLUS)],
)
def test_nothing_is_said_if_nothing_ran(unreached, source, test):
    assert unreached(source, test) == []


@pytest.mark.parametrize("submission", ["sub", "."])
def test_only_the_students_files_count(unreached, write, submission):
    write("given.inc", "given: nop\n ret")
    write("driver.asm", " org 200h\ndriver: ret\n nop")
    write(f"{submission}/own.inc", " nop")
    source = " org 100h\nused: ret\n include given.inc\n include own.inc"
    shared = {
        "settings": 'supplied = ["given.inc"]\nlink = ["driver.asm"]',
        "submission": submission,
    }
    assert unreached(source, USED, **shared) == ["own.inc 1-1"]
    assert unreached(source, 'call = "driver"', **shared) == []


def test_a_macro_or_a_pseudo_instruction_is_one_line(unreached):
    source = ".macro leave\nret\nnop\n.end_macro\nused: li a0,0x12345\nleave\nleave"
    assert unreached(source, USED, target="riscv") == ["x.asm 7-7"]


def test_tests_that_link_different_files_add_up(unreached, write):
    write("more.asm", " org 200h\n nop")
    assert unreached(SIGN, PLUS, MINUS + 'link = ["more.asm"]') == ["x.asm 10-11"]


def test_the_reports(graded):
    tests = f"{PLUS}expect_registers.A = 2\n[[test]]\n{USED}"
    _, text = graded("8080", SIGN, tests, "", "--gradescope", "r.json", "--report", "r.html")
    assert text.endswith("  no test reached these lines:\n    sub/x.asm: 6-8, 11\n\n")
    results = json.loads(Path("r.json").read_text())
    assert results["output"] == "no test reached these lines:\n  sub/x.asm: 6-8, 11"
    assert results["extra_data"]["unreached"][0] == {"path": "sub/x.asm", "first": 6, "last": 8}
    assert results["score"] == 1
    assert "sub/x.asm: 6-8, 11" in Path("r.html").read_text()
    assert "no visible test reached" in graded("8080", SIGN, tests + "hidden = true")[1]
    assert "reached" not in graded("8080", SIGN, tests, "", "--test", "test 1")[1]


def test_the_handout_marks_only_the_students_lines(graded, write):
    write("given.inc", "given: daa")
    source, settings = SIGN + " include given.inc", 'supplied = ["given.inc"]'
    graded("8080", source, f"{PLUS}[[test]]\n{USED}", settings, "--listings", "out")
    lines = "".join(page.extract_text() for page in pypdf.PdfReader("out/sub.pdf").pages).split(
        "\n"
    )
    marked = [
        line.split()[-1] for line in lines if re.search(r"\d.*not run|not run.*[0-9A-F]{4}", line)
    ]
    assert marked == ["a,-1", "ret", "nop"]
    assert any(line.endswith("daa") for line in lines)


def test_a_long_list_is_cut_short(graded):
    source = " org 100h|" + " jmp $+4| nop|" * 20 + " hlt"
    assert graded("8080", source, 'output = "x"')[1].endswith(", 23, 25\n    and 8 more\n\n")
