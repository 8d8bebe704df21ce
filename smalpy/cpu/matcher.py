"""The one matcher: from a mnemonic and the shapes of its operands to the forms that fit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from operator import attrgetter

from smalpy.cpu.encoder import Encoder
from smalpy.cpu.groups import Codes, Group
from smalpy.cpu.row_trie import RowTrie, Shapes
from smalpy.cpu.rows import Row

_SIZE = attrgetter("size")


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
