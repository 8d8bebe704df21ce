"""The one matcher: from a mnemonic and the shapes of its operands to the forms that fit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product

from smalpy.cpu.encoder import Encoder
from smalpy.cpu.groups import Group
from smalpy.cpu.rows import Row

Codes = tuple[int | None, ...]


class _Node:
    """A trie of rows, so that those which start with the same operand are matched together."""

    def __init__(self) -> None:
        self.children: dict[str, tuple[Group, _Node]] = {}
        self.rows: list[tuple[int, Row, Codes]] = []
        self.operand_counts: list[int] = []
        self._steps: dict[tuple[str, ...], list[tuple[int, Codes, _Node]]] = {}

    def child(self, group: Group) -> _Node:
        self.operand_counts = sorted({*self.operand_counts, *group.operand_counts})
        return self.children.setdefault(group.pattern, (group, _Node()))[1]

    def steps(self, shapes: tuple[str, ...]) -> list[tuple[int, Codes, _Node]]:
        """Each way in which these operands make one group: its variant, codes and next node."""
        if shapes not in self._steps:
            self._steps[shapes] = [
                (variant, codes, child)
                for group, child in self.children.values()
                if len(shapes) in group.operand_counts
                for variant, codes in group[" , ".join(shapes)]
            ]
        return self._steps[shapes]


class Match:
    """The forms that fit: the shortest first, and then as the table lists them."""

    def __init__(self, name: str, shapes: tuple[str, ...], encoders: Sequence[Encoder]) -> None:
        self.name = name
        self.shapes = shapes
        self.encoders = encoders
        self.size_varies = self.depends_on_address = False
        for encoder in encoders:
            self.size_varies |= encoder.size_varies or encoder.size != encoders[0].size
            self.depends_on_address |= encoder.depends_on_address

    @property
    def hopeful(self) -> Encoder:
        """The form to assume while a value is unknown: the shortest that the table will bet on."""
        for encoder in self.encoders:
            if all(field.only != "known-number" for _, field in encoder.holes):
                return encoder
        return self.encoders[0]


class Mnemonic:
    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[tuple[Row, Codes]] = []
        self._matches: dict[tuple[str, ...], Match] = {}

    @cached_property
    def _root(self) -> _Node:
        root = _Node()
        for order, (row, codes) in enumerate(self.rows):
            node = root
            for group in row.groups:
                node = node.child(group)
            node.rows.append((order, row, codes))
        return root

    @cached_property
    def operand_counts(self) -> list[int]:
        choices = [[group.operand_counts for group in row.groups] for row, _ in self.rows]
        return sorted({sum(counts) for choice in choices for counts in product(*choice)})

    @property
    def usual_size(self) -> int:
        """A size for an instruction that matches no row."""
        return max(next(self.rows[0][0].forms()).size, 1)

    def match(self, shapes: tuple[str, ...], within: Sequence[Row] = ()) -> Match:
        """`within` holds the pseudo-instructions whose meaning is being matched."""
        match = None if within else self._matches.get(shapes)
        if match is None:
            found: list[tuple[int, int, int, Encoder]] = []
            self._search(self._root, shapes, (), (), found, within)
            match = Match(self.name, shapes, [each[-1] for each in sorted(found)])
            if not within:
                self._matches[shapes] = match
        return match

    def _search(
        self,
        node: _Node,
        shapes: tuple[str, ...],
        choices: tuple[int, ...],
        codes: Codes,
        found: list[tuple[int, int, int, Encoder]],
        within: Sequence[Row],
    ) -> None:
        if not shapes:
            for order, row, head_codes in node.rows:
                if row in within:
                    continue
                encoder = make_encoder(row, choices, head_codes + codes, within)
                found.append((encoder.size, order, len(found), encoder))
        for count in node.operand_counts:
            if count <= len(shapes):
                rest = shapes[count:]
                for variant, more, child in node.steps(shapes[:count]):
                    self._search(child, rest, (*choices, variant), codes + more, found, within)

    def furthest(self, shapes: tuple[str, ...]) -> tuple[int, list[Group]]:
        """For shapes that fit no row: how many operands do fit, and what may come next."""
        reached: list[tuple[int, _Node]] = [(0, self._root)]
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
