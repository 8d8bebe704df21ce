"""Making a project into a program, in one way for the editor, the run and the listing."""

from smalpy.api import program_or_link, search_for
from smalpy.assembler.passes.transcript import Detail
from smalpy.errors import UsageError
from smalpy.machine.program import Program
from smalpy.results import Linked
from smalpy.source.files import Files
from smalpy.workbench.project import Project, contents_of


def files_of(project: Project) -> Files:
    return search_for((), contents_of(project)).files


def build(project: Project, detail: Detail = "none") -> Program | Linked:
    """An image is a program as it stands. Anything else is linked, which may give errors."""
    if not project["sources"]:
        raise UsageError("no file is linked into the program; tick one under Files and settings")
    search_path = search_for((), contents_of(project))
    target = project["target"] or None
    return program_or_link(project["sources"], target, search_path, {}, None, detail=detail)
