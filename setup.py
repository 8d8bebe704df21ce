"""With SMALPY_COMPILE=1, as in `make wheel`, mypyc compiles the assembler. See docs/speed.md."""

import os
from pathlib import Path

from setuptools import setup

# All that a pass runs, and then the few modules that write out each item of its code.
COMPILED = (
    *("tables/*", "syntax/*", "cpu/**/*", "assembler/**/*", "dialects/**/*"),
    *("source/reading", "source/stack", "source/statement"),
    *("objects/fixups", "objects/image", "objects/module", "objects/formats/smal_object"),
    *("linker/linker", "listing/columns", "listing/lines"),
    *("listing/writers/pages", "listing/writers/plain", "listing/writers/smal"),
)
EXCEPTIONS = (
    "tables/addresses",  # mypyc cannot extend `str`.
    # Other packages extend, copy or weakly refer to their classes, so those must be plain.
    *("tables/tablefile", "syntax/table", "assembler/assembly", "assembler/target"),
    # A sound program does not run these, so they would only lengthen the build.
    *("cpu/*decoder", "cpu/describe", "cpu/writing", "cpu/table/checks"),
    "assembler/instruction_faults",
    "**/__init__",
)


def compiled_files(root: Path) -> list[Path]:
    """mypyc would make a cached property an ordinary one, so a module with one stays in Python."""

    def matching(patterns: tuple[str, ...]) -> set[Path]:
        return {path for pattern in patterns for path in root.glob(f"{pattern}.py")}

    paths = sorted(matching(COMPILED) - matching(EXCEPTIONS))
    return [path for path in paths if "@cached_property" not in path.read_text("utf-8")]


if os.environ.get("SMALPY_COMPILE") == "1":
    from mypyc.build import mypycify

    paths = [str(path) for path in compiled_files(Path("smalpy"))]
    extensions = mypycify(paths, opt_level="2", debug_level="0", group_name="smalpy")
    setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
else:
    setup()
