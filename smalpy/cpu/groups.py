"""Matching one operand against one pattern."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smalpy.cpu.fields import Field, tokens_of
from smalpy.cpu.patterns import Variant, split_at_commas

# A shape is an operand's words and marks with blanks between, and this for each expression.
VALUE = "_"


class Reading(NamedTuple):
    """A way that a shape fits: which variant, and a code for each keyword or None for a value."""

    variant: int
    codes: tuple[int | None, ...]


class _Node:
    """A trie of variants, so that those with a common start are matched together."""

    def __init__(self) -> None:
        self.by_token: dict[str, _Node] = {}
        self.by_field: dict[Field, _Node] = {}
        self.variants: list[int] = []


class Group(dict[str, list[Reading]]):
    """The part of a row's pattern between two commas. It maps each shape to its readings."""

    def __init__(self, pattern: str, variants: Sequence[Variant]) -> None:
        self.pattern = pattern
        self.variants = variants
        # A nested type may bring commas of its own, as in `{a:byte},X`.
        self.operand_counts = sorted({_operand_count(variant) for variant in variants})
        self._root = _Node()
        for index, variant in enumerate(variants):
            node = self._root
            for part in variant.parts:
                if isinstance(part, Field):
                    node = node.by_field.setdefault(part, _Node())
                else:
                    for token in tokens_of(part):
                        node = node.by_token.setdefault(token, _Node())
            node.variants.append(index)

    def __missing__(self, shape: str) -> list[Reading]:
        readings = self[shape] = sorted(_walk(self._root, tuple(shape.split()), ()))
        return readings


def _walk(node: _Node, rest: tuple[str, ...], codes: tuple[int | None, ...]) -> Iterator[Reading]:
    if not rest:
        yield from (Reading(variant, codes) for variant in node.variants)
    elif rest[0] in node.by_token:
        yield from _walk(node.by_token[rest[0]], rest[1:], codes)
    for field, child in node.by_field.items():
        if field.is_keyword:
            for length in range(min(field.longest_phrase, len(rest)) + 1):
                code = field.phrases.get(rest[:length])
                if code is not None:
                    yield from _walk(child, rest[length:], (*codes, code))
        elif rest and rest[0] == VALUE:
            yield from _walk(child, rest[1:], (*codes, None))


def _operand_count(variant: Variant) -> int:
    return len(split_at_commas("".join(p if isinstance(p, str) else VALUE for p in variant.parts)))
