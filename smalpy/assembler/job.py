"""What the passes of one assembly share."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

from smalpy.diagnostics.suggest import Suggester
from smalpy.source.reading import read_text
from smalpy.source.search import SearchPath
from smalpy.source.stack import Block
from smalpy.syntax.parser import Parser
from smalpy.syntax.splitters import make_splitter
from smalpy.tables.opcodes import OpcodeTable
from smalpy.tables.pool import StringPool
from smalpy.tables.symbols import SymbolTable
from smalpy.tables.tablefile import BUNDLED_HEADERS
from smalpy.targets import Target

if TYPE_CHECKING:
    from smalpy.assembler.macros import Macro


class Job:
    """The tables, the files, and everything that has been parsed."""

    def __init__(self, target: Target, path: str, text: str, use_folders: Sequence[str]) -> None:
        self.target = target
        self.syntax = syntax = target.syntax
        self.pool = StringPool(syntax.fold_name)
        self.symbols = SymbolTable(self.pool)
        self.opcodes = OpcodeTable(syntax.directives)
        self.parser = Parser(syntax, self.symbols)
        self.splitter = make_splitter(syntax)
        self.search_path = SearchPath(use_folders, BUNDLED_HEADERS)
        self.suggester = Suggester()
        self.main = self.splitter.file_block(text, path)
        self.files: dict[str, Block] = {path: self.main}
        self.source_lines = len(self.main.statements)
        # A definition met again is the same macro, so its parses and expansions still serve.
        self.macros: dict[Hashable, Macro] = {}

    def file(self, path: str) -> Block:
        """A file's statements. It is read once, so every pass sees the same text."""
        if path not in self.files:
            self.files[path] = self.splitter.file_block(read_text(path), path)
            self.source_lines += len(self.files[path].statements)
        return self.files[path]
