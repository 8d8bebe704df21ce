"""Decoding a few instructions, without first building every form of a large table."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

from smalpy.cpu.decoder import Decoded, Decoder, Template
from smalpy.cpu.matching.groups import Group
from smalpy.cpu.table.bits import Term, parse_terms
from smalpy.cpu.table.cpu import Cpu
from smalpy.cpu.table.forms import Form
from smalpy.cpu.table.patterns import PLACEHOLDER, OperandTypes
from smalpy.cpu.table.rows import Row

# What is known of some bits before their fields are: the width, the fixed bits, and their value.
_Outline = tuple[int, int, int]
_EMPTY = 0, 0, 0
_MOST_OUTLINES = 256  # Of more than this, only the widths are kept.


class LazyDecoder:
    """A row's forms are built when a first cell comes that could start it."""

    def __init__(
        self, cpu: Cpu, tiers: Sequence[Sequence[Row]], rank: Callable[[Form], Any]
    ) -> None:
        """The first tier that can read some cells does so, with its form of the lowest rank."""
        self.longest = 1  # No form has more cells.
        self._cpu = cpu
        self._rank = rank
        self._outliner = _Outliner(cpu.types)
        self._tiers = [[(row, self._first_cells(row)) for row in tier] for tier in tiers]
        self._distinct = cache(_distinct_variants)
        self._templates_of = cache(self._build_templates)
        self._decoder_of = cache(self._build_decoder)
        self._decoder_for = cache(self._choose_decoder)

    def first_reading(self, cells: Sequence[int]) -> Decoded | None:
        for tier in range(len(self._tiers)):
            if decoded := next(self._decoder_for(tier, cells[0]).readings(cells), None):
                return decoded
        return None

    def _choose_decoder(self, tier: int, cell: int) -> Decoder:
        starts = self._tiers[tier]
        rows = [row for row, tests in starts for mask, bits in tests if cell & mask == bits]
        return self._decoder_of(*dict.fromkeys(rows))

    def _build_decoder(self, *rows: Row) -> Decoder:
        templates = [template for row in rows for template in self._templates_of(row)]
        return Decoder(sorted(templates, key=lambda template: self._rank(template.form)))

    def _build_templates(self, row: Row) -> list[Template]:
        return [Template(row.form(each)) for each in product(*map(self._distinct, row.groups))]

    def _first_cells(self, row: Row) -> set[tuple[int, int]]:
        """Masks and the bits under them, one of which the first cell of each form must have."""
        cell, outliner, kinds = self._cpu.cell, self._outliner, _kinds_in(row.pattern)
        for kind in sorted({*kinds.values()} - self._cpu.types.specs.keys()):
            row.spec.fail_unknown("operand type", kind, self._cpu.types.specs)
        widths = [max(outliner.of_term(term, kinds))[0] for item in row.terms for term in item]
        self.longest = max(self.longest, sum(widths) // cell)
        tests = set()
        for item in row.terms:
            outlines = outliner.of_terms(item, kinds)
            for width, mask, bits in outlines - {_EMPTY}:
                shift = max(width - cell, 0) if self._cpu.is_big_endian else 0
                mask = mask >> shift & (1 << cell) - 1
                tests.add((mask, bits >> shift & mask))
            if _EMPTY not in outlines:
                break
        return tests


def _distinct_variants(group: Group) -> list[int]:
    """The positions of the variants that are not just other spellings of earlier ones."""
    positions: dict[object, int] = {}
    for position, variant in enumerate(group.variants):
        key = variant.leaves, *[(name, *pieces) for name, pieces in variant.bits().items()]
        positions.setdefault(key, position)
    return [*positions.values()]


def _kinds_in(pattern: str) -> dict[str, str]:
    return {name: kind or name for name, kind in PLACEHOLDER.findall(pattern)}


class _Outliner:
    """Finds all that some bits may be, and perhaps more, without expanding any choice."""

    def __init__(self, types: OperandTypes) -> None:
        self._types = types
        self._of_part = cache(self._find_part)

    def of_terms(self, terms: Sequence[Term], kinds: dict[str, str]) -> set[_Outline]:
        """`kinds` gives the type of each operand that the terms can name."""
        joined: set[_Outline] = {_EMPTY}
        for term in terms:
            joined = {
                (total + width, mask << width | more_mask, bits << width | more_bits)
                for width, more_mask, more_bits in self.of_term(term, kinds)
                for total, mask, bits in joined
            }
            if len(joined) > _MOST_OUTLINES:
                joined = {(width, 0, 0) for width, _, _ in joined}
        return joined

    def of_term(self, term: Term, kinds: dict[str, str]) -> set[_Outline]:
        if term.constant:
            width, _, value = term.constant
            return {(width, (1 << width) - 1, value)}
        if term.high is not None:
            return {(term.high - term.low + 1, 0, 0)}
        name, _, part = term.name.partition(".")
        return self._of_part(kinds[name], part)

    def _find_part(self, kind: str, part: str) -> set[_Outline]:
        if field := self._types.fields.get(kind):
            return {_EMPTY if part else (field.bits, 0, 0)}
        spec = self._types.specs[kind]
        outlines: set[_Outline] = set()
        for pattern, form in spec.entries["forms"].items():
            given, kinds = form if isinstance(form, dict) else {"": form}, _kinds_in(pattern)
            if part in given:
                outlines |= self.of_terms(parse_terms(given[part], spec), kinds)
            else:
                inherited = [self._of_part(each, part) for each in kinds.values() if part]
                outlines.update(*inherited or [{_EMPTY}])
        return outlines or {_EMPTY}
