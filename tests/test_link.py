import struct

import pytest

import smalpy


@pytest.fixture
def link(write):
    """Links modules, given as keyword arguments, by way of their object files."""

    def link_modules(options=None, **sources):
        for name, text in sources.items():
            write(f"{name}.o", smalpy.assemble(text=text).code)
        return smalpy.link(
            [f"{name}.o" for name in sources], **{"format": "bin", **(options or {})}
        )

    return link_modules


def words(result):
    assert result.diagnostics == []
    return [word for (word,) in struct.iter_unpack("<I", result.code)]


def errors(result):
    assert result.code == b""
    return [diagnostic.message for diagnostic in result.diagnostics]


def test_names_resolve_in_any_order(link):
    result = link(
        first="EXT POOL, INSIDE, AGAIN\nW POOL, INSIDE, AGAIN",
        second="EXT LAST\nINT AGAIN\nAGAIN = LAST+1",
        third="COMMON POOL, 8\nINT INSIDE, LAST\nINSIDE = POOL+4\nLAST: W 7",
    )
    assert words(result) == [16, 20, 13, 7]


def test_unused_is_the_first_address_past_the_commons(link):
    text = "EXT UNUSED\nCOMMON A, 5\nW UNUSED, A"
    assert words(link(m=text)) == [16, 8]
    assert words(link({"base": 0x100, "common_base": 0x8000}, m=text)) == [0x8008, 0x8000]


def test_an_unresolved_name_names_its_users(link):
    result = link(a="EXT PRINTT\nW PRINTT", b="EXT PRINTT\nH PRINTT", c="INT PRINT\nPRINT:")
    assert errors(result) == [
        "undefined symbol: PRINTT is wanted by a.o, b.o, but no module exports it"
    ]
    assert result.diagnostics[0].notes[0].text == "did you mean PRINT (c.o)?"


def test_a_name_exported_twice_names_both_modules(link):
    assert errors(link(a="INT X\nX:", b="INT X\nX = 1")) == [
        "multiple exports: X is exported by both a.o and b.o"
    ]
    assert errors(link(a="INT X\nX:", b="COMMON X, 4")) == [
        "multiple exports: X is exported by a.o but is a common of b.o"
    ]


def test_exports_that_rest_on_each_other_are_an_error(link):
    result = link(a="EXT Y\nINT X\nX = Y", b="EXT X\nINT Y\nY = X")
    assert errors(result) == ["undefined symbol: X is defined by itself: X -> Y -> X"]


def test_two_start_addresses_are_an_error(link):
    assert errors(link(a="S .", b="S .")) == ["multiple start directives: the first is at a.o:2"]


@pytest.mark.parametrize(("directive", "bits"), [("B", 8), ("H", 16), ("T", 24)])
def test_relocated_items_are_range_checked(link, directive, bits):
    text = f"HERE: {directive} HERE"
    assert link({"base": 2**bits - 1}, m=text).code == b"\xff" * (bits // 8)
    assert f"gives {2**bits}, which is not in" in errors(link({"base": 2**bits}, m=text))[0]


def test_the_later_of_two_items_at_one_address_wins(link):
    assert words(link(a="COMMON X,4\n. = X\nW 1", b="COMMON X,4\n. = X\nB 2")) == [2]


def test_a_flat_image_includes_space_reserved_at_its_start(link):
    assert words(link({"base": 0x40}, m=". = .+4\nW 1")) == [0, 1]


def test_the_originals_object_without_a_closing_line_is_padded(write):
    write("a.o", "R=.\r\nB#01\r\n")
    assert smalpy.link(["a.o", "a.o"], format="bin").code == b"\1\0\0\0\1"


@pytest.mark.parametrize("text", ["", "W 1\n", "R=.\nW#1G\n", "R=.\nIF\\DEF(SX)\n SX=#0004\n"])
def test_what_is_not_an_object_file_is_refused_with_its_line(write, text):
    write("bad.o", text)
    (diagnostic,) = smalpy.link(["bad.o"]).diagnostics
    assert diagnostic.message.startswith("not an object file")
    assert diagnostic.line == (2 if text.startswith("R=.") else 1)


def test_intel_hex_and_s_records(link):
    text = "S .\nB 1,2,3"
    assert link({"format": "hex", "base": 0x100}, m=text).code.split() == [
        b":03010000010203F6",
        b":0400000500000100F6",
        b":00000001FF",
    ]
    assert link({"format": "srec", "base": 0x100}, m=text).code.split() == [
        b"S1060100010203F2",
        b"S5030001FB",
        b"S9030100FB",
    ]


def test_a_flat_image_with_a_vast_gap_suggests_hex(link):
    with pytest.raises(smalpy.SmalpyError, match="use -f hex"):
        link(m="B 1\n. = #FF000000\nB 2")
    assert b":02000004FF00FB" in link({"format": "hex"}, m="B 1\n. = #FF000000\nB 2").code


def test_the_map(link):
    result = link({"base": 0x100}, a="COMMON BUF, 6\nINT GO\nS GO\nW 0\nGO: W 0", b="W 0")
    assert [line.split() for line in result.map.splitlines() if "#" in line] == [
        ["a.o", "#00000100", "8"],
        ["b.o", "#00000108", "4"],
        ["BUF", "#0000010C", "8", "a.o"],
        ["GO", "#00000104", "a.o"],
        ["BUF", "#0000010C", "a.o"],
        ["UNUSED", "#00000114", "(the", "linker)"],
        ["Start", "address:", "#00000104"],
    ]


def test_loading_a_program_that_imports_points_at_the_source_line():
    (diagnostic,) = smalpy.assemble("x.a", text="EXT PUTS\nW PUTS", format="bin").diagnostics
    assert str(diagnostic).startswith("x.a:2:1: error: undefined symbol: PUTS")
