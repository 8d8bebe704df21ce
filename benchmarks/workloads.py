"""What is timed."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple


class Workload(NamedTuple):
    name: str
    lines: int
    prepare: Callable[[Path, int], None]  # Writes the inputs into a folder, given a seed.
    arguments: list[str]
    library: str  # The same job as a Python statement.
    peer: list[str] | None = None  # A command that does it too, and writes the same bytes.


def _generate(script: str, arguments: list[object], name: str, folder: Path, seed: int) -> None:
    # In a process of its own, because children inherit this one's peak memory figure.
    command = [sys.executable, Path(__file__).with_name(script), *map(str, [*arguments, seed])]
    (folder / name).write_bytes(subprocess.check_output(command))


def all_workloads() -> Iterator[Workload]:
    for kind in ("data", "macro"):
        for lines in (200, 50_000, 500_000):
            yield Workload(
                f"smal {kind} {lines}",
                lines,
                partial(_generate, "gen_smal.py", [kind, lines], "x.a"),
                ["x.a"],
                "smalpy.assemble('x.a').listing",
            )
    for lines in (100, 2_500, 25_000):
        yield Workload(
            f"8080 {lines}",
            lines,
            partial(_generate, "gen_8080.py", [lines], "x.asm"),
            ["x.asm", "-t", "8080", "-o", "ours"],
            "smalpy.assemble('x.asm', target='8080', listing=False)",
            ["asm80", "x.asm", "-o", "theirs"],
        )
    for lines in (100, 20_000):
        yield Workload(
            f"8088 {lines}",
            lines,
            partial(_generate, "gen_8088.py", [lines], "x.asm"),
            ["x.asm", "-t", "8088", "-o", "ours"],
            "smalpy.assemble('x.asm', target='8088', listing=False)",
            ["nasm", "-w-all", "x.asm", "-o", "theirs"],
        )
    for lines in (5_000, 50_000):
        for medium, suffix in (("text", "l"), ("pdf", "pdf"), ("html", "html")):
            detail = True if medium == "text" else "full"
            yield Workload(
                f"listing {medium} {lines}",
                lines,
                partial(_generate, "gen_smal.py", ["data", lines], "x.a"),
                ["x.a", "-l", f"x.{suffix}"],
                f"smalpy.assemble('x.a', listing={detail!r}).write_listing({medium!r})",
            )
