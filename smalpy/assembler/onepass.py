"""The driver: `onepass()`, called twice."""

from smalpy.assembler import (  # noqa: F401  Importing a module registers its handlers.
    conditionals,
    data,
    files,
    flags,
    instructions,
    linkage,
    listing_control,
    location,
    mac_macros,
    macros,
    repeats,
    smal_macros,
    unknown,
)
from smalpy.assembler.assembly import Assembly
from smalpy.assembler.definitions import resolve_constants
from smalpy.assembler.handlers import bind
from smalpy.assembler.job import Job
from smalpy.assembler.labels import define_labels
from smalpy.assembler.placement import check_placement
from smalpy.assembler.prelude import Defines, prelude
from smalpy.assembler.state import Pass
from smalpy.diagnostics.diagnostic import FatalError


def onepass(state: Pass) -> None:
    """Walk the input once, macros and conditionals included."""
    find_opcode, no_opcode = state.opcodes.get, state.job.opcodes.unknown
    transcript, chunks = state.transcript, state.chunks
    while not state.finished:
        frame = state.frame
        index = frame.index = frame.index + 1
        statement = state.statement = frame.statements[index]
        if frame.depth < transcript.level:
            transcript.rows.append((frame, index, len(chunks)))
        if statement.labels:
            statement = define_labels(state, statement)
        if statement.operation:
            opcode = find_opcode(statement.operation, no_opcode)
            if opcode is not statement.opcode:
                bind(state, statement, opcode)
            statement.action(state)


def run_passes(job: Job, defines: Defines, listing: bool) -> Assembly:
    """The first pass gives symbols their values; the second stores code and reports faults."""
    definitions = prelude(job, defines)
    passes = []
    for is_final in (False, True):
        job.prepare_pass()
        state = Pass(job, is_final, listing)
        passes.append(state)
        try:
            if definitions:
                files.enter_file(state, definitions)
            onepass(state)
        except FatalError as fatal:
            state.report.add(fatal.diagnostic)
            state.transcript.insist(fatal.diagnostic.place, state.chunks)
            break
        conditionals.report_open_ifs(state)
        linkage.close_module(state)
        check_placement(state)
        resolve_constants(state)
    return Assembly(job, first=passes[0], last=passes[-1], listed=listing)
