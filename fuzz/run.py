"""Coverage-guided fuzzing. It needs atheris, and is not part of CI.

    python fuzz/run.py SUBJECT FOLDER [libFuzzer's flags, such as -max_total_time=300]

SUBJECT is one of those in subjects.py, or the name of a target, whose sources are then fuzzed.
FOLDER keeps the corpus, which is seeded from the project's own files, and an input for each place
where something other than a SmalpyError was raised.
"""

import os
import re
import sys
import traceback
from pathlib import Path

import atheris


def fuzz(name: str, folder: str, *flags: str) -> None:
    from subjects import subject_named

    from smalpy import SmalpyError, limits

    subject = subject_named(name)
    os.makedirs(Path(folder, "corpus"), exist_ok=True)
    os.chdir(folder)
    seeds = [*subject.seeds()]
    for number, seed in enumerate(seeds):
        Path("corpus", f"seed{number}").write_bytes(seed)
    # Mutating single bytes would seldom spell a directive or a key.
    words = set(re.findall(r"[%.$@]?[A-Za-z_]{2,20}", b" ".join(seeds).decode("latin-1")))
    Path("words").write_text("".join(f'"{word}"\n' for word in sorted(words | {"\\x0a"})))
    # Smaller budgets keep a runaway input from taking the time of a thousand others.
    limits.EXPANSION_BASE, limits.MACRO_DEPTH, limits.IMAGE_BYTES = 5_000, 100, limits.MIB

    def run(data: bytes) -> None:
        try:
            subject.attempt(data or b"\0")
        except SmalpyError:
            pass
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            finding = Path(f"finding-{Path(where.filename).stem}-{where.lineno}")
            if not finding.exists() or len(data) < finding.stat().st_size:
                finding.write_bytes(data)
                finding.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")

    usual = ["-dict=words", "-timeout=20", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], "corpus", *usual, *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    # smalpy imports much of itself only when it is needed, so this lasts for the whole run.
    with atheris.instrument_imports(include=["smalpy"]):
        fuzz(*sys.argv[1:])
