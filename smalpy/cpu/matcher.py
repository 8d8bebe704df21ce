"""The one matcher: from a mnemonic and the shapes of its operands to the forms that fit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from operator import attrgetter, itemgetter

from smalpy.cpu.encoder import Encoder
from smalpy.cpu.groups import Codes, Group
from smalpy.cpu.rows import Row

Shapes = tuple[str, ...]

_ROW_ORDER = itemgetter(0)
_SIZE = attrgetter("size")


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


class Match:
    """The forms that fit: the shortest first, and then as the table lists them."""

    __slots__ = ("depends_on_address", "encoders", "size_varies")

    def __init__(self, encoders: Sequence[Encoder]) -> None:
        self.encoders = encoders
        self.size_varies = self.depends_on_address = False
        for encoder in encoders:
            if encoder.size_varies or encoder.size != encoders[0].size:
                self.size_varies = True
            if encoder.depends_on_address:
                self.depends_on_address = True

    @property
    def hopeful(self) -> Encoder:
        """The form to assume while a value is unknown: the shortest that the table will bet on."""
        for encoder in self.encoders:
            if all(field.only != "known-number" for _, field in encoder.form.holes):
                return encoder
        return self.encoders[0]


class Mnemonic:
    def __init__(self, name: str, tries: dict[tuple[Row, ...], RowTrie]) -> None:
        """Mnemonics with the same rows, such as a family's, share one of the `tries`."""
        self.name = name
        self.rows: list[tuple[Row, Codes]] = []
        self._tries = tries
        self._matches: dict[Shapes, Match] = {}

    @cached_property
    def _root(self) -> RowTrie:
        rows = tuple([row for row, _ in self.rows])
        if rows not in self._tries:
            root = RowTrie()
            for order, row in enumerate(rows):
                root.add(order, row)
            self._tries[rows] = root
        return self._tries[rows]

    @cached_property
    def operand_counts(self) -> list[int]:
        choices = [[group.operand_counts for group in row.groups] for row, _ in self.rows]
        return sorted({sum(counts) for choice in choices for counts in product(*choice)})

    @property
    def usual_size(self) -> int:
        """A size for an instruction that matches no row."""
        return max(next(self.rows[0][0].forms()).size, 1)

    def match(self, shapes: Shapes, within: Sequence[Row] = ()) -> Match:
        """`within` holds the pseudo-instructions whose meaning is being matched."""
        match = None if within else self._matches.get(shapes)
        if match is None:
            encoders = []
            for order, choices, codes in self._root.search(shapes):
                row, head_codes = self.rows[order]
                if row not in within:
                    encoders.append(make_encoder(row, choices, head_codes + codes, within))
            if len(encoders) > 1:
                encoders.sort(key=_SIZE)
            match = Match(encoders)
            if not within:
                self._matches[shapes] = match
        return match

    def furthest(self, shapes: Shapes) -> tuple[int, list[Group]]:
        """For shapes that fit no row: how many operands do fit, and what may come next."""
        reached: list[tuple[int, RowTrie]] = [(0, self._root)]
        for position, node in reached:
            for group, child in node.children.values():
                for end in (position + count for count in group.operand_counts):
                    if end <= len(shapes) and group[" , ".join(shapes[position:end])]:
                        reached.append((end, child))
        best = max(position for position, _ in reached)
        nodes = [node for position, node in reached if position == best]
        return best, [group for node in nodes for group, _ in node.children.values()]


def make_encoder(
    row: Row, choices: tuple[int, ...], codes: Codes, within: Sequence[Row] = ()
) -> Encoder:
    if not row.means:
        return Encoder(row.form(choices), codes)
    from smalpy.cpu.pseudo import PseudoEncoder  # It matches its steps with this module.

    return PseudoEncoder(row.form(choices), codes, within)
