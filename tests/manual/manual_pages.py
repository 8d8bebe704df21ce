"""The pages of the manual, and the blocks of code in them."""

import re

from support import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def blocks(page, kind):
    return [text for each, text in BLOCK.findall(PAGES[page]) if each == kind]
