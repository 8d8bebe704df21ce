"""Finding the rows that some operands fit, without trying them one by one."""

from __future__ import annotations

from operator import itemgetter

from smalpy.cpu.groups import Codes, Group
from smalpy.cpu.rows import Row

Shapes = tuple[str, ...]

_ROW_ORDER = itemgetter(0)

# A way through a trie: the variant of each group passed, their codes, and the node reached.
_Path = tuple[tuple[int, ...], Codes, "RowTrie"]


class RowTrie:
    """Rows that start with the same operand are matched together."""

    def __init__(self, earlier: Shapes = ()) -> None:
        """A node inside a group of several operands knows the `earlier` ones."""
        self.children: dict[str, tuple[Group, RowTrie]] = {}
        self.rows: list[int] = []  # Those that end here, by their order in the table.
        self._earlier = earlier
        self._steps: dict[str, list[_Path]] = {}

    def add(self, order: int, row: Row) -> None:
        node = self
        for group in row.groups:
            if group.pattern not in node.children:
                node.children[group.pattern] = group, RowTrie()
            node = node.children[group.pattern][1]
        node.rows.append(order)

    def search(self, shapes: Shapes) -> list[tuple[int, tuple[int, ...], Codes]]:
        """Each row that fits, in order, with the variant of each of its groups and their codes."""
        paths: list[_Path] = self.steps(shapes[0]) if shapes else [((), (), self)]
        for shape in shapes[1:]:
            earlier = paths
            paths = []
            for choices, codes, node in earlier:
                for choice, more, child in node.steps(shape):
                    paths.append((choices + choice, codes + more, child))
        found = []
        for choices, codes, node in paths:
            for order in node.rows:
                found.append((order, choices, codes))
        if len(found) > 1:
            found.sort(key=_ROW_ORDER)
        return found

    def steps(self, shape: str) -> list[_Path]:
        steps = self._steps.get(shape)
        if steps is None:
            steps = self._steps[shape] = self._find_steps(shape)
        return steps

    def _find_steps(self, shape: str) -> list[_Path]:
        shapes = (*self._earlier, shape)
        joined, count = " , ".join(shapes), len(shapes)
        steps: list[_Path] = []
        may_go_on = False
        for group, child in self.children.values():
            if count in group.operand_counts:
                for variant, codes in group[joined]:
                    steps.append(((variant,), codes, child))
            if count < group.operand_counts[-1]:
                may_go_on = True
        if may_go_on:
            inside = RowTrie(shapes)
            inside.children = self.children
            steps.append(((), (), inside))
        return steps
