"""The line splitters, by the names that syntax tables give them."""

from importlib import import_module

from smalpy.syntax.splitter import Instructions, Splitter
from smalpy.syntax.table import Syntax

_SPLITTERS = {
    "smal": ("smal_lines", "SmalSplitter"),
    "words": ("word_lines", "WordSplitter"),
    "columns": ("word_lines", "ColumnSplitter"),
    "nasm": ("nasm_lines", "NasmSplitter"),
    "dri": ("dri_lines", "DriSplitter"),
}


def splitter_for(syntax: Syntax, instructions: Instructions) -> Splitter:
    module, name = _SPLITTERS[syntax.splitter]
    kind: type[Splitter] = getattr(import_module(f"smalpy.syntax.{module}"), name)
    return kind(syntax, instructions)
