"""The one matcher: from a mnemonic and the shapes of its operands to the forms that fit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from smalpy.cpu.encoder import Encoder
from smalpy.cpu.groups import Group
from smalpy.cpu.rows import Row

Codes = tuple[int | None, ...]


class _Node:
    """A trie of rows, so that those which start with the same operand are matched together."""

    def __init__(self) -> None:
        self.children: dict[str, tuple[Group, _Node]] = {}
        self.rows: list[tuple[int, Row, Codes]] = []


class Match(NamedTuple):
    name: str
    shapes: tuple[str, ...]
    encoders: Sequence[Encoder]  # The shortest first, and then as the table lists them.
    size_varies: bool
    depends_on_address: bool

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
                node = node.children.setdefault(group.pattern, (group, _Node()))[1]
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
            encoders = [encoder for *_, encoder in sorted(found)]
            match = Match(
                self.name,
                shapes,
                encoders,
                any(each.size_varies or each.size != encoders[0].size for each in encoders),
                any(each.depends_on_address for each in encoders),
            )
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
        for group, child in node.children.values():
            for count in group.operand_counts:
                if count <= len(shapes):
                    for variant, more in group[" , ".join(shapes[:count])]:
                        rest = shapes[count:]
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
