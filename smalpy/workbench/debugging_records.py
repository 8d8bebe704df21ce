"""What the page and the debugger say to each other."""

from typing import Literal, TypedDict

Move = Literal["run", "step", "over", "out", "back"]
RunState = Literal["running", "paused", "waiting", "ended"]


class SourceLine(TypedDict):
    path: str
    line: int


class Unbuilt(TypedDict):
    message: str
    place: SourceLine | None  # Of the first error.


class Progress(TypedDict):
    state: RunState
    steps: int
