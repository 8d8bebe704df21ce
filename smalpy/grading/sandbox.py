"""Keeping a submission to its own files."""

import os

from smalpy.grading.assignment import Assignment
from smalpy.source.search import SearchPath
from smalpy.tables.tablefile import BUNDLED_HEADERS

LARGEST_FILE = 1 << 20


class Sandbox(SearchPath):
    """Paths are judged by where they really lead, so `..` and symbolic links gain nothing."""

    is_confined = True

    def __init__(self, assignment: Assignment, submission: str) -> None:
        given = [*assignment.supplied, *assignment.linked]
        self._given_folders = list(dict.fromkeys(map(os.path.dirname, given)))
        is_folder = os.path.isdir(submission)
        super().__init__([submission] * is_folder, BUNDLED_HEADERS)
        self._given = set(map(os.path.realpath, given))
        # A single file shares its folder with other students' work, so it gets only itself.
        head, name = os.path.split(os.path.abspath(submission))
        real = (
            os.path.realpath(submission)
            if is_folder
            else os.path.join(os.path.realpath(head), name)
        )
        self._own = real
        self._secret = os.path.realpath(assignment.path)

    def folders(self, including: str) -> list[str]:
        """What the assignment supplies comes first, so a changed copy of it has no effect."""
        return [*self._given_folders, *super().folders(including)]

    def may_read(self, path: str) -> bool:
        if not super().may_read(path):
            return False
        real = os.path.realpath(path)
        is_bundled = os.path.dirname(real) == os.path.realpath(BUNDLED_HEADERS)
        return real in self._given or is_bundled or self.is_own(path)

    def is_own(self, path: str) -> bool:
        real = os.path.realpath(path)
        is_inside = real == self._own or real.startswith(os.path.join(self._own, ""))
        is_small = os.path.isfile(real) and os.path.getsize(real) <= LARGEST_FILE
        return is_inside and is_small and real != self._secret

    def own_file(self, folder: str, name: str) -> str | None:
        """A file that the submission must have, in any letter case."""
        paths = [os.path.join(folder, name), *self._ignoring_case(folder, name)]
        return next(filter(self.is_own, paths), None)
