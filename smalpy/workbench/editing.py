"""What the editor shows about a project: faults, colours, code and names."""

from smalpy.source.reading import read_text
from smalpy.workbench.building import files_of
from smalpy.workbench.project import Project


class Editing:
    def text_of(self, project: Project, path: str) -> str:
        """The text of any file that the program can read, such as a bundled header."""
        return read_text(path, files_of(project))
