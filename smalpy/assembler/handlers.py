"""The handler of each type of operation that several syntaxes share. Dialects add the rest."""

from collections.abc import Mapping

from smalpy.assembler import instructions
from smalpy.assembler.deferred import deferred
from smalpy.assembler.directives import (
    conditionals,
    data,
    definitions,
    files,
    linkage,
    location,
    refusals,
)
from smalpy.assembler.macros import leaving
from smalpy.assembler.operations import Handler, lexed
from smalpy.tables.opcodes import OpType

HANDLERS: Mapping[OpType, Handler] = {
    OpType.INSTRUCTION: instructions.instruction,
    OpType.PREFIX: deferred("assembler.directives.nested", "prefix"),
    OpType.TIMES: lexed(deferred("assembler.directives.nested", "times")),
    OpType.ALIGN: lexed(deferred("assembler.directives.nested", "align")),
    OpType.DATA: data.data,
    OpType.ASCII: lexed(data.ascii_text),
    OpType.EBCDIC: lexed(data.ebcdic_text),
    OpType.ORIGIN: lexed(location.origin),
    OpType.BASE: lexed(location.base),
    OpType.SECTION: lexed(location.section),
    OpType.RESERVE: lexed(location.reserve),
    OpType.FILL: lexed(location.fill),
    OpType.ASSIGN: lexed(definitions.assignment),
    OpType.CONSTANT: lexed(definitions.constant),
    OpType.EXTERNAL: lexed(linkage.external),
    OpType.LIBRARY: lexed(linkage.library),
    OpType.EXPORT: lexed(linkage.export),
    OpType.COMMON: lexed(linkage.common),
    OpType.START: lexed(linkage.start),
    OpType.IF: conditionals.if_,
    OpType.ELSEIF: conditionals.else_,
    OpType.ELSE: conditionals.else_,
    OpType.ENDIF: lexed(conditionals.endif),
    OpType.CALL: deferred("assembler.macros.calls", "call"),
    OpType.ENDMAC: lexed(deferred("assembler.macros.definition", "stray_endmac")),
    OpType.LOCAL: lexed(deferred("assembler.macros.local_names", "local")),
    OpType.EXIT: lexed(leaving.exit_expansion),
    OpType.USE: lexed(files.use),
    OpType.BINARY: lexed(files.binary_file),
    OpType.END: lexed(files.end),
    OpType.CPU: lexed(deferred("assembler.directives.cpu_choice", "select_cpu")),
    OpType.LIST: lexed(deferred("assembler.directives.listing_control", "list_level")),
    OpType.TITLE: lexed(deferred("assembler.directives.listing_control", "title")),
    OpType.SUBTITLE: lexed(deferred("assembler.directives.listing_control", "subtitle")),
    OpType.PAGE: lexed(deferred("assembler.directives.listing_control", "page")),
    OpType.ERROR: lexed(deferred("assembler.directives.listing_control", "error")),
    OpType.NOTHING: lexed(refusals.nothing),
    OpType.UNSUPPORTED: refusals.unsupported,
    OpType.UNKNOWN: lexed(refusals.unknown),
}
