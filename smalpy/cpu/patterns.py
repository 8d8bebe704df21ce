"""Operand patterns such as `[{b:base}+{n:byte}]`, and the nested types that they can name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from smalpy.cpu.bits import Piece, parse_terms, resolve, shifted
from smalpy.cpu.fields import Field, exact_field
from smalpy.tables.tablefile import Section

HOLE: re.Pattern[str] = re.compile(r"\{\s*(\w+)\s*(?::\s*(\w+)\s*)?\}")
_HOLE_OR_NUMBER = re.compile(rf"{HOLE.pattern}|\b(0x[0-9A-Fa-f]+|[0-9]+)\b")
MOST_VARIANTS = 5000

Part = str | Field


class Variant(NamedTuple):
    """One way to write a pattern, with every nested choice made."""

    parts: tuple[Part, ...]
    leaves: tuple[Field, ...]  # The fields among the parts.
    bits: dict[str, Sequence[Piece]]  # What each name stands for in an encoding.
    holes: dict[str, slice]  # Which parts each of the pattern's own operands covers.


def concatenate(variants: Sequence[Variant]) -> Variant:
    if len(variants) == 1:
        return variants[0]
    parts: tuple[Part, ...] = ()
    leaves: tuple[Field, ...] = ()
    bits, holes = {}, {}
    for variant in variants:
        for name, pieces in variant.bits.items():
            bits[name] = shifted(pieces, len(leaves))
        for name, covered in variant.holes.items():
            holes[name] = slice(covered.start + len(parts), covered.stop + len(parts))
        parts += variant.parts
        leaves += variant.leaves
    return Variant(parts, leaves, bits, holes)


def text_variant(text: str) -> Variant:
    return Variant((text,), (), {}, {})


def split_at_commas(pattern: str) -> list[str]:
    """Split at the commas that no brackets enclose."""
    groups: list[str] = []
    depth = 0
    for piece in pattern.split(","):
        groups.append(f"{groups.pop()},{piece}" if depth else piece)
        depth += piece.count("(") + piece.count("[") - piece.count(")") - piece.count("]")
    return [group.strip() for group in groups] if pattern.strip() else []


class OperandTypes:
    """The `[operands]` of a table. Each is a field, or a choice between patterns."""

    def __init__(self, specs: dict[str, Section]) -> None:
        self.specs = specs
        self.fields = {
            name: Field(name, spec) for name, spec in specs.items() if "forms" not in spec.entries
        }
        self._choices: dict[str, list[Variant]] = {}

    def variants(self, pattern: str, where: Section, inside: Sequence[str] = ()) -> list[Variant]:
        """Every way to write a pattern. `inside` names the types being expanded."""
        names = [match[1] for match in HOLE.finditer(pattern)]
        if len(names) != len(set(names)):
            where.fail("two operands have the same name")
        variants = []
        for choice in product(*self._options(pattern, where, inside)):
            variants.append(concatenate(choice))
            if len(variants) > MOST_VARIANTS:
                where.fail(f"the pattern can be written in over {MOST_VARIANTS} ways")
        return variants

    def _options(
        self, pattern: str, where: Section, inside: Sequence[str]
    ) -> Iterator[list[Variant]]:
        position = 0
        for match in [*_HOLE_OR_NUMBER.finditer(pattern), None]:
            text = pattern[position : match.start() if match else None]
            if "{" in text or "}" in text:
                where.fail("an operand is written {name:type}")
            if text:
                yield [text_variant(text)]
            if match is None:
                return
            position = match.end()
            name, kind, number = match.groups()
            if number:
                field = exact_field(int(number, 16 if "x" in number else 10))
                yield [Variant((field,), (field,), {}, {})]
            else:
                yield self._named(name, kind or name, where, inside)

    def _named(self, name: str, kind: str, where: Section, inside: Sequence[str]) -> list[Variant]:
        if kind not in self.specs:
            where.fail_unknown("operand type", kind, self.specs)
        if field := self.fields.get(kind):
            bits: dict[str, Sequence[Piece]] = {name: [Piece(field.bits, 0, 0)]}
            return [Variant((field,), (field,), bits, {name: slice(0, 1)})]
        if kind in inside:
            where.fail(f"operand type {kind} contains itself")
        if kind not in self._choices:
            self._choices[kind] = self._read_choice(kind, [*inside, kind])
        return [
            variant._replace(
                bits={f"{name}.{key}".rstrip("."): each for key, each in variant.bits.items()},
                holes={name: slice(0, len(variant.parts))},
            )
            for variant in self._choices[kind]
        ]

    def _read_choice(self, kind: str, inside: Sequence[str]) -> list[Variant]:
        """A form sets some parts and takes on those of any choice in it. The rest are empty."""
        spec = self.specs[kind]
        forms = spec.section("forms")
        spec.get("description", "")
        spec.finish()
        variants = []
        for pattern, row in forms.entries.items():
            where = spec.part(f'"{pattern}"', row if type(row) is dict else {"": row})
            terms = {key: parse_terms(where.get(key, ""), where) for key in where.entries}
            for variant in self.variants(pattern, where, inside):
                bits = {key.split(".")[1]: each for key, each in variant.bits.items() if "." in key}
                bits |= {key: resolve(each, variant.bits, where) for key, each in terms.items()}
                variants.append(variant._replace(bits=bits))
        empty: dict[str, Sequence[Piece]] = {key: () for each in variants for key in each.bits}
        return [variant._replace(bits=empty | variant.bits) for variant in variants]
