#!/usr/bin/env python3
"""Print a varied, valid 8088 program in NASM's syntax: gen_8088.py LINES SEED.

Every line is an instruction, with operands drawn evenly from all the addressing modes, so few
lines repeat. Real programs repeat themselves far more.
"""

import random
import sys

BYTE_REGISTERS = "al cl dl bl ah ch dh bh".split()
WORD_REGISTERS = "ax cx dx bx sp bp si di".split()
SEGMENTS = "es cs ss ds".split()
BASES = "bx+si bx+di bp+si bp+di si+bx di+bp si di bp bx".split()
ARITHMETIC = "add or adc sbb and sub xor cmp mov mov mov test".split()
UNARY = "inc dec not neg mul imul div idiv".split()
SHIFTS = "rol ror rcl rcr shl sal shr sar".split()
JUMPS = "jmp jmp call jz jnz jc jnc ja jbe jg jle js jpo".split()
STRINGS = "movsb movsw cmpsb stosw lodsb scasw".split()
PLAIN = "ret retf nop cbw cwd clc std xlatb pushf lahf daa aam int3 iret".split()
EDGES = (0, 1, -1, 127, 128, -128, -129, 255, 256, 0x7FFF, 0xFF7F, 0xFF80, 0xFFFF)
LABEL_EVERY = 12


class Generator:
    def __init__(self, lines: int, seed: int) -> None:
        self.lines = lines
        self.random = random.Random(seed)
        self.line = 0

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def number(self, bits: int) -> str:
        value = self.random.choice(EDGES) if self.random.random() < 0.2 else None
        if value is None or not -(1 << bits - 1) <= value < 1 << bits:
            value = self.random.getrandbits(self.random.choice((4, 7, bits)))
        return self.pick(str(value), hex(value))

    def label(self) -> str:
        index = self.line // LABEL_EVERY + self.random.randint(-4, 4)
        return f"l{min(max(index, 0), (self.lines - 1) // LABEL_EVERY)}"

    def memory(self) -> str:
        base, number = self.pick(*BASES), self.number(16)
        address = self.pick(base, base, f"{base}+{number}", f"{base}+{number}", number)
        segment = f"{self.pick(*SEGMENTS)}:" if self.random.random() < 0.1 else ""
        return f"[{segment}{address}]".replace("+-", "-")

    def instruction(self) -> str:
        is_word = self.random.random() < 0.6
        registers, size = (WORD_REGISTERS, "word") if is_word else (BYTE_REGISTERS, "byte")
        register, other, memory = self.pick(*registers), self.pick(*registers), self.memory()
        sized = self.pick(register, f"{size} {memory}")
        number = self.number(16 if is_word else 8)
        word, operation = self.pick(*WORD_REGISTERS), self.pick(*ARITHMETIC)
        return self.pick(
            f"{operation} {register},{other}",
            f"{operation} {register},{memory}",
            f"{operation} {memory},{register}",
            f"{operation} {register},{number}",
            f"{operation} {sized},{number}",
            f"{self.pick(*UNARY)} {sized}",
            f"{self.pick(*SHIFTS)} {sized},{self.pick('1', 'cl')}",
            f"{self.pick('push', 'pop')} {self.pick(word, word, 'ds', 'word ' + memory)}",
            f"{self.pick(*JUMPS)} {self.label()}",
            self.pick(*PLAIN, f"int {self.number(8)}", f"rep {self.pick(*STRINGS)}"),
            self.pick(
                f"{self.pick('lea', 'lds', 'les')} {word},{memory}",
                f"xchg {register},{self.pick(other, memory)}",
                f"mov {self.pick('ds', 'es', 'ss')},{self.pick(word, memory)}",
                f"{self.pick('jmp', 'call')} {self.pick(word, memory, 'far ' + memory)}",
                f"in {self.pick('al', 'ax')},{self.pick('dx', self.number(8))}",
            ),
        )

    def program(self) -> str:
        rows = ["\tcpu 8086", "\torg 0x100"]
        for self.line in range(self.lines):  # noqa: B020
            label = "" if self.line % LABEL_EVERY else f"l{self.line // LABEL_EVERY}:"
            rows.append(f"{label}\t{self.instruction()}")
        return "\n".join(rows) + "\n"


if __name__ == "__main__":
    sys.stdout.write(Generator(int(sys.argv[1]), int(sys.argv[2])).program())
