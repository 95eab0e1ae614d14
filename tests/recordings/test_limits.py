"""Past a limit, a quick refusal. Within one, work that grows no faster than the input."""

import sqlite3
import struct
import sys
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from bags import DEPTH, INFO, START, camera_info, image, write_bag
from capped import run_capped
from formats import MAP, PIXELS, PLY, readings

from passerby import Camera, PasserbyError
from passerby.labelling.sheet import update_labels
from passerby.recordings.labels import Label, format_labels, read_labels
from passerby.recordings.maps import read_map
from passerby.recordings.opening import open_source
from passerby.ros.encoding import scan_message
from passerby.ros.messages import header
from passerby.sensors.readings import Scan

PERSON = Label(2, 1, 1.7, "standing")
PCD = "VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {0}\nHEIGHT 1\n"
PCD += "VIEWPOINT 0 0 0 1 0 0 0\nPOINTS {0}\nDATA {1}\n"


def png(side):
    """Only its claim: 16-bit grey of this size."""
    chunks = b"IHDR" + struct.pack(">IIB4x", side, side, 16), b"IDAT"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def laughs(step):
    """Each level names the one before it nine times."""
    levels = (f"a{n + 1}: &a{n + 1} {step.format(', '.join([f'*a{n}'] * 9))}" for n in range(12))
    return "\n".join(["a0: &a0 {x: 1}", *levels]).encode()


def scans(beams):
    scan = Scan(0, START, np.full(beams, 3, np.float32), 0, 6.2831 / beams)
    return [("/scan", START, scan_message(scan, header(START, "laser")))]


def refuse_all(root):
    def refused(name, data, cause, read=readings, size=0):
        with (path := Path(root, name)).open("wb") as file:
            file.write(data)
            file.truncate(max(size, len(data)))  # a hole, which takes no disk
        with pytest.raises(PasserbyError, match=cause):
            read(path)

    for side in (4097, 12_000, 10**6):
        refused("a.png", png(side), "4096 pixels")
        refused("a.pgm", f"P5 {side} {side} 65535 ".encode(), "4096 pixels")
    np.lib.format.open_memmap(Path(root, "a.npy"), "w+", np.uint16, (4097, 4097))
    refused("a.npy", Path(root, "a.npy").read_bytes()[:128], "4096 pixels", size=2**25 + 2**15)
    refused("a.pcd", PCD.format(2**22 + 1, "binary").encode(), "4,194,304 points")
    packed = PCD.format(1, "binary_compressed").encode() + struct.pack("<II", 1, 2**31)
    refused("a.pcd", packed, "256 MiB")
    refused("a.pcd", packed[:-4] + struct.pack("<I", 2**28), "cannot unpack")
    refused("a.pcd", PCD.format(1, "ascii").encode() + b"1 2 3\n" * 2**21, "of its 1 points")
    refused("a.ply", PLY.format("ascii").encode(), "256 MiB", size=2**30)
    refused("a.log", b"FLASER 1 ", "1 MiB", size=2**30)
    refused("a.bag", b"#ROSBAG V2.0\n\0\0\0\x1f", "cut short")
    refused("labels.csv", b"frame,x,y", "128 MiB", read_labels, size=2**30)
    Path(root, "map.yaml").write_text(MAP)
    refused("map.png", png(10_001), "10000 cells", lambda path: read_map(path.parent))
    for data, cause, size in [
        (b"a: 1", "1 MiB", 2**30),
        (laughs("[{}]"), "20,000 values", 0),
        (laughs("{{<<: [{}]}}"), "20,000 values", 0),
        (b"a: &a [*a]", "20,000 values", 0),
        (b"[" * 10_000, "32 levels", 0),
    ]:
        refused("a.yaml", data, cause, Camera.from_yaml, size)
    with pytest.raises(PasserbyError, match="100,000 beams"):
        readings(write_bag(Path(root, "scans"), scans(100_000), "mcap"))

    bag = write_bag(Path(root, "bag"), [(DEPTH, START, image(PIXELS))])
    (bag / "metadata.yaml").write_bytes(laughs("{{<<: [{}]}}"))
    assert len(readings(bag)) == 1
    with closing(sqlite3.connect(bag / "bag.db3")) as database:
        database.executescript(
            "DROP TABLE messages; CREATE VIEW messages AS WITH RECURSIVE endless(topic_id) AS "
            "(SELECT 1 UNION ALL SELECT topic_id + 1 FROM endless) SELECT * FROM endless"
        )
    with pytest.raises(PasserbyError, match="not a ROS 2 bag"):
        readings(bag)


def test_what_is_past_a_limit_is_refused_with_little_memory(tmp_path):
    run_capped(refuse_all, tmp_path, memory_mib=100, cpu_s=20)


def long_table(folder, size):
    (folder / "labels.csv").write_text(format_labels({n: [PERSON] for n in range(size)}))
    return lambda: update_labels(folder, {n: [] for n in range(0, 2 * size, 2)})


def many_files(folder, size):
    for number in range(size):
        (folder / f"{number}.png").touch()
    return lambda: open_source(folder)


def many_topics(folder, size):
    messages = [(INFO, START, camera_info(8, 6)), (DEPTH, START, image(PIXELS))]
    messages += [(f"/part_{n}/camera_info", START, camera_info(8, 6)) for n in range(size)]
    path = write_bag(folder / "bag", messages, "mcap-zstd")
    return lambda: readings(path)


def many_parts(folder, size):
    for part in range(size // 5):
        write_bag(folder / f"run_{part}", [(DEPTH, START + part, image(PIXELS))], "ros1")
    return lambda: readings(folder)


def calls_of(job):
    """A measure of work that does not depend on the machine."""
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        job()
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("prepare", [long_table, many_files, many_topics, many_parts])
def test_ten_times_the_input_is_at_most_ten_times_the_work(prepare, tmp_path_factory):
    _, small, large = (calls_of(prepare(tmp_path_factory.mktemp("in"), n)) for n in (40, 40, 400))
    assert large < 12 * small
