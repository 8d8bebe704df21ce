"""Inputs with which fuzzing once brought down the program, cut to their essentials."""

import pytest
from support import messages

import smalpy


@pytest.mark.parametrize(("target", "text"), [("8080", "a: =: 1"), ("chip8-chipper", "a =: 1")])
def test_a_source_gets_an_error(target, text):
    assert "error" in messages(text, target)[0]


def test_a_row_whose_operand_runs_into_a_word(cli, write):
    write("c.toml", 'extends = "lc3"\n[instructions]\n"FOO {b:reg}n" = "1101 000000000 b"')
    run = cli("targets", "c.toml")
    assert run.status == 1
    assert "this row can never match" in run.err


@pytest.mark.parametrize("target", ["riscv", "mips"])
@pytest.mark.parametrize("line", ["\x1c", "\u3000", " \u2003 nop"])
def test_an_operation_that_is_only_an_unusual_space(target, line):
    assert "error" in messages(f"nop\n{line}\n", target)[0]


def test_a_full_width_space_is_named():
    (error,) = smalpy.assemble(text="\u3000li a0, 1", target="riscv").diagnostics
    assert any("U+3000" in note.text for note in error.notes)


@pytest.mark.parametrize("medium", ["text", "html"])
def test_shared_bytes_are_listed_whether_or_not_they_are_used(medium):
    text = ".extern spare 4\n.extern count 4\nla $a0, count\n"
    result = smalpy.assemble(text=text, target="mips", listing="full")
    listing = result.write_listing(medium, tables=True)
    assert b"common" in listing and b"undefined" not in listing
