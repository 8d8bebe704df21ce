"""How a listing uses its pages."""

import io

import pypdf
import pytest
from support import ROOT

import smalpy


def listing(text, medium="text", target="8080", **options):
    return smalpy.assemble(text=text, target=target, listing="full").write_listing(
        medium, **options
    )


def pdf_pages(data):
    return pypdf.PdfReader(io.BytesIO(data)).pages


@pytest.mark.parametrize(("lines", "has_contents"), [(100, False), (101, True)])
def test_only_a_long_program_has_contents(lines, has_contents):
    text = " NOP\n" * lines
    assert (b"Contents" in listing(text, tables=True)) == has_contents
    assert (b"Contents" in listing(text, "html")) == has_contents
    assert ("Contents" in pdf_pages(listing(text, "pdf"))[0].extract_text()) == has_contents


def test_a_short_program_and_its_tables_share_a_page(monkeypatch):
    monkeypatch.chdir(ROOT / "listings/8080")
    result = smalpy.assemble("powers.asm", listing="full")
    (page,) = pdf_pages(result.write_listing("pdf"))
    text = page.extract_text()
    assert "Symbols, by name and by value Cross reference" in [
        " ".join(line.split()) for line in text.splitlines()
    ]
    assert "Files" in text


def test_the_pdf_draws_its_rules_and_bars():
    (page,) = pdf_pages(listing("A1: NOP\n DS 9\n CALL A1", "pdf"))
    assert not set("|#-") & set(page.extract_text())
    operators = [operator for _, operator in page.get_contents().operations]
    assert operators.count(b"l") == 1 + 4 * 2 + 2  # The head, four tables, and a divider.
    assert operators.count(b"re") == 4


def test_a_comment_wraps_between_words_under_its_start():
    words = [f"word{number}" for number in range(30)]
    lines = listing(f" NOP  ; {' '.join(words)}", width=70).decode().splitlines()
    first, *rest = [line for line in lines if "word" in line]
    assert {line.index("word") for line in rest} == {first.index("word")}
    assert [word for line in (first, *rest) for word in line.split() if "w" in word] == words
    assert max(map(len, rest)) <= 70


def test_long_data_folds_except_in_plain_text():
    text = f" DB {','.join(map(str, range(40)))}"
    for shown in listing(text, tables=True), listing(text, "html"):
        assert b"0008  08 09 0A 0B\n... 6 rows\n0024  24 25 26 27" in shown
    assert b"0010  10 11 12 13" in listing(text)


def test_instructions_never_fold():
    text = "M MACRO\n REPT 40\n NOP\n ENDM\n ENDM\n M"
    assert b"0010  00 00 00 00" in listing(text, tables=True)


def test_the_memory_map_is_to_scale_but_for_long_gaps():
    text = " DW 1,2,3,4\n DS 4\n DW 5,6\n ORG 8000H\n DW 7"
    rows = [line.split() for line in listing(text, tables=True).decode().splitlines()]
    assert ["0000", "0007", "8", "#########......................."] in rows
    assert ["000C", "000F", "4", "..............#####............."] in rows
    assert ["8000", "8001", "2", ".............................###"] in rows
    assert b'class="bar full" style="width: 9ch"' in listing(text, "html")
