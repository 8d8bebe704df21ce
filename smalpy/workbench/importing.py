"""Projects on their way from the user's disk, and back to it."""

import io
import os
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from smalpy.api import search_for
from smalpy.errors import FileError
from smalpy.grading.submissions.names import is_litter, is_zip
from smalpy.source.files import Files
from smalpy.source.reading import read_bytes, read_text, to_bytes
from smalpy.tables.tablefile import bundled_names
from smalpy.workbench.arranging import arranged
from smalpy.workbench.assignments import with_assignment
from smalpy.workbench.project import Project, contents_of, in_base_64

_MOST_MIB = 16
# CP/M ends a text with Ctrl-Z, and anything may follow that.
_TEXT = re.compile(r"[^\0-\x08\x0e-\x1a]*(\Z|(?<=\n)\x1a)")


class Importing:
    def targets(self) -> list[str]:
        return [*bundled_names("cpu")]

    def unpack(self, uploads: dict[str, str]) -> Project:
        """Make a project with no settings from some files and zips, which are in base 64."""
        from smalpy.source.zips import ZipFiles

        contents = {name: b64decode(data) for name, data in uploads.items()}
        files = ZipFiles(search_for((), contents).files)
        places: dict[str, str] = {}
        for upload in uploads:
            if is_zip(upload):
                files.open_zip(upload)
            for name, place in _names_in(upload, files):
                if places.setdefault(name, place) != place:
                    raise FileError(f"{places[name]} and {place} would both be named {name}")
        if sum(map(files.size, places.values())) > _MOST_MIB << 20:
            raise FileError(f"the workbench opens {_MOST_MIB} MiB of files at most")
        project = Project(
            texts={}, binaries={}, sources=[], target="", args="", bitmap="", assignment=""
        )
        for name, place in places.items():
            data, text = read_bytes(place, files), _text_of(place, files)
            if text is not None:
                project["texts"][name] = text
            if text is None or to_bytes(text) != data:
                project["binaries"][name] = in_base_64(data)
        return project

    def arrange(self, project: Project) -> Project:
        """Choose the settings that suit a project's files."""
        return arranged(project)

    def adopt_assignment(self, project: Project, added: list[str]) -> Project | None:
        """The project with the settings of an assignment, if one of the added files is one."""
        return with_assignment(project, added)

    def bytes_of(self, project: Project, path: str) -> str:
        """One file, in base 64."""
        return in_base_64(contents_of(project)[path])

    def pack(self, project: Project) -> str:
        """A zip of all the files, in base 64."""
        from zipfile import ZIP_DEFLATED, ZipFile

        packed = io.BytesIO()
        with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
            for path, data in contents_of(project).items():
                archive.writestr(path, data)
        return in_base_64(packed.getvalue())


def _names_in(upload: str, files: Files) -> list[tuple[str, str]]:
    """Each file's name in the project, and its place. Folders that wrap a whole zip are dropped."""
    places = [*_walk(upload, files)]
    if not places:
        raise FileError(f"{upload} holds no files")
    root = os.path.commonpath([os.path.dirname(place) for place in places])
    return [(place.removeprefix(f"{root}/"), place) for place in places]


def _walk(path: str, files: Files) -> Iterator[str]:
    if not files.is_folder(path):
        yield path
        return
    for name in sorted(files.names_in(path)):
        if not is_litter(name):
            yield from _walk(f"{path}/{name}", files)


def _text_of(path: str, files: Files) -> str | None:
    with suppress(FileError):
        text = read_text(path, files)
        return text if _TEXT.match(text) else None
    return None
