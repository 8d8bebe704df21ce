"""Runs the tutorial: a block that starts with a file name is saved, a console block is typed."""

import re
import shlex

from support import ROOT, image

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)


def test_the_tutorial(cli, write):
    commands = 0
    for kind, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text()):
        if kind != "console":
            write(text.split()[1], text)
            continue
        for session in text.split("$ smalpy ")[1:]:
            command, *expected = session.splitlines()
            run = cli(*shlex.split(command))
            printed = [line.split() for line in (run.out.decode() + run.err).splitlines()]
            for line in expected:
                assert line.split() in printed
            commands += 1
    assert commands >= 6


def test_the_syntax_tables_example(write):
    write("motorola.toml", BLOCK.search((ROOT / "docs/syntax-tables.md").read_text())[2])
    write("cpu.toml", 'syntax = "motorola.toml"')
    assert image("FCB $1F, %101, 9\nFCB *, 2*3", "cpu.toml") == bytes([0x1F, 5, 9, 3, 6])
