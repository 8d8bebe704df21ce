"""Making a project into a program, in one way for the editor, the run and the listing."""

from typing import TYPE_CHECKING

from smalpy.api import program_or_link, search_for
from smalpy.assembler.passes.transcript import Detail
from smalpy.assembler.target import Target
from smalpy.errors import UsageError
from smalpy.machine.program import Program
from smalpy.machine.targets import choose_target, load_target
from smalpy.results import Linked
from smalpy.source.files import Files, normal_path
from smalpy.source.reading import read_text
from smalpy.source.search import SearchPath
from smalpy.workbench.project import Project, contents_of

if TYPE_CHECKING:
    from smalpy.grading.assignment import Assignment
    from smalpy.grading.grader import Grader
    from smalpy.grading.replay import Replay


def search_path_of(project: Project) -> SearchPath:
    return search_for((), contents_of(project))


def files_of(project: Project) -> Files:
    return search_path_of(project).files


def sources_of(project: Project) -> list[str]:
    if not project["sources"]:
        raise UsageError("no file is linked into the program; tick one under Files and settings")
    return project["sources"]


def build(project: Project, detail: Detail = "none") -> Program | Linked:
    """An image is a program as it stands. Anything else is linked, which may give errors."""
    if project["assignment"]:
        grader = grader_of(project)
        return grader.build(submission_of(project, grader.assignment), detail)
    search_path = search_path_of(project)
    target = project["target"] or None
    return program_or_link(sources_of(project), target, search_path, {}, None, detail=detail)


def target_of(project: Project) -> Target:
    """Find the target without building the program."""
    search_path = search_path_of(project)
    if project["target"]:
        return load_target(project["target"], search_path.files)
    path = sources_of(project)[0]
    return choose_target(None, path, read_text(path, search_path.files), search_path, {})


def assignment_of(project: Project) -> "Assignment":
    from smalpy.grading.assignment import Assignment

    return Assignment(project["assignment"], files_of(project))


def grader_of(project: Project) -> "Grader":
    """The teacher's files lie among the student's, so only the sources are closed to them."""
    from smalpy.grading.grader import Grader

    return Grader(project["assignment"], project["sources"], files=files_of(project))


def submission_of(project: Project, assignment: "Assignment") -> str:
    """The folder that the first source was written in. A teacher may tick the solution's file."""
    depth = len(normal_path(assignment.files[0]).split("/"))
    return "/".join(sources_of(project)[0].split("/")[:-depth])


def replay_of(project: Project, test: str) -> "Replay":
    from smalpy.grading.replay import Replay

    submission = submission_of(project, assignment_of(project))
    return Replay(project["assignment"], test, submission, files_of(project), project["sources"])
