import shutil
import sqlite3
import struct
from contextlib import closing

import numpy as np
import pytest
from bags import DEPTH, INFO, START, WRITERS, camera_info, image, write_bag

from passerby.errors import PasserbyError
from passerby.recordings.bags import open_bag

IMAGES = np.random.default_rng(0).integers(1, 9000, (200, 48, 64)).astype(np.uint16)


def recorded(tmp_path, storage, images=IMAGES):
    """The bag, and the file that holds its messages."""
    messages = [(DEPTH, START + number, image(pixels)) for number, pixels in enumerate(images)]
    path = write_bag(tmp_path / "bag", [(INFO, START, camera_info(64, 48)), *messages], storage)
    return path, next(path.glob("bag*")) if path.is_dir() else path


def read(path, images=IMAGES):
    """How many frames there are, all right and with none missing in between, and the notes."""
    folder = path if path.is_dir() else path.parent
    before = {file: file.read_bytes() for file in folder.iterdir() if file.is_file()}
    source = open_bag(path)
    frames = list(source)
    assert all(frame.camera and (frame.depth == images[frame.number]).all() for frame in frames)
    assert before == {file: file.read_bytes() for file in folder.iterdir() if file.is_file()}
    return len(frames), " ".join(source.notes)


@pytest.mark.parametrize("storage", WRITERS)
def test_a_bag_cut_short_gives_what_it_holds(storage, tmp_path):
    path, file = recorded(tmp_path, storage)
    data = file.read_bytes()
    for share in (0.3, 0.61, 0.9):
        file.write_bytes(data[: int(len(data) * share)])
        count, notes = read(path)
        slack = 25 if "file" in storage else 6  # zstd gives only whole blocks, of 128 kB
        assert count >= len(IMAGES) * share - slack
        assert len(open_bag(path)) == count
        assert "cut short" in notes


@pytest.mark.parametrize("storage", ["ros1", "ros1-lz4", "mcap-zstd", "sqlite3"])
def test_the_end_is_zeros(storage, tmp_path):
    path, file = recorded(tmp_path, storage)
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 8192 * 4096].ljust(len(data), b"\0"))
    source = open_bag(path)
    assert sum((frame.depth == IMAGES[frame.number]).all() for frame in source) >= 94
    assert source.notes


@pytest.mark.parametrize("storage", ["ros1", "ros1-lz4", "ros1-bz2"])
def test_a_ros_1_bag_that_was_being_recorded(storage, tmp_path):
    """rosbag has then not said where the index is, nor how long the last chunk is."""
    path, _ = recorded(tmp_path, storage, IMAGES[:10])
    data = bytearray(path.read_bytes())
    at = data.index(b"index_pos=") + 10
    data[at : at + 8] = bytes(8)
    chunk = data.rindex(b"\4\0\0\0op=\5") - 4
    at = chunk + 4 + struct.unpack_from("<I", data, chunk)[0]
    del data[at + 4 + struct.unpack_from("<I", data, at)[0] :]
    data[at - 4 : at + 4] = bytes(8)
    (tmp_path / "run.bag.active").write_bytes(data)
    count, notes = read(tmp_path / "run.bag.active")
    assert count == 10
    assert "run.bag.active is cut short" in notes


@pytest.mark.parametrize("storage", ["ros1-bz2", "mcap-zstd"])
def test_a_damaged_chunk_costs_only_its_own_messages(storage, tmp_path):
    path, file = recorded(tmp_path, storage, IMAGES[:20])
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 0xFF
    file.write_bytes(data)
    source = open_bag(path)
    assert [frame.depth.sum() in IMAGES.sum((1, 2)) for frame in source] == [True] * 16
    assert "left out" in source.notes[0]


def test_a_database_whose_tree_is_lost(tmp_path):
    images = np.tile(IMAGES[:, :30], (4, 1, 1))  # a page each, and too many for one level
    path, file = recorded(tmp_path, "sqlite3", images)
    file.write_bytes(file.read_bytes()[: 300 * 4096])
    assert read(path, images)[0] > 280


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_database_that_was_open(journal, tmp_path):
    path, file = recorded(tmp_path, "sqlite3")
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        late = database.execute("SELECT * FROM messages WHERE id > 101").fetchall()
        database.executescript(
            f"DELETE FROM messages WHERE id > 101; VACUUM; PRAGMA journal_mode = {journal};"
            "PRAGMA cache_size = 5"
        )
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", late[:20])
        database.execute("BEGIN")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", late[20:])
        copy = shutil.copytree(path, tmp_path / "copy", ignore=lambda *_: ["metadata.yaml"])
    assert len(list(copy.iterdir())) > 1
    count, notes = read(copy)
    assert count >= 120
    assert "cut short" in notes
    assert "metadata.yaml is missing" in notes


def test_an_empty_last_part_and_empty_metadata(tmp_path):
    path, file = recorded(tmp_path, "mcap", IMAGES[:3])
    file.rename(path / "bag_0.mcap")
    (path / "bag_1.mcap").touch()
    (path / "metadata.yaml").write_bytes(b"")
    count, notes = read(path)
    assert count == 3
    assert "bag_1.mcap was left out" in notes


@pytest.mark.parametrize("storage", WRITERS)
def test_any_damage_gives_frames_or_an_error(storage, tmp_path):
    path, file = recorded(tmp_path, storage, IMAGES[:4, :4, :4])
    data, chance, errors = file.read_bytes(), np.random.default_rng(1), []
    written = np.flatnonzero(~np.isin(np.frombuffer(data, np.uint8), [0, 32]))
    for at in chance.choice(written, 40):
        file.write_bytes(data[:at] + chance.bytes(4) + (data[at + 4 :] if at % 4 else b""))
        try:
            assert len(list(open_bag(path))) <= 4
        except PasserbyError as error:
            errors.append(str(error))
    assert all(error.startswith(str(path)) and error.count("\n") < 2 for error in errors)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"#ROSBAG V1.2\n", "not a ROS 1 bag"),
        (b"#ROSBAG V2.0\n\x30\0\0\0\x20\0\0\0encryptor=rosbag/AesCbcEncryptor", "encrypted"),
        (b"\x89MCAP0\r\n", "cut short"),
    ],
)
def test_what_is_no_bag_is_refused(content, cause, tmp_path):
    (tmp_path / "file.bag").write_bytes(content)
    with pytest.raises(PasserbyError, match=cause):
        open_bag(tmp_path / "file.bag")
