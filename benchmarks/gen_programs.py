#!/usr/bin/env python3
"""Write a workload's inputs into the current folder: gen_programs.py KIND SIZE [TARGET] SEED."""

import random
import re
import sys
from pathlib import Path

from gen_8080 import Generator

import smalpy


def intel(lines: int) -> None:
    """An 8080 program, and the same in customasm's notation."""
    text = Generator(lines, int(sys.argv[-1])).program()
    Path("x.asm").write_text(text)
    for old, new in (
        (r"(?m)^\t(org\t100h|end)$", ""),
        (r"\b([0-9][0-9a-f]*)h\b", r"0x\1"),
        (r"\tdb\t'(.*)'", r'\t#d "\1"'),
        (r"\tds\t", r"\t#res "),
        (r"\tequ\t", " = "),
    ):
        text = re.sub(old, new, text)
    Path("x.custom").write_text(text)


def image(size: int) -> None:
    Path("x.bin").write_bytes(random.randbytes(size))


def disassembled(size: int, target: str) -> None:
    """Random bytes, disassembled, use every instruction and seldom repeat a line."""
    data = random.randbytes(size)
    Path("expected").write_bytes(data)
    Path("x.asm").write_text(smalpy.disassemble(data, target=target))


def y86(size: int) -> None:
    """Few random bytes are instructions of Y86, so these are encoded here."""
    names = "%rax %rcx %rdx %rbx %rsp %rbp %rsi %rdi".split()
    lines, code = [], bytearray()
    while len(code) < size:
        a, b, number = random.randrange(8), random.randrange(8), random.randrange(9999)
        both, quad = bytes([a << 4 | b]), number.to_bytes(8, "little")
        line, encoded = random.choice(
            [
                (f"addq {names[a]}, {names[b]}", b"\x60" + both),
                (f"rrmovq {names[a]}, {names[b]}", b"\x20" + both),
                (f"pushq {names[a]}", bytes([0xA0, a << 4 | 0xF])),
                (f"irmovq ${number}, {names[b]}", bytes([0x30, 0xF0 | b]) + quad),
                (f"mrmovq {number}({names[b]}), {names[a]}", b"\x50" + both + quad),
            ]
        )
        lines.append(f"\t{line}\n")
        code += encoded
    Path("x.asm").write_text("".join(lines))
    Path("expected").write_bytes(code)


def module_text(number: int, count: int) -> str:
    words = "".join(f" W M{(number + 1) % count}+{random.randrange(99)}\n" for _ in range(47))
    return f"M{number}:\n{words}"


def used_files(count: int) -> None:
    texts = [module_text(number, count) for number in range(count)]
    for number, text in enumerate(texts):
        Path(f"{number}.h").write_text(text)
    Path("x.a").write_text("".join(f' USE "{number}.h"\n' for number in range(count)))
    Path("expected").write_bytes(smalpy.assemble(text="".join(texts), format="bin").code)


def objects(count: int) -> None:
    texts = [module_text(number, count) for number in range(count)]
    for number, text in enumerate(texts):
        head = f" INT M{number}\n EXT M{(number + 1) % count}\n"
        Path(f"{number:05}.o").write_bytes(smalpy.assemble(text=head + text).code)
    Path("expected").write_bytes(smalpy.assemble(text="".join(texts), format="bin").code)


MAKERS = [intel, image, disassembled, y86, used_files, objects]


def main() -> None:
    kind, size, *more, seed = sys.argv[1:]
    random.seed(int(seed))
    next(maker for maker in MAKERS if maker.__name__ == kind)(int(size), *more)


if __name__ == "__main__":
    main()
