import io
import shutil
import subprocess
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from release import images

from passerby.cli.main import main
from passerby.errors import PasserbyError
from passerby.release.folder import Release, open_release, write_release
from passerby.release.making import with_models


def image_of(*contents):
    return images.image_of(*({"file": content} for content in contents))


RELEASE = Release("1.0", image_of(b"base", b"libraries", b"model"))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("releases") / "1.0"
    write_release(path, RELEASE, {"card.md": b"# A model"})
    return path


def test_it_is_read_back_and_sha256sum_agrees(written):
    assert open_release(written) == RELEASE
    checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=written, text=True)
    assert checked.count(": OK") == 3


@given(st.data(), st.integers(1, 255))
def test_any_changed_byte_is_refused(written, data, flipped):
    path = data.draw(st.sampled_from(sorted(written.iterdir())))
    original = path.read_bytes()
    changed = bytearray(original)
    changed[data.draw(st.integers(0, len(original) - 1))] ^= flipped
    try:
        path.write_bytes(changed)
        with pytest.raises(PasserbyError, match="the release was changed"):
            open_release(written)
    finally:
        path.write_bytes(original)


@pytest.mark.parametrize("name", ["SHA256SUMS", "card.md", "image.tar", "manifest.json", "added"])
def test_a_missing_or_added_file_is_refused(written, tmp_path, name):
    path = shutil.copytree(written, tmp_path / "copy") / name
    path.unlink() if path.exists() else path.touch()
    with pytest.raises(PasserbyError):
        open_release(path.parent)


def test_a_release_is_never_overwritten(written, capsys):
    assert main(["release", "1.0", "--output", str(written)]) == 1
    assert "never changed" in capsys.readouterr().err
    assert open_release(written) == RELEASE


def test_an_interrupted_release_leaves_nothing(tmp_path):
    with pytest.raises(FileNotFoundError):
        write_release(tmp_path / "1.0", RELEASE, {"card.md": b"", "no/such/folder": b""})
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("version", ["", "../1", "1 0", "1:0", "1.0\n", "$(x)", "9" * 65])
def test_a_version_must_fit_in_a_tag(version, tmp_path):
    with pytest.raises(PasserbyError, match="the version is"):
        write_release(tmp_path / "new", Release(version, RELEASE.image), {})


def test_only_layers_on_the_same_parents_count_as_shared():
    def shared(*images):
        return RELEASE.image.shared_layers(each.config["rootfs"]["diff_ids"] for each in images)

    assert shared() == 0
    assert shared(image_of(b"other", b"libraries", b"model")) == 0
    assert shared(image_of(b"base", b"other", b"model"), image_of(b"base", b"libraries")) == 2
    assert shared(with_models(RELEASE.image, {"laser": b"retrained"}, "2").image) == 2


def test_omitted_layers_are_not_in_the_archive():
    with tarfile.open(fileobj=io.BytesIO(RELEASE.image.archive("a:b", omitted=2))) as archive:
        blobs = {archive.extractfile(member).read() for member in archive if member.isfile()}
    assert [layer in blobs for layer in RELEASE.image.layers] == [False, False, True]
