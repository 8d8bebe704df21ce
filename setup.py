"""With SMALPY_COMPILE=1, the busiest modules are compiled by mypyc. See docs/speed.md."""

import os

from setuptools import setup

COMPILED = {
    "assembler": "instructions labels onepass operations parsing",
    "assembler/directives": "blocks conditionals data definitions items location",
    "assembler/macros": "arguments borrowed calls definition leaving overloads",
    "assembler/passes": "counter input_stack names reporter state transcript",
    "cpu": "encoder pseudo",
    "cpu/matching": "candidates groups operands row_trie shapes",
    "cpu/table": "fields",
    "dialects/dri": "lines",
    "dialects/gnu": "lines",
    "dialects/hack": "lines operands",
    "dialects/nasm": "addresses floats lines macros",
    "dialects/smal": "conditions lines",
    "listing": "columns lines",
    "listing/writers": "pages smal",
    "objects": "image module",
    "objects/formats": "smal_object",
    "source": "stack statement",
    "syntax": "expressions numbers operand_list operators parser splitter strings window "
    "word_splitter",
    "tables": "opcodes pool symbols values",
}

if os.environ.get("SMALPY_COMPILE") == "1":
    from mypyc.build import mypycify

    paths = [f"smalpy/{key}/{name}.py" for key, names in COMPILED.items() for name in names.split()]
    setup(ext_modules=mypycify(paths, opt_level="2", debug_level="0", group_name="smalpy"))
else:
    setup()
