"""Inputs with which fuzzing once brought down the program, cut to their essentials."""

import pytest
from support import messages


@pytest.mark.parametrize(("target", "text"), [("8080", "a: =: 1"), ("chip8-chipper", "a =: 1")])
def test_a_source_gets_an_error(target, text):
    assert "error" in messages(text, target)[0]
