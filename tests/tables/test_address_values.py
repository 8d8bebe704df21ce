"""An address is a value of its own type, so that no build can mistake it for a plain number."""

from smalpy.tables.values import Address, offset_of, section_of, split, stored, weight_of, weighted


def test_an_address_is_no_int_until_it_is_stored():
    address = Address(0x100, 1, ".data")
    assert not isinstance(address, int)
    assert (weight_of(address), section_of(address)) == (1, ".data")
    assert (offset_of(address), split(address)) == (0x100, (0x100, None))
    assert type(stored(address)) is int


def test_an_address_equals_its_number():
    assert Address(5) == 5 == Address(5, 2)
    assert Address(5) != Address(6)
    assert Address(5) != (5, "")
    assert {5: "five"}[Address(5)] == "five"


def test_a_difference_of_addresses_is_a_plain_number():
    assert type(weighted(5, 0, "")) is int
