"""The outcome of grading one submission."""

from collections.abc import Sequence
from typing import NamedTuple


class Verdict(NamedTuple):
    name: str
    points: float
    is_hidden: bool
    has_passed: bool
    complaints: Sequence[str]

    @property
    def score(self) -> float:
        return self.points if self.has_passed else 0


class Grade(NamedTuple):
    submission: str
    problems: Sequence[str]  # What kept every test from being tried.
    verdicts: Sequence[Verdict]
    files: Sequence[str] = ()
    pdf: bytes = b""

    @property
    def score(self) -> float:
        return sum(verdict.score for verdict in self.verdicts)

    @property
    def has_passed(self) -> bool:
        return all(verdict.has_passed for verdict in self.verdicts)
