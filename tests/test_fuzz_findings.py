"""Inputs with which fuzzing once brought down the program, cut to their essentials."""

import pytest
from support import messages


@pytest.mark.parametrize(("target", "text"), [("8080", "a: =: 1"), ("chip8-chipper", "a =: 1")])
def test_a_source_gets_an_error(target, text):
    assert "error" in messages(text, target)[0]


def test_a_row_whose_operand_runs_into_a_word(cli, write):
    write("c.toml", 'extends = "lc3"\n[instructions]\n"FOO {b:reg}n" = "1101 000000000 b"')
    run = cli("targets", "c.toml")
    assert run.status == 1
    assert "this row can never match" in run.err
