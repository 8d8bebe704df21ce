"""A project as the page holds it."""

from base64 import b64decode
from typing import TypedDict


class Project(TypedDict):
    texts: dict[str, str]  # The text of each file, by its path.
    binaries: dict[str, str]  # The other files, in base 64.
    sources: list[str]  # The files that are linked into the program. USE reaches the rest.
    target: str  # A target's name or a table's path. If it is empty, the first source says.
    args: str  # The program's command line.
    bitmap: str  # The settings of the bitmap display, or empty for none.
    assignment: str  # The path of the assignment, or empty for none.


def contents_of(project: Project) -> dict[str, str | bytes]:
    """The project's files, as the library's `files` takes them."""
    binaries = {path: b64decode(data) for path, data in project["binaries"].items()}
    return {**project["texts"], **binaries}
