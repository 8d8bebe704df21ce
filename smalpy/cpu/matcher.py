"""The one matcher: from a mnemonic and the shapes of its operands to the forms that fit."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from operator import attrgetter, itemgetter

from smalpy.cpu.encoder import Encoder
from smalpy.cpu.groups import Codes, Group, Keywords, ShapeKinds
from smalpy.cpu.match import Match
from smalpy.cpu.row_trie import Prospects, opening_prospects
from smalpy.cpu.rows import Form, Row


class Mnemonic:
    def __init__(self, name: str, openings: dict[object, Prospects]) -> None:
        """Mnemonics with the same rows, such as a family's, share one of the `openings`."""
        self.name = name
        self.rows: list[Row] = []
        self.codes: list[Codes] = []  # What the name gives to the fields of each row's mnemonic.
        self._openings = openings
        self._start: tuple[ShapeKinds, Prospects, Keywords] | None = None
        self._known: dict[tuple[str, ...], tuple[Match, Keywords]] = {}

    def add(self, row: Row, codes: Codes) -> None:
        self.rows.append(row)
        self.codes.append(codes)

    def _prepare(self) -> tuple[ShapeKinds, Prospects, Keywords]:
        keywords = tuple(dict.fromkeys(filter(None, self.codes)))
        key = *self.rows, *[self._route(keywords, order) for order in range(len(self.rows))]
        if key not in self._openings:
            self._openings[key] = opening_prospects(self.rows, len(keywords))
        self._start = self.rows[0].cpu.shape_kinds, self._openings[key], keywords
        return self._start

    def _route(self, keywords: Keywords, order: int) -> tuple[int, ...]:
        """Where a row finds the codes of its mnemonic."""
        codes = self.codes[order]
        return (keywords.index(codes),) if codes else ()

    @cached_property
    def operand_counts(self) -> list[int]:
        choices = [[{*map(len, group.operands)} for group in row.groups] for row in self.rows]
        return sorted({sum(counts) for choice in choices for counts in product(*choice)})

    @property
    def usual_size(self) -> int:
        """A size for an instruction that matches no row."""
        return max(next(self.rows[0].forms()).size, 1)

    def match(self, shapes: tuple[str, ...]) -> tuple[Match, Keywords]:
        found = self._known.get(shapes)
        if found is None:
            found = self._known[shapes] = self.search(shapes)
        return found

    def search(self, shapes: Sequence[str], within: Sequence[Row] = ()) -> tuple[Match, Keywords]:
        """`within` holds the pseudo-instructions whose meaning is being matched."""
        kinds, prospects, keywords = self._start or self._prepare()
        for shape in shapes:
            kind, more = kinds.known.get(shape) or kinds.learn(shape)
            prospects = prospects.known.get(kind) or prospects.after(kind)
            if not prospects.paths:
                break
            keywords += more
        return prospects.match or self._own_match(prospects, keywords, within), keywords

    def _own_match(self, prospects: Prospects, keywords: Keywords, within: Sequence[Row]) -> Match:
        ends = [(i, path) for path in prospects.paths if not path.inside for i in path.node.rows]
        encoders, has_pseudo = [], False
        for order, path in sorted(ends, key=itemgetter(0)):
            row = self.rows[order]
            route = self._route(keywords, order) + path.route
            if row not in within:
                encoders.append(make_encoder(row.form(path.choices), route, keywords, within))
            has_pseudo |= bool(row.means)
        match = Match(sorted(encoders, key=attrgetter("size")))
        # The steps of a pseudo-instruction depend on its keywords, so others cannot share it.
        if not has_pseudo:
            prospects.match = match
        return match

    def furthest(self, shapes: Sequence[str]) -> tuple[int, list[Group]]:
        """For shapes that fit no row: how many operands do fit, and what may come next."""
        kinds, prospects, _ = self._prepare()
        best, paths = 0, prospects.paths
        for count, shape in enumerate(shapes, start=1):
            prospects = prospects.after(kinds.learn(shape)[0])
            if complete := [path for path in prospects.paths if not path.inside]:
                best, paths = count, complete
            elif not prospects.paths:
                break
        return best, [group for path in paths for group, _ in path.node.children.values()]


def make_encoder(
    form: Form, route: Sequence[int], keywords: Keywords, within: Sequence[Row] = ()
) -> Encoder:
    if not form.row.means:
        return Encoder(form, route)
    from smalpy.cpu.pseudo import PseudoEncoder  # It matches its steps with this module.

    return PseudoEncoder(form, route, keywords, within)
