"""The formats that a loaded program can be written in."""

from collections.abc import Callable
from typing import Any, NamedTuple

from smalpy.link.image import Image


class ImageFormat(NamedTuple):
    suffix: str
    write: Callable[[Image], bytes]


def _records(image: Image) -> Any:
    import bincopy

    records = bincopy.BinFile()
    for address, data in reversed(image.segments):  # bincopy seeks a place from the front.
        records.add_binary(data, address)
    records.execution_start_address = image.start
    return records


def _intel_hex(image: Image) -> bytes:
    if image.target.address_bits > 16 or image.end > 0x10000:
        return str(_records(image).as_ihex(16)).encode()
    import bincopy

    # Loaders for 16-bit machines know no start record; they read the closing one's address.
    *data, _ = _records(image).as_ihex(16, 16).split()
    closing = bincopy.pack_ihex(bincopy.IHEX_END_OF_FILE, (image.start or 0) & 0xFFFF, 0, None)
    return "\n".join([*data, closing, ""]).encode()


def _s_records(image: Image) -> bytes:
    highest = max([image.start or 0, *(segment.end - 1 for segment in image.segments)])
    address_bits = next(bits for bits in (16, 24, 32) if not highest >> bits)
    records = _records(image)
    records.execution_start_address = image.start or 0  # Loaders wait for the closing record.
    return str(records.as_srec(16, address_bits)).encode()


OBJECT = "obj"
IMAGE_FORMATS = {
    "bin": ImageFormat(".bin", Image.flat),
    "hex": ImageFormat(".hex", _intel_hex),
    "srec": ImageFormat(".srec", _s_records),
}
FORMATS = (OBJECT, *IMAGE_FORMATS)
