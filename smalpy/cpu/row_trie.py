"""Finding the rows that some operands fit, without trying them one by one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from smalpy.cpu.encoder import Keywords
from smalpy.cpu.groups import Group
from smalpy.cpu.match import Match
from smalpy.cpu.rows import Row

Shapes = Sequence[str]


class RowTrie:
    """Rows that start with the same operand are matched together."""

    def __init__(self) -> None:
        self.children: dict[str, tuple[Group, RowTrie]] = {}
        self.rows: list[int] = []  # Those that end here, by their order in the table.

    def add(self, order: int, row: Row) -> None:
        node = self
        for group in row.groups:
            if group.pattern not in node.children:
                node.children[group.pattern] = group, RowTrie()
            node = node.children[group.pattern][1]
        node.rows.append(order)


class Path(NamedTuple):
    """A way into a trie."""

    node: RowTrie
    choices: tuple[int, ...]  # The variant of each group passed.
    route: tuple[int, ...]  # Where the codes of each are, among the keywords.
    waiting: str  # The shapes so far of a group of several operands, each with its comma.
    operand_count: int  # How many operands such a group has with the next.


class Prospects:
    """The paths that are open after some operands.

    Operands that differ only in their keywords' codes, such as `[BX+1]` and `[SI+1]`, lead to the
    same prospects, so the work of finding and preparing their forms is done once.
    """

    def __init__(self, paths: Sequence[Path], keyword_count: int) -> None:
        self.paths = paths
        self.match: Match | None = None  # Of the rows that end here.
        self.steps: dict[str, tuple[Prospects, Keywords]] = {}
        self._keyword_count = keyword_count
        self._following: dict[tuple[object, ...], Prospects] = {}
        self._exits = [
            (path, group, child)
            for path in paths
            for group, child in path.node.children.values()
            if path.operand_count in group.operand_counts
        ]
        self._unfinished = [
            path
            for path in paths
            if any(
                path.operand_count < g.operand_counts[-1] for g, _ in path.node.children.values()
            )
        ]

    def add_step(self, shape: str) -> tuple[Prospects, Keywords]:
        """Work out where one more operand leads, and the codes of each way to read it."""
        taken = []
        keywords = []
        for index, (path, group, _) in enumerate(self._exits):
            for variant, codes in group[path.waiting + shape]:
                taken.append((index, variant))
                keywords.append(codes)
        key = (*taken, shape) if self._unfinished else tuple(taken)
        if key not in self._following:
            self._following[key] = self._after(taken, shape)
        step = self.steps[shape] = self._following[key], tuple(keywords)
        return step

    def _after(self, taken: Sequence[tuple[int, int]], shape: str) -> Prospects:
        paths = []
        for position, (index, variant) in enumerate(taken, self._keyword_count):
            path, _, child = self._exits[index]
            paths.append(Path(child, (*path.choices, variant), (*path.route, position), "", 1))
        for node, choices, route, waiting, count in self._unfinished:
            paths.append(Path(node, choices, route, f"{waiting}{shape} , ", count + 1))
        return Prospects(paths, self._keyword_count + len(taken))


def opening_prospects(rows: Sequence[Row]) -> Prospects:
    """The keywords start with what the mnemonic means in each row."""
    root = RowTrie()
    for order, row in enumerate(rows):
        root.add(order, row)
    return Prospects([Path(root, (), (), "", 1)], len(rows))
