"""Making projects: the targets to choose from, and files that come from the user's disk."""

from smalpy.tables.tablefile import bundled_names
from smalpy.workbench.project import Project


class Importing:
    def targets(self) -> list[str]:
        return [*bundled_names("cpu")]

    def paths(self, project: Project) -> list[str]:
        return [*project["texts"]]
