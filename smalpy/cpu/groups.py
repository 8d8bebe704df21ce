"""Matching one operand against one pattern."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from smalpy.cpu.fields import Field, tokens_of
from smalpy.cpu.patterns import Variant, split_at_commas

# A shape is an operand's words and marks with blanks between, and this for each expression.
VALUE = "_"


# The code of each field of a pattern, or None where a value is still to come.
Codes = tuple[int | None, ...]

# A way that a shape fits: which variant, and its codes.
Reading = tuple[int, Codes]


class _Node:
    """A trie of variants, so that those with a common start are matched together."""

    def __init__(self) -> None:
        self.by_token: dict[str, _Node] = defaultdict(_Node)
        self.by_field: dict[Field, _Node] = defaultdict(_Node)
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
                    node = node.by_field[part]
                else:
                    for token in tokens_of(part):
                        node = node.by_token[token]
            node.variants.append(index)

    def __missing__(self, shape: str) -> list[Reading]:
        readings = self[shape] = []
        reached: list[tuple[_Node, tuple[str, ...], Codes]] = [(self._root, (*shape.split(),), ())]
        for node, rest, codes in reached:
            first = rest[0] if rest else ""
            if not rest:
                readings += [(variant, codes) for variant in node.variants]
            elif first in node.by_token:
                reached.append((node.by_token[first], rest[1:], codes))
            for field, child in node.by_field.items():
                if field.is_keyword:
                    for length in field.phrase_lengths:
                        code = field.phrases.get(rest[:length])
                        if code is not None and length <= len(rest):
                            reached.append((child, rest[length:], (*codes, code)))
                elif first == VALUE:
                    reached.append((child, rest[1:], (*codes, None)))
        readings.sort()
        return readings


def _operand_count(variant: Variant) -> int:
    return len(split_at_commas("".join(p if isinstance(p, str) else VALUE for p in variant.parts)))
