"""The line splitters, by the names that syntax tables give them."""

from smalpy.syntax.dri_lines import DriSplitter
from smalpy.syntax.nasm_lines import NasmSplitter
from smalpy.syntax.smal_lines import SmalSplitter
from smalpy.syntax.splitter import Splitter
from smalpy.syntax.word_lines import ColumnSplitter, WordSplitter

SPLITTERS: dict[str, type[Splitter]] = {
    "smal": SmalSplitter,
    "words": WordSplitter,
    "columns": ColumnSplitter,
    "nasm": NasmSplitter,
    "dri": DriSplitter,
}
