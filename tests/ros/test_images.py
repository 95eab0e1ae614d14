import struct
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import groupby

import numpy as np
import pytest
from bags import DEPTH, ROS2, compressed, image
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from passerby.errors import PasserbyError
from passerby.ros.assembler import Assembler
from passerby.ros.messages import IMAGE, deserialize

MILLIMETRES = np.random.default_rng(0).integers(400, 8000, (24, 31)).astype(np.uint16)
MILLIMETRES[3:9, 5:20] = 0
METRES = np.where(MILLIMETRES, MILLIMETRES / 1000, np.nan).astype(np.float32)


def depth_of(message):
    data = ROS2.serialize_cdr(message, message.__msgtype__)
    return Assembler(DEPTH).reading(deserialize(data, message.__msgtype__), 0).depth


def saved(pixels, kind="PNG", **options):
    file = BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def rvl(pixels):
    """The paper's encoder, in plain Python."""
    runs = [list(run) for _, run in groupby(pixels.ravel().tolist(), bool)]
    runs = [[], *runs] if runs[0][0] else runs
    numbers, before = [], 0
    for zeros, readings in zip(runs[::2], [*runs[1::2], []], strict=False):
        numbers += [len(zeros), len(readings)]
        for reading in readings:
            step, before = reading - before, reading
            numbers.append(2 * step if step >= 0 else -2 * step - 1)
    nibbles = ""
    for number in numbers:
        first, *rest = map(int, f"{number:o}")
        nibbles += "".join(f"{digit + 8:x}" for digit in reversed(rest)) + str(first)
    words = [int(nibbles[at : at + 8].ljust(8, "0"), 16) for at in range(0, len(nibbles), 8)]
    return struct.pack(f"<II{len(words)}I", *pixels.shape[::-1], *words)


@pytest.mark.parametrize("padding", [0, 3, 8])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("encoding", ["16UC1", "mono16", "32FC1"])
def test_raw_layouts(encoding, order, padding):
    pixels = METRES.astype(f"{order}f4") if "F" in encoding else MILLIMETRES.astype(f"{order}u2")
    depth = depth_of(image(pixels, encoding=encoding, padding=padding))
    assert depth.dtype == np.uint16
    assert depth.flags.c_contiguous
    assert (depth == MILLIMETRES).all()


def test_a_plain_image_is_not_copied():
    data = ROS2.serialize_cdr(image(MILLIMETRES), IMAGE)
    frame = Assembler(DEPTH).reading(deserialize(data, IMAGE), 0)
    assert np.shares_memory(frame.depth, np.frombuffer(data, np.uint8))


def test_every_code_for_no_reading_is_zero():
    floats = np.array([[1.5, 0, np.nan, np.inf, -np.inf, -1, 65535, 1e30]], np.float32)
    assert depth_of(image(floats)).tolist() == [[1500] + [0] * 7]
    assert depth_of(image(np.array([[1500, 0, 65535]], np.uint16))).tolist() == [[1500, 0, 0]]


def test_floats_in_millimetres_are_read_as_such():
    assert (depth_of(image(MILLIMETRES.astype(np.float32))) == MILLIMETRES).all()


def test_either_byte_order_of_cdr_and_bytes_after_the_last_field():
    little, big = (
        ROS2.serialize_cdr(image(MILLIMETRES), IMAGE, little_endian=order) for order in (1, 0)
    )
    for data, ros1 in ((little, False), (big, False), (ROS2.cdr_to_ros1(little, IMAGE), True)):
        assert (depth_of(deserialize(bytes(data) + bytes(8), IMAGE, ros1)) == MILLIMETRES).all()


@pytest.mark.parametrize(
    ("described_as", "data"),
    [
        ("16UC1; compressedDepth", bytes(12) + saved(MILLIMETRES)),
        ("16UC1; compressedDepth png", bytes(12) + saved(MILLIMETRES)),
        ("16UC1; compressedDepth rvl", bytes(12) + rvl(MILLIMETRES)),
        ("16UC1; png compressed ", saved(MILLIMETRES)),
        ("png", saved(MILLIMETRES)),
        ("16UC1; tiff compressed", saved(MILLIMETRES, "TIFF", compression="tiff_lzw")),
        ("tiff", saved(MILLIMETRES.astype(">u2"), "TIFF")),
        ("32FC1; tiff compressed", saved(METRES, "TIFF")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_lossless_compression(described_as, data):
    assert (depth_of(compressed(data, described_as)) == MILLIMETRES).all()


@pytest.mark.parametrize(("name", "pack"), [("png", saved), ("rvl", rvl)])
def test_floats_are_quantised_as_inverse_depth(name, pack):
    scale, offset = 100 * 101, 1 - 100 * 101 / 10  # image_transport's defaults
    inverse = np.nan_to_num(scale / METRES + offset).astype(np.uint16)
    data = struct.pack("<iff", 0, scale, offset) + pack(inverse)
    depth = depth_of(compressed(data, f"32FC1; compressedDepth {name}"))
    step = MILLIMETRES.astype(float) ** 2 / scale / 1000
    assert (np.abs(depth.astype(int) - MILLIMETRES) <= step + 1).all()
    assert not depth[MILLIMETRES == 0].any()


@pytest.mark.bounds
@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 65534)))
def test_rvl_gives_back_any_image_and_refuses_a_part(pixels):
    data = bytes(12) + rvl(pixels)
    assert (depth_of(compressed(data, "16UC1; compressedDepth rvl")) == pixels).all()
    with pytest.raises(PasserbyError, match="RVL"):
        depth_of(compressed(data[:-4], "16UC1; compressedDepth rvl"))


@pytest.mark.bounds
@given(st.binary(max_size=60))
def test_any_rvl_bytes_give_an_image_or_an_error(data):
    message = compressed(bytes(12) + struct.pack("<II", 5, 4) + data, "16UC1; compressedDepth rvl")
    with suppress(PasserbyError):
        assert depth_of(message).shape == (4, 5)


@pytest.mark.bounds
@pytest.mark.parametrize("ros1", [False, True])
@given(st.integers(0, 150), st.binary(max_size=8), st.sampled_from(["PNG", "TIFF", None]))
def test_a_mangled_message_gives_an_image_or_an_error(ros1, at, junk, kind):
    message = compressed(saved(MILLIMETRES, kind), kind) if kind else image(MILLIMETRES)
    name = message.__msgtype__
    data = ROS2.serialize_cdr(message, name)
    data = bytearray(ROS2.cdr_to_ros1(data, name) if ros1 else data)
    data[at : at + len(junk)] = junk
    with suppress(PasserbyError):
        assert Assembler(DEPTH).reading(deserialize(data, name, ros1), 0).depth.ndim == 2


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (image(MILLIMETRES, encoding="rgb8"), "no distances"),
        (replace(image(MILLIMETRES), height=25), "bytes are not a 31×25"),
        (replace(image(MILLIMETRES), width=0), "Each side"),
        (compressed(saved(MILLIMETRES.astype(np.uint8)), "16UC1; png"), "8-bit"),
        (compressed(saved(MILLIMETRES.astype(np.uint8), "JPEG"), "jpeg"), "no distances"),
        (compressed(saved(np.zeros((1, 5000), np.uint16)), "png"), "5000×1"),
        (compressed(bytes(12) + b"\xff" * 12, "16UC1; compressedDepth rvl"), "Each side"),
        (compressed(saved(MILLIMETRES)[:200], "png"), "damaged"),
        (compressed(b"", "16UC1; compressedDepth"), "damaged"),
        (compressed(bytes(12) + saved(MILLIMETRES), "32FC1; compressedDepth"), "quantisation"),
    ],
)
def test_what_is_not_depth_is_refused_with_the_cause(message, cause):
    with pytest.raises(PasserbyError, match=cause):
        depth_of(message)
