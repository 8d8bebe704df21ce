"""Reading zips as if they were folders, without unpacking them."""

from __future__ import annotations

import errno
import io
import os
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from smalpy import limits
from smalpy.errors import FileError
from smalpy.source.files import Files

if TYPE_CHECKING:
    from smalpy.source.zip_members import Member

_ENTRY_SIGNATURE = b"PK\x01\x02"


class ZipFiles:
    """Some files, with the contents of zips laid over them, as in `ann.zip/lab/main.asm`.

    The limits count all the zips together, so that zips within zips gain nothing.
    """

    def __init__(self, base: Files) -> None:
        self._base = base
        self._files: dict[str, list[Member]] = {}
        self._folders: dict[str, set[str]] = {}
        self._bytes_left = limits.ZIP_BYTES

    def open_zip(self, path: str) -> None:
        """Make a zip, which may itself lie in a zip, into a folder of the same name."""
        from smalpy.source.zip_members import members_of

        try:
            data = self.read(path, self._bytes_left)
        except OSError as error:
            raise FileError(f"cannot read {path}: {error.strerror}") from None
        if data is None:
            raise FileError(f"{path} is past the limit of {limits.ZIP_BYTES >> 20} MiB of zips")
        self._bytes_left -= len(data)
        # Counting signatures is far quicker than letting `zipfile` read a huge directory.
        self._check_count(path, data.count(_ENTRY_SIGNATURE))
        self.add_folder(path, members_of(path, io.BytesIO(data)))

    def add_folder(self, path: str, members: Iterable[Member]) -> None:
        root = os.path.abspath(path)
        self._files.pop(root, None)
        self._folders.setdefault(root, set())
        for member in members:
            if sum(len(name) + 1 for name in member.names) > limits.ZIP_NAME_LENGTH + 1:
                raise FileError(f"{path} has a name of over {limits.ZIP_NAME_LENGTH:,} characters")
            place = root
            for name in member.names:
                self._folders.setdefault(place, set()).add(name)
                place += os.sep + name
            self._files.setdefault(place, []).append(member)
            self._check_count(path, 0)

    def _check_count(self, path: str, coming: int) -> None:
        if len(self._files) + len(self._folders) + coming > limits.SUBMITTED_NAMES:
            raise FileError(f"{path} holds over {limits.SUBMITTED_NAMES:,} files and folders")

    def _is_zipped(self, place: str) -> bool:
        return place in self._files or place in self._folders

    def read(self, path: str, most: int) -> bytes | None:
        if (members := self._files.get(os.path.abspath(path))) is None:
            return self._base.read(path, most)
        if len(members) > 1:
            raise OSError(errno.EEXIST, f"the zip holds {len(members)} files of this name")
        return members[0].read(most)

    def is_file(self, path: str) -> bool:
        place = os.path.abspath(path)
        return place not in self._folders and (place in self._files or self._base.is_file(path))

    def is_folder(self, path: str) -> bool:
        return os.path.abspath(path) in self._folders or self._base.is_folder(path)

    def size(self, path: str) -> int:
        members = self._files.get(os.path.abspath(path))
        return members[0].info.file_size if members else self._base.size(path)

    def names_in(self, folder: str) -> Iterable[str]:
        return self._folders.get(os.path.abspath(folder)) or self._base.names_in(folder)

    def real_path(self, path: str) -> str:
        return self._base.real_path(path)

    def identity(self, path: str) -> Hashable:
        place = os.path.abspath(path)
        return place if self._is_zipped(place) else self._base.identity(path)

    def path_from(self, name: bytes) -> str:
        return self._base.path_from(name)
