"""With SMALPY_COMPILE=1, the busiest modules are compiled by mypyc. See docs/speed.md."""

import os

from setuptools import setup

COMPILED = {
    "assembler": "batches blocks calls conditionals data definitions handlers instructions labels "
    "leaving location macros objects onepass outcomes smal_macros state transcript",
    "cpu": "encoder fields groups match operands pseudo row_trie shapes",
    "link": "image objectfile",
    "listing": "columns lines pages smal_style",
    "source": "stack statement",
    "syntax": "dri_lines expressions nasm_lines numbers operand_list operators parser "
    "smal_lines splitter strings window word_lines",
    "tables": "opcodes pool symbols values",
}

if os.environ.get("SMALPY_COMPILE") == "1":
    from mypyc.build import mypycify

    paths = [f"smalpy/{key}/{name}.py" for key, names in COMPILED.items() for name in names.split()]
    setup(ext_modules=mypycify(paths, opt_level="2", debug_level="0", group_name="smalpy"))
else:
    setup()
