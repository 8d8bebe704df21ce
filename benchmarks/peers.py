"""Other tools that do the same jobs. Each is timed if a command of its name is on the PATH."""

from pathlib import Path
from typing import NamedTuple

RULES = str(Path(__file__).with_name("programs") / "8080.rules")
# The tools that read each target's sources. RARS and MARS are jars, so each needs a script.
ASSEMBLERS = {"8088": "nasm", "x86": "nasm", "riscv": "rars", "mips": "mars"}
SIMULATORS = {"riscv": ["rars"], "mips": ["mars", "spim"]}


class Peer(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    agrees: str  # An expression as in outputs.py. What the peer printed is in PROGRAM.said.


def _writing(program: str, *arguments: str) -> Peer:
    # The tools differ in whether space that is reserved at either end is written as zeros.
    return Peer(program, arguments, f"same_but_for_padding('ours', '{program}.out')")


ASM80 = _writing("asm80", "x.asm", "-o", "asm80.out")
CUSTOMASM = _writing("customasm", RULES, "x.custom", "-q", "-f", "binary", "-o", "customasm.out")


def assemblers(target: str, source: str) -> list[Peer]:
    program = ASSEMBLERS.get(target)
    if program == "nasm":
        return [_writing(program, "-w-all", f"-I{Path(source).parent}/", source, "-o", "nasm.out")]
    if not program:
        return []
    dump = ("a", "nc", "ae1", "dump", ".text", "Binary", f"{program}.out", source)
    return [Peer(program, dump, f"b'' != read('{program}.out') in read('ours')")]


def simulators(target: str, source: str, printed: str) -> list[Peer]:
    """Our own output is checked against the same text."""
    return [
        Peer(
            program,
            ("-stext", "1000000", "-file", source) if program == "spim" else ("nc", source),
            f"{printed} in read('{program}.said')",
        )
        for program in SIMULATORS.get(target, [])
    ]
