"""Telling which of some files make up the program, and which target it is for."""

import os
from contextlib import suppress

from smalpy.api import assemble
from smalpy.errors import SmalpyError
from smalpy.machine.program import is_image
from smalpy.results import Linked
from smalpy.tables.tablefile import bundled_names
from smalpy.targets.loading import bundled_target, name_of_target, target_of_image
from smalpy.targets.trials import likeliest_target
from smalpy.workbench.assignments import with_assignment
from smalpy.workbench.building import build, search_path_of
from smalpy.workbench.project import Project, contents_of

_SOURCE_SUFFIXES = ".a .asm .s .ys .mas .mac .src .nasm .chp".split()
_MOST_TRIED = 20  # Each source that is tried costs an assembly.


def arranged(project: Project) -> Project:
    """The choices are only a start. The page shows them, and the user can change them."""
    if with_tests := with_assignment(project, [*project["texts"]]):
        return with_tests
    contents, texts = contents_of(project), project["texts"]
    sources = [path for path in texts if os.path.splitext(path)[1].lower() in _SOURCE_SUFFIXES]
    images = [path for path in contents if is_image(path, None)]
    if images and not sources:
        with suppress(SmalpyError):
            project = project | {"target": target_of_image(images[0]).name}
        return project | {"sources": images[:1]}
    sources = sorted(sources or texts, key=lambda path: ("main" not in path.lower(), path))
    if not sources:
        return project
    project = project | {"target": _target_of(project, sources[:_MOST_TRIED])}
    roots = _not_included(project, sources[:_MOST_TRIED]) or sources
    # Several programs in one folder are as common as several modules of one program.
    needs_all = len(roots) > 1 and not _links(project, roots[:1]) and _links(project, roots)
    return project | {"sources": roots if needs_all else roots[:1]}


def _target_of(project: Project, sources: list[str]) -> str:
    texts = project["texts"]
    named = next(filter(None, (name_of_target(path, texts[path]) for path in sources)), None)
    # A target with no instructions may only be the base of the one that is meant.
    if not named or (named in bundled_names("cpu") and not bundled_target(named).cpu.rows):
        search_path = search_path_of(project)
        likeliest = likeliest_target(sources[0], texts[sources[0]], search_path)
        named = likeliest.name if likeliest else named
    return named or ""


def _not_included(project: Project, sources: list[str]) -> list[str]:
    included: set[str] = set()
    for path in sources:
        with suppress(SmalpyError):
            target = project["target"] or None
            result = assemble(path, target=target, listing=False, files=contents_of(project))
            included |= set(result.files) - {path}
    return [path for path in sources if path not in included]


def _links(project: Project, sources: list[str]) -> bool:
    with suppress(SmalpyError):
        found = build(project | {"sources": sources})
        return not isinstance(found, Linked) or found.ok
    return False
