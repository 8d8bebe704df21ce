"""Finding the file that a USE names."""

import os
import sys
from collections.abc import Sequence

from smalpy.errors import FileError
from smalpy.source.reading import to_bytes


class SearchPath:
    """Looks beside the including file, then in the user's folders, then among bundled headers."""

    is_confined = False

    def __init__(self, folders: Sequence[str], bundled: str) -> None:
        self._folders = folders
        self._bundled = bundled
        self._listings: dict[str, dict[str, list[str]]] = {}

    def folders(self, including: str) -> list[str]:
        return [os.path.dirname(including), *self._folders]

    def may_read(self, path: str) -> bool:
        return os.path.isfile(path)

    def find(self, name: str, including: str) -> str | None:
        """Return the path, or None. A user's file in any letter case beats a bundled one."""
        # The source's own bytes name the file, whatever the locale makes of them.
        name = to_bytes(name).decode(sys.getfilesystemencoding(), "surrogateescape")
        portable = name.replace("\\", "/")
        for folders in (self.folders(including), [self._bundled]):
            for folder in folders:
                if self.may_read(path := os.path.join(folder, portable)):
                    return path
            for folder in folders:
                matches = self._ignoring_case(folder, portable)
                if len(matches) > 1:
                    raise FileError(f"{' and '.join(matches)} differ only in letter case")
                if matches:
                    return matches[0]
        return None

    def neighbours(self, name: str, including: str) -> list[str]:
        """The files that a misspelt name may have meant."""
        inner = os.path.dirname(name)
        return [
            os.path.join(inner, entry)
            for folder in (*self.folders(including), self._bundled)
            for entries in self._listing(os.path.join(folder, inner)).values()
            for entry in entries
            if entry != os.path.basename(including)
            and self.may_read(os.path.join(folder, inner, entry))
        ]

    def _ignoring_case(self, folder: str, name: str) -> list[str]:
        paths = ["/" if name.startswith("/") else folder]
        for part in filter(None, name.split("/")):
            paths = [
                os.path.join(path, entry)
                for path in paths
                for entry in (
                    [part] if part in (".", "..") else self._listing(path).get(part.casefold(), [])
                )
            ]
        return sorted(filter(self.may_read, paths))

    def _listing(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            try:
                entries = os.listdir(folder or ".")
            except (OSError, ValueError):
                entries = []
            for entry in entries:
                listing.setdefault(entry.casefold(), []).append(entry)
        return self._listings[folder]
