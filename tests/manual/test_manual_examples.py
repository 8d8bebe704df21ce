"""Follows each page of the manual as a reader would.

A block that opens with a file's name in a comment is saved under that name. Each `smalpy` command
of an `sh` or `console` block is typed into a shell, and each `python` block that imports smalpy
is run.
"""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from manual_pages import BLOCK, PAGES, blocks
from support import ROOT, image, messages

SCRIPTS = sysconfig.get_path("scripts")
STAND_INS = tomllib.loads(Path(__file__).with_name("stand_ins.toml").read_text())
FILE_NAME = re.compile(r"[#;] ([\w-]+\.\w+)\b")
COMMAND = re.compile(r"(.*\| )?smalpy ")
PROMPT = "(smalpy) "

needs_shell = pytest.mark.skipif(not shutil.which("sh"), reason="the commands are for a shell")


@dataclass
class Step:
    command: str
    typed: str = ""
    shown: list[str] = field(default_factory=list)  # The output has these lines, among others.


def steps_of(page):
    steps = []
    for kind, text in BLOCK.findall(PAGES[page]):
        if kind in ("asm", "toml") and (name := FILE_NAME.match(text)):
            steps.append(Step(f"cat > {name[1]}", text))
        elif kind == "python" and "import smalpy" in text:
            steps.append(Step(f"python -c {shlex.quote(text)}"))
        elif kind == "sh":
            steps += [Step(line) for line in text.splitlines() if COMMAND.match(line)]
        elif kind == "console":
            # A block with no command of its own goes on with the session before it.
            for line in text.splitlines():
                if line.startswith("$ "):
                    steps.append(Step(line.removeprefix("$ ")))
                elif line.startswith(PROMPT):
                    steps[-1].typed += line.removeprefix(PROMPT) + "\n"
                else:
                    steps[-1].shown.append(line)
    return steps


def shell(command, typed=""):
    return subprocess.run(
        ["sh", "-ec", command],
        input=typed,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env={**os.environ, "PATH": SCRIPTS + os.pathsep + os.environ["PATH"]},
    )


def follow(step):
    done = shell(step.command, step.typed)
    report = f"$ {step.command}\n{done.stdout}"
    if any("error: " in line for line in step.shown):
        assert done.returncode, report
    elif step.command.startswith("smalpy grade") and done.returncode == 1:
        assert "Tests passed" in done.stdout, report  # Some submissions are meant to fail.
    else:
        assert not done.returncode and "error: " not in done.stdout, report
    printed = map(str.split, done.stdout.splitlines())
    for line in step.shown:
        assert line.split() in printed, f"{line}\nis missing or out of order in\n{report}"


@needs_shell
@pytest.mark.parametrize("page", sorted({*filter(steps_of, PAGES), *STAND_INS}))
def test_the_commands_do_what_the_page_shows(page, folder):
    shutil.copytree(ROOT / "listings", "listings")
    made = shell(STAND_INS.get(page, ""))
    assert not made.returncode, made.stdout
    steps = steps_of(page)
    assert steps
    for step in steps:
        follow(step)


@needs_shell
@pytest.mark.skipif(not shutil.which("make"), reason="there is no make")
def test_the_demo_runs_a_program_and_leaves_a_pdf(folder):
    shutil.copytree(ROOT / "listings", "listings")
    shutil.copy(ROOT / "Makefile", ".")
    os.mkdir(".venv-demo")
    os.symlink(SCRIPTS, ".venv-demo/bin")
    follow(
        Step(
            "make -o .venv-demo/ready demo",
            shown=blocks("README.md", "console")[0].split("\n")[1:2],
        )
    )
    assert Path("build/demo/primes.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("page", "target"),
    [
        ("8088-assemble", "8088-assemble"),
        ("chip8", "chip8"),
        ("common", "chip8"),
        ("gnu", "riscv"),
        ("hawk", "smal"),
        ("smal", "smal"),
    ],
)
def test_the_program_on_a_targets_page_assembles(page, target):
    (program,) = blocks(f"docs/targets/{page}.md", "asm")
    assert messages(program, target) == []


def test_the_syntax_tables_example(write):
    write("motorola.toml", blocks("docs/syntax-tables.md", "toml")[0])
    write("cpu.toml", 'syntax = "motorola.toml"')
    assert image("FCB $1F, %101, 9\nFCB *, 2*3", "cpu.toml") == bytes([0x1F, 5, 9, 3, 6])


def test_the_table_for_chippers_syntax_on_the_vip(write):
    write("vip.toml", *blocks("docs/systems/chip8.md", "toml"))
    assert image("LD V1, #2A\nSHR V1", "vip.toml") == bytes.fromhex("612A 8116")


def test_the_simplest_assignment(cli, write):
    write("a.toml", blocks("docs/grading.md", "toml")[0])
    write("next.asm", " org 100h ! mvi c,1 ! call 5 ! inr a ! mov e,a ! mvi c,2 ! jmp 5")
    assert cli("grade", "a.toml", "next.asm").status == 0
