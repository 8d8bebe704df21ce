"""The line splitters, by the names that syntax tables give them."""

from smalpy.syntax.smal_lines import SmalSplitter
from smalpy.syntax.splitter import Splitter
from smalpy.syntax.table import Syntax

_SPLITTERS: dict[str, type[Splitter]] = {"smal": SmalSplitter}


def make_splitter(syntax: Syntax) -> Splitter:
    return _SPLITTERS[syntax.splitter](syntax)
