"""The files are written by Open3D, which shares no code with either reader."""

import struct

import numpy as np
import open3d as o3d
import pytest
from hypothesis import given
from hypothesis import strategies as st

from passerby import PasserbyError
from passerby.recordings.opening import open_source

POINTS = np.random.default_rng(0).uniform(-2, 2, (48, 3))
FORMS = [
    ("a.pcd", {}),
    ("a.pcd", {"compressed": True}),
    ("a.pcd", {"write_ascii": True}),
    ("a.ply", {}),
    ("a.ply", {"write_ascii": True}),
]


def write(path, points=POINTS, **options):
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    o3d.io.write_point_cloud(str(path), cloud.paint_uniform_color([1, 0, 0]), **options)
    return path


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))
    return path


@pytest.mark.parametrize(("name", "options"), FORMS)
def test_the_points_come_back_and_a_cut_file_is_refused(tmp_path, name, options):
    path = write(tmp_path / name, **options)
    (cloud,) = open_source(path)
    assert np.allclose(cloud.points, POINTS[None], atol=1e-5)
    whole = path.read_bytes()
    for size in (0, 60, len(whole) - 160, whole.rindex(b"\n", 0, -100) + 1):
        path.write_bytes(whole[:size])
        with pytest.raises(PasserbyError, match=f"{name}: not a whole"):
            list(open_source(path))


@given(st.sampled_from(FORMS), st.integers(0, 400), st.integers(0, 255))
def test_a_changed_byte_gives_a_cloud_or_a_message(tmp_path_factory, form, place, byte):
    path = write(tmp_path_factory.getbasetemp() / form[0], **form[1])
    content = bytearray(path.read_bytes())
    content[place] = byte
    path.write_bytes(content)
    try:
        (cloud,) = open_source(path)
    except PasserbyError:
        return
    assert cloud.points.shape[2] == 3


def test_a_grid_is_kept(tmp_path):
    path = edit(write(tmp_path / "a.pcd"), b"WIDTH 48\nHEIGHT 1", b"WIDTH 8\nHEIGHT 6")
    assert np.allclose(next(iter(open_source(path))).points, POINTS.reshape(6, 8, 3))


def test_a_folder_of_clouds_in_millimetres(tmp_path):
    for index, name in enumerate(["c9.ply", "c10.ply"]):
        write(tmp_path / name, POINTS * 1000 + index)
    source = open_source(tmp_path, depth_unit_m=0.001)
    assert source.kind == "cloud"
    assert np.allclose([cloud.points[0] for cloud in source], [POINTS, POINTS + 0.001], atol=1e-5)


def test_claims_past_the_limit_are_refused_before_allocating(tmp_path):
    packed = write(tmp_path / "c.pcd", compressed=True)
    header = b"".join(packed.read_bytes().partition(b"binary_compressed\n")[:2])
    packed.write_bytes(header + struct.pack("<II", 9, 2**32 - 1))
    many = edit(write(tmp_path / "a.pcd"), b" 48\n", b" 4000000000\n")
    for path in (packed, many, edit(write(tmp_path / "b.ply"), b"vertex 48", b"vertex 4000000000")):
        with pytest.raises(PasserbyError, match="over the limit"):
            list(open_source(path))


@pytest.mark.parametrize("write_ascii", [False, True])
def test_a_ply_as_pcl_writes_it_and_a_mesh(tmp_path, write_ascii):
    more = b"comment caf\xe9\nelement face 0\nelement camera 1\nproperty float focal\nend_header"
    path = edit(write(tmp_path / "a.ply", write_ascii=write_ascii), b"end_header", more)
    path.write_bytes(path.read_bytes() + b"525\n")
    assert np.allclose(next(iter(open_source(path))).points, POINTS[None], atol=1e-5)
    mesh = o3d.geometry.TriangleMesh.create_sphere().compute_vertex_normals()
    o3d.io.write_triangle_mesh(str(path), mesh, write_ascii=write_ascii)
    assert np.allclose(next(iter(open_source(path))).points[0], mesh.vertices, atol=1e-5)


def test_a_big_endian_ply(tmp_path):
    axes = "".join(f"property float32 {axis}\n" for axis in "zyx")
    header = f"ply\nformat binary_big_endian 1.0\nelement vertex 48\n{axes}end_header\n"
    (tmp_path / "a.ply").write_bytes(header.encode() + POINTS[:, ::-1].astype(">f4").tobytes())
    assert np.allclose(next(iter(open_source(tmp_path / "a.ply"))).points, POINTS[None])


@pytest.mark.parametrize("name", ["a.pcd", "a.ply"])
def test_text_may_have_windows_line_ends_and_trailing_spaces(tmp_path, name):
    path = edit(write(tmp_path / name, write_ascii=True), b"\n", b" \r\n")
    assert np.allclose(next(iter(open_source(path))).points, POINTS[None], atol=1e-5)
