"""A project as the page holds it."""

from base64 import b64decode, b64encode
from typing import TypedDict

from smalpy.source.reading import to_bytes


class Project(TypedDict):
    texts: dict[str, str]  # The text of each file, by its path.
    # In base 64, the bytes of each file that has no text, or whose text would not give them back.
    binaries: dict[str, str]
    sources: list[str]  # The files that are linked into the program. USE reaches the rest.
    target: str  # A target's name or a table's path. If it is empty, the first source says.
    args: str  # The program's command line.
    bitmap: str  # The settings of the bitmap display, or empty for none.
    assignment: str  # The path of the assignment, or empty for none.


def contents_of(project: Project) -> dict[str, bytes]:
    """The project's files, as the library's `files` takes them."""
    binaries = {path: b64decode(data) for path, data in project["binaries"].items()}
    return {path: to_bytes(text) for path, text in project["texts"].items()} | binaries


def in_base_64(data: bytes) -> str:
    return b64encode(data).decode()
