"""The outcome of the passes, from which every output is written."""

from smalpy.assembler.job import Job
from smalpy.assembler.module import Module
from smalpy.assembler.state import Pass
from smalpy.assembler.transcript import Detail
from smalpy.diagnostics.diagnostic import Diagnostic, count_errors
from smalpy.source.stack import origin_of
from smalpy.tables.opcodes import OpType
from smalpy.targets import Target


class Assembly:
    def __init__(self, job: Job, first: Pass, last: Pass, detail: Detail) -> None:
        self.target: Target = last.target
        self.path = job.main.path
        self.main = job.main
        self.files = [*job.files, *job.binaries, *job.target.files]
        self.line_counts = {path: block.line_numbers[-1] - 1 for path, block in job.files.items()}
        self.macros = [
            macro
            for macro in job.macros.values()
            if (opcode := origin_of(macro.defined_at).statement.opcode)
            and opcode.type is OpType.MACRO
        ]
        self.uses = last.uses
        self.library = last.library
        self.symbols = job.symbols
        self.module: Module = last.module
        self.diagnostics: list[Diagnostic] = last.report.in_source_order()
        self.detail = detail
        self.transcript = last.transcript
        # SMAL's table of contents is the listing of its first pass.
        self.contents = first.transcript if first is not last else None

    @property
    def ok(self) -> bool:
        return not count_errors(self.diagnostics)
