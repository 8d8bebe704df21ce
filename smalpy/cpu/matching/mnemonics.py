"""Matching, which leads from a mnemonic and the shapes of its operands to the forms that fit."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, product
from operator import attrgetter, itemgetter

from smalpy.cpu.encoder import Encoder
from smalpy.cpu.matching.candidates import Candidates
from smalpy.cpu.matching.groups import Codes, Group, Keywords, ShapeKinds
from smalpy.cpu.matching.row_trie import TrieState, initial_state
from smalpy.cpu.table.forms import Form
from smalpy.cpu.table.rows import Row
from smalpy.tables.values import Item


class Mnemonic:
    def __init__(self, name: str, initial_states: dict[object, TrieState]) -> None:
        """Mnemonics with the same rows, such as a family's, share one of the `initial_states`."""
        self.name = name
        self.rows: list[Row] = []
        self.codes: list[Codes] = []  # What the name gives to the fields of each row's mnemonic.
        self._initial_states = initial_states
        self._start: tuple[ShapeKinds, TrieState, Keywords] | None = None
        self._float_bits: int | None = None

    def add(self, row: Row, codes: Codes) -> None:
        self.rows.append(row)
        self.codes.append(codes)

    def _prepare(self) -> tuple[ShapeKinds, TrieState, Keywords]:
        keywords = tuple(dict.fromkeys(filter(None, self.codes)))
        key = (
            *self.rows,
            *[self._keyword_indexes(keywords, order) for order in range(len(self.rows))],
        )
        if key not in self._initial_states:
            self._initial_states[key] = initial_state(self.rows, len(keywords))
        self._start = self.rows[0].cpu.shape_kinds, self._initial_states[key], keywords
        return self._start

    def _keyword_indexes(self, keywords: Keywords, order: int) -> tuple[int, ...]:
        """Where a row finds the codes of its mnemonic."""
        codes = self.codes[order]
        return (keywords.index(codes),) if codes else ()

    @property
    def operand_counts(self) -> list[int]:
        choices = [[{*map(len, group.operands)} for group in row.groups] for row in self.rows]
        return sorted({sum(counts) for choice in choices for counts in product(*choice)})

    @property
    def float_bits(self) -> int:
        """The width of its last operand if that is a floating-point number, and otherwise 0."""
        if self._float_bits is None:
            groups = self.rows[0].groups
            leaves = groups[-1].variants[0].leaves if groups else ()
            self._float_bits = leaves[-1].bits if leaves and leaves[-1].is_float else 0
        return self._float_bits

    @property
    def usual_size(self) -> int:
        """A size for an instruction that matches no row."""
        rows = chain(self.rows, self.rows[0].cpu.rows)
        first = next((row for row in rows if row.encoding), self.rows[0])
        return max(next(first.forms()).size, 1)

    def bare_items(self) -> list[Item]:
        """The code of its first form, with every operand's field zero."""
        form = next(self.rows[0].forms())
        return form.items([code or 0 for code in self.codes[0]] + [0] * len(form.leaves))

    def match(
        self, shapes: Sequence[str], within: Sequence[Row] = ()
    ) -> tuple[Candidates, Keywords]:
        """`within` holds the pseudo-instructions whose meaning is being matched."""
        kinds, state, keywords = self._start or self._prepare()
        for shape in shapes:
            kind, more = kinds.known.get(shape) or kinds.learn(shape)
            state = state.known.get(kind) or state.after(kind)
            if not state.paths:
                break
            keywords += more
        return state.candidates or self._find_candidates(state, keywords, within), keywords

    def _find_candidates(
        self, state: TrieState, keywords: Keywords, within: Sequence[Row]
    ) -> Candidates:
        key = keywords, tuple(within)
        if key in state.particular:
            return state.particular[key]
        ends = [(i, path) for path in state.paths if not path.inside for i in path.node.rows]
        real = [end for end in ends if not self.rows[end[0]].means]
        is_real_step = bool(within and real) and self.rows[0].cpu.real_steps
        encoders = []
        for order, path in sorted(real if is_real_step else ends, key=itemgetter(0)):
            row = self.rows[order]
            keyword_indexes = self._keyword_indexes(keywords, order) + path.keyword_indexes
            if row not in within:
                encoders.append(
                    make_encoder(row.form(path.choices), keyword_indexes, keywords, within)
                )
        candidates = Candidates(sorted(encoders, key=attrgetter("size")))
        if len(real) == len(ends):
            state.candidates = candidates
        else:
            state.particular[key] = candidates
        return candidates

    def furthest(self, shapes: Sequence[str]) -> tuple[int, list[Group]]:
        """For shapes that fit no row: how many operands do fit, and what may come next."""
        kinds, state, _ = self._prepare()
        best, paths = 0, state.paths
        for count, shape in enumerate(shapes, start=1):
            state = state.after(kinds.learn(shape)[0])
            if complete := [path for path in state.paths if not path.inside]:
                best, paths = count, complete
            elif not state.paths:
                break
        return best, [group for path in paths for group, _ in path.node.children.values()]


def make_encoder(
    form: Form, keyword_indexes: Sequence[int], keywords: Keywords, within: Sequence[Row] = ()
) -> Encoder:
    if not form.row.means:
        return Encoder(form, keyword_indexes)
    from smalpy.cpu.pseudo import PseudoEncoder  # It matches its steps with this module.

    return PseudoEncoder(form, keyword_indexes, keywords, within)
