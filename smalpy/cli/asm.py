"""`smalpy asm`: assemble files one by one."""

import os
from argparse import Namespace
from functools import partial

from smalpy.api import assemble
from smalpy.cli.finish import check_standard_output, chosen_format, finish, guarded
from smalpy.cli.outputs import Output
from smalpy.errors import UsageError
from smalpy.source.reading import read_text, to_bytes
from smalpy.targets import choose_target


def run_asm(options: Namespace) -> int:
    if len(options.files) > 1 and (options.output or options.listings or options.depfile):
        raise UsageError(
            "-o, -l and --depfile name the output of a single source; "
            "to join several files into one program, use smalpy link"
        )
    check_standard_output(options, *options.listings)
    return max(guarded(options, path, partial(_assemble, options, path)) for path in options.files)


def _assemble(options: Namespace, path: str) -> int:
    stem = os.path.splitext(path)[0]
    text = read_text(path)
    target = choose_target(options.target, path, text)
    is_usual = target.syntax.is_relocatable and not options.no_listing
    listings = options.listings or [f"{stem}.l"] * is_usual
    result = assemble(
        path,
        text=text,
        target=target,
        format=chosen_format(options),
        use_folders=options.use_folders,
        defines=dict(options.defines),
        listing=bool(listings),
        page_size=options.page_size,
    )
    reports = [Output(listing, to_bytes(result.listing)) for listing in listings]
    if options.dump:
        reports.append(Output(f"{stem}.d", to_bytes(result.dump)))
    return finish(options, path, result, options.output or stem + result.suffix, reports)
