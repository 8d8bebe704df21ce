"""The string pool."""

from collections.abc import Callable


class StringPool(dict[str, str]):
    """Maps each spelling of a name to one shared handle: `pool["loop"]`.

    Handles key the symbol and opcode tables, and serve as relocation bases.
    """

    def __init__(self, fold: Callable[[str], str]) -> None:
        self._fold = fold

    def __missing__(self, spelling: str) -> str:
        folded = self._fold(spelling)
        handle = self[spelling] = spelling if folded == spelling else folded
        return handle
