#!/usr/bin/env python3
"""Write a RISC-V assignment, a class and its scores into this folder: gen_class.py COUNT SEED.

Each student has a different source of about 150 lines, with a recursive routine that sums the
numbers up to a0. Each of the ten tests takes about 1,500 steps. One student in four has a slip.
"""

import random
import sys
from pathlib import Path

ARGUMENTS = range(120, 130)
ROUTINE = """\
        .text
sum:    beqz    a0, done        # The sum up to 0 is 0.
        addi    sp, sp, -8
        sw      ra, 0(sp)
        sw      {kept}, 4(sp)
        mv      {kept}, a0
        addi    a0, a0, -1
        jal     sum
        add     a0, a0, {kept}
        lw      {kept}, 4(sp)
        lw      ra, 0(sp)
        addi    sp, sp, 8
done:   ret
"""
# What a slip replaces, what it puts there, and the score that is left.
SLIPS = [
    ("sp, sp, 8", "sp, sp, 4", 0),
    ("add     a0", "sub     a0", 0),
    ("add     a0", "ad      a0", 0),
    ("done:   ret", "        ret", 0),
    ("beqz    a0, done", "andi a0, a0, 127\n        beqz a0, done", 8),
]
SPARE = [
    "        addi    t{r}, t{r}, {n}",
    "        lw      a{r}, {n}(sp)",
    "        li      t{r}, {n}       # a count",
    "l{line}: bne    a{r}, t{r}, l{line}",
]


def write_assignment() -> None:
    tests = [
        f'[[test]]\nname = "sum up to {n}"\ncall = "sum"\nregisters = {{ a0 = {n} }}\n'
        f"expect_registers = {{ a0 = {n * (n + 1) // 2} }}\n"
        for n in ARGUMENTS
    ]
    head = 'title = "Recursion"\ntarget = "riscv"\nfiles = ["sum.s"]\n'
    Path("a.toml").write_text(head + "".join(tests))


def write_submission(folder: Path, has_slip: bool) -> int:
    """Return the score that it should get."""
    old, new, score = random.choice(SLIPS) if has_slip else ("", "", len(ARGUMENTS))
    routine = ROUTINE.format(kept=f"s{random.randrange(12)}").replace(old, new)
    spare = [
        random.choice(SPARE).format(r=random.randrange(7), n=random.randrange(2048), line=line)
        for line in range(137)
    ]
    folder.mkdir(parents=True)
    (folder / "sum.s").write_text(routine + "\n".join([*spare, ""]))
    return score


def main() -> None:
    count, seed = map(int, sys.argv[1:])
    random.seed(seed)
    write_assignment()
    scores = [write_submission(Path(f"class/{n:04}"), n % 4 == 0) for n in range(count)]
    Path("expected").write_text(" ".join(map(str, scores)))


if __name__ == "__main__":
    main()
