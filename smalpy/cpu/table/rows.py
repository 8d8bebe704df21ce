"""A row of `[instructions]`, and the forms that it stands for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, product
from typing import TYPE_CHECKING

from smalpy.cpu.matching.groups import Group
from smalpy.cpu.table.bits import CONSTANT, Piece, Term, parse_terms, resolve
from smalpy.cpu.table.fields import Field
from smalpy.cpu.table.patterns import (
    MOST_VARIANTS,
    PLACEHOLDER,
    check_names_differ,
    split_at_commas,
)
from smalpy.cpu.table.timing import Cycles, read_timing
from smalpy.cpu.table.variants import Joined, Variant
from smalpy.tables.tablefile import Section
from smalpy.tables.values import BYTE_ITEMS, WIDEST_ITEM, Item

if TYPE_CHECKING:
    from smalpy.cpu.table.cpu import Cpu

# The name that rows without a mnemonic are filed under. No program can spell it.
NO_MNEMONIC = " "

_MNEMONIC = re.compile(rf"\s*((?:{PLACEHOLDER.pattern}|[\w.:])+)")
# An operand in `means`. With a number added, it is a later name of its list.
MENTION = re.compile(r"\{\s*(\w+)\s*(?::\s*\w+\s*|\+\s*([0-9]{1,9})\s*)?\}")
_COMMA = Variant((", ",))
_BLANK = Variant((" ",))


class Row:
    """One row. To keep start-up short, its operands and bits are parsed only when first used."""

    def __init__(self, cpu: Cpu, pattern: str, spec: Section) -> None:
        self.cpu = cpu
        self.pattern = pattern
        self.spec = spec
        if not spec.get("mnemonic", True):
            self.mnemonic_pattern, self.operand_pattern = NO_MNEMONIC, pattern.strip()
        elif match := _MNEMONIC.match(pattern):
            self.mnemonic_pattern, self.operand_pattern = match[1], pattern[match.end() :].strip()
        else:
            spec.fail("a row starts with a mnemonic, unless it says mnemonic = false")
        self.encoding = spec.get("bits", "")
        self.means = spec.lines("means")
        self.is_alias = spec.get("alias", False)
        self._has_exceptions = bool(spec.get("unless", {}))
        self.reason = spec.get("because", "")
        self.does = spec.get("does", "")
        self.warning = spec.get("warning", "")
        self.refusal = spec.get("refuse", "")
        self.prefix_rank = spec.get("prefix", 0)
        self.timing = read_timing(spec, "cycles")
        spec.get("cycles", spec.entries.get("cycles"))  # So that a misspelt key gets a hint.
        spec.finish()
        if sum(map(bool, (self.encoding, self.means, self.refusal))) != 1:
            spec.fail("a row needs exactly one of bits, means and refuse")
        if self.prefix_rank and (self.operand_pattern or not self.encoding):
            spec.fail("a prefix has bits and no operands")
        self._forms: dict[tuple[int, ...], Form] = {}

    @property
    def cycles(self) -> Cycles:
        """Its usual time. `Form.cycles` gives the time with particular operands."""
        return self.timing.usual

    @cached_property
    def head(self) -> Variant:
        """The mnemonic, which may have fields of its own, as in `J{c:condition}`."""
        if "{" not in self.mnemonic_pattern:
            return Variant((self.mnemonic_pattern,))
        head, *others = self.cpu.types.variants(self.mnemonic_pattern, self.spec)
        if others or not all(field.names for field in head.leaves):
            self.spec.fail("an operand inside a mnemonic must be a list of names")
        return head

    def mnemonics(self) -> Iterator[tuple[str, tuple[int | None, ...]]]:
        """Each spelling, with the codes that it gives to the mnemonic's fields."""
        if "{" not in self.mnemonic_pattern:
            yield self.mnemonic_pattern, ()
            return
        if math.prod([len(field.names) for field in self.head.leaves]) > MOST_VARIANTS:
            self.spec.fail(f"the mnemonic can be spelt in over {MOST_VARIANTS} ways")
        for names in product(*[field.names for field in self.head.leaves]):
            spelt = iter(names)
            text = "".join([p if isinstance(p, str) else next(spelt) for p in self.head.parts])
            fields = zip(self.head.leaves, names, strict=True)
            yield text, tuple([field.code(field.names[name]) for field, name in fields])

    @cached_property
    def groups(self) -> list[Group]:
        check_names_differ(self.pattern, self.spec)
        return [self.cpu.group(text, self.spec) for text in split_at_commas(self.operand_pattern)]

    @cached_property
    def plain_operands(self) -> set[str]:
        """The names of the operands that are fields, and not choices."""
        placeholders = PLACEHOLDER.findall(self.pattern)
        return {name for name, kind in placeholders if (kind or name) in self.cpu.types.fields}

    @cached_property
    def terms(self) -> list[list[Term]]:
        return [parse_terms(item, self.spec) for item in self.encoding.split(",")]

    def form(self, choices: tuple[int, ...]) -> Form:
        """The form that takes one variant of each group."""
        form = self._forms.get(choices)
        if form is None:
            variants = [self.head]
            for position, group in enumerate(self.groups):
                variants += (_COMMA if position else _BLANK, group.variants[choices[position]])
            form = self._forms[choices] = Form(self, Joined(variants))
        return form

    def forms(self) -> Iterator[Form]:
        counts = [len(group.variants) for group in self.groups]
        if math.prod(counts) > MOST_VARIANTS:
            self.spec.fail(f"the row can be written in over {MOST_VARIANTS} ways")
        return map(self.form, product(*map(range, counts)))

    def forbidden(self, variant: Variant) -> list[tuple[int, int | None]]:
        """The codes, by leaf, that `unless` rules out together."""
        if not self._has_exceptions:
            return []
        codes, unless = [], self.spec.section("unless")
        for name, value in unless.entries.items():
            pieces = resolve([Term(None, name)], variant.bits(), unless)
            if len(pieces) != 1 or pieces[0].leaf == CONSTANT:
                return []  # This form has no such field, so the combination cannot arise.
            piece = pieces[0]
            field = variant.leaves[piece.leaf]
            if type(value) is not int:
                value = field.names[unless.choice(name, field.names)]
            codes.append((piece.leaf, field.code(value)))
        return codes


# Moves some bits of a field's code into an item: the leaf, a right shift, a mask, a left shift.
Placement = tuple[int, int, int, int]

# One item of an encoding: its cells, its constant bits, and where its fields go.
Layout = tuple[int, int, Sequence[Placement]]


class Form:
    """A row with every nested choice made, so that its length and its layout are fixed."""

    def __init__(self, row: Row, variant: Variant) -> None:
        self.row = row
        self.variant = variant
        self.leaves: Sequence[Field] = variant.leaves
        # The leaves that take an operand's value. Keywords and the mnemonic give the others.
        self.value_fields: list[tuple[int, Field]] = []
        self.is_relative = False
        for leaf in range(len(row.head.leaves), len(self.leaves)):
            field = self.leaves[leaf]
            if not field.is_keyword:
                self.value_fields.append((leaf, field))
                self.is_relative |= bool(field.relative)
        self.forbidden = row.forbidden(variant)
        self.layouts: list[Layout] = []
        self.size = 0
        bits = variant.bits()
        for terms in row.terms:
            if pieces := resolve(terms, bits, row.spec):
                self._add_item(pieces)
        if row.encoding and not self.size:
            row.spec.fail("the row has no bits")

    @cached_property
    def label_leaves(self) -> list[int]:
        """The leaves whose values a disassembly may write as labels."""
        return [leaf for leaf, field in enumerate(self.leaves) if field.takes_label]

    @cached_property
    def means(self) -> list[list[str | tuple[int, int]]]:
        """The pieces of each step: text, or a leaf and what is added to it."""
        leaves = count()
        parts = [part if isinstance(part, str) else next(leaves) for part in self.variant.parts]
        operands = self.variant.operand_parts
        steps = []
        for line in self.row.means:
            first, *rest = MENTION.split(line)
            pieces: list[str | tuple[int, int]] = [first]
            for name, added, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                if name not in operands:
                    self.row.spec.fail_unknown("operand", name, operands)
                for part in parts[operands[name]]:
                    pieces.append(part if isinstance(part, str) else (part, int(added or 0)))
                pieces.append(text)
            steps.append(pieces)
        return steps

    def _add_item(self, pieces: Sequence[Piece]) -> None:
        row = self.row
        constant = bits = 0
        placements = []
        for width, leaf, value in reversed(pieces):
            if leaf == CONSTANT:
                constant |= value << bits
            elif width:
                placements.append((leaf, value, (1 << width) - 1, bits))
            bits += width
        cells, odd_bits = divmod(bits, row.cpu.cell)
        if odd_bits:
            row.spec.fail(f"{bits} bits do not add up to whole cells of {row.cpu.cell}")
        if cells > WIDEST_ITEM:
            row.spec.fail(f"an item may take {WIDEST_ITEM} cells at most; put commas between them")
        if cells:
            self.layouts.append((cells, constant, placements))
            self.size += cells

    def items(self, codes: Sequence[int]) -> list[Item]:
        items: list[Item] = []
        for cells, value, placements in self.layouts:
            for leaf, right, mask, left in placements:
                value |= (codes[leaf] >> right & mask) << left
            items.append(BYTE_ITEMS[value] if cells == 1 and value < 256 else (cells, value))
        return items

    def cycles(self, codes: Sequence[int]) -> Cycles:
        """How long the instruction with these codes takes."""
        for name, cycles in self.row.timing.by_name.items():
            for leaf, field in enumerate(self.leaves):
                if name in field.names and field.code(field.names[name]) == codes[leaf]:
                    return cycles
        return self.row.cycles

    def item_of(self, leaf: int) -> int | None:
        """The item that is this field and nothing else. Only such a field can be relocated."""
        field = self.leaves[leaf]
        whole = [(leaf, 0, (1 << field.bits) - 1, 0)]
        for index, (cells, _, placements) in enumerate(self.layouts):
            if field.is_plain and placements == whole and cells * self.row.cpu.cell == field.bits:
                return index
        return None
