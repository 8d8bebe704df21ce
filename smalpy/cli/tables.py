"""`smalpy disasm` and `smalpy targets`: the commands that only read."""

from argparse import Namespace

from smalpy.api import disassemble
from smalpy.cli.outputs import STANDARD_OUTPUT, Output, write_outputs
from smalpy.source.reading import to_bytes
from smalpy.targets import load_target


def run_disasm(options: Namespace) -> int:
    target = load_target(options.target)
    source = disassemble(options.image, target=target, base=options.base)
    write_outputs([Output(options.output, to_bytes(source))], [options.image, *target.files])
    return 0


def run_targets(options: Namespace) -> int:
    from smalpy.listing.card import list_targets, reference_card

    if options.target is None:
        text = list_targets(options.markdown)
    else:
        text = reference_card(load_target(options.target), options.markdown)
    write_outputs([Output(STANDARD_OUTPUT, to_bytes(text))], [])
    return 0
