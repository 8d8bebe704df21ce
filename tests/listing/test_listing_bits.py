"""Instructions in binary, field by field."""

import io
import re

import pypdf
import pytest
from support import ROOT

import smalpy

LC3 = ".ORIG x3000\nADD R2, R1, #5 ; a, b\n.FILL x1265\n.END\n"


def listing(source, target, medium="text", **options):
    result = smalpy.assemble(text=source, target=target, listing="full")
    return result.write_listing(medium, bits=True, **options)


def test_an_instruction_is_split_into_fields_and_data_is_not():
    text = listing(LC3, "lc3").decode()
    assert re.search(r"1465 +0001 010 001 1 00101 +2  ADD R2", text)
    assert re.search(r"1265 +3  \.FILL", text)


def test_html_colours_and_names_a_field_like_its_operand():
    page = listing(LC3, "lc3", "html").decode()
    assert re.search(r'class="second" title="operand 2: [^"]+">001<', page)
    assert re.search(r'class="second"[^>]*>R1<', page)


@pytest.mark.parametrize(
    ("target", "line", "fields"),
    [
        ("mips", "ori $t0, $t1, 5", "001101 01001 01000 0000000000000101"),
        ("mips", "sltu $t0, $t1, $t2", "000000 01001 01010 01000 00000 101011"),
        ("riscv", "sw t0, 4(sp)", "0000000 00101 00010 010 00100 0100011"),
    ],
)
def test_a_family_of_instructions_has_the_fields_of_the_textbook(target, line, fields):
    assert fields in listing(f"{line}\n", target).decode()


def test_pdf_has_the_bits():
    page = pypdf.PdfReader(io.BytesIO(listing(LC3, "lc3", "pdf"))).pages[0]
    assert "0001 010 001 1 00101" in page.extract_text()


def test_real_instructions_have_bits_even_on_a_narrow_page():
    text = listing("li t0, 100\n", "riscv", width=60).decode()
    assert re.search(r"000001100100 00000 000 00101 0010011 += +addi t0, zero, 100", text)


@pytest.mark.parametrize(("path", "target"), [("riscv/sort.s", "riscv"), ("mips/primes.s", "mips")])
def test_the_bits_are_the_stored_word(path, target):
    text = listing((ROOT / "listings" / path).read_text(), target).decode()
    rows = re.findall(r"^\w{8}  (\w{8}) +((?:[01]+ ){2,})", text, re.MULTILINE)
    assert len(rows) > 10
    assert all(int(word, 16) == int(bits.replace(" ", ""), 2) for word, bits in rows)
