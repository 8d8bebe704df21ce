"""Print every example's listing beside it, and two as PDF: `make listings`."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import smalpy
from smalpy.cli.main import main

EPOCH = "1798891200"  # A fixed date, so that a listing changes only when its content does.
HERE = Path(__file__).resolve().parent
SOURCE_SUFFIXES = (".a", ".asm", ".mas", ".s", ".ys")


def text_listings() -> Iterator[tuple[Path, bytes]]:
    for source in sorted(path for path in HERE.glob("*/*") if path.suffix in SOURCE_SUFFIXES):
        with contextlib.chdir(source.parent):
            result = smalpy.assemble(source.name)
        if result.diagnostics:
            raise SystemExit("\n".join(map(str, result.diagnostics)))
        yield source.with_suffix(".l"), result.listing.encode()


def project_pdf() -> bytes:
    with contextlib.chdir(HERE / "8080"):
        result = smalpy.assemble("powers.asm", listing="full")
    return result.write_listing("pdf", files=True)


def print_counted_run() -> None:
    with contextlib.chdir(HERE / "lc3"):
        if status := main(["run", "ones.asm", "--bits", "-l", "ones.pdf"]):
            raise SystemExit(status)


if __name__ == "__main__":
    os.environ["SOURCE_DATE_EPOCH"] = EPOCH
    for path, listing in text_listings():
        path.write_bytes(listing)
    (HERE / "8080/powers.pdf").write_bytes(project_pdf())
    print_counted_run()
