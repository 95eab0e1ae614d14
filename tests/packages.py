"""The package as users get it. The kernels are compiled once for all the tests."""

import shutil
import sys

import pytest
from containers import ROOT, run


@pytest.fixture(scope="session")
def source_tree(tmp_path_factory):
    """The working tree as a new repository, with its links and without what git ignores."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=a", "-c", "user.email=a@b.c", "commit", "-m", "a", cwd=folder)
    return folder


@pytest.fixture(scope="session")
def wheel(source_tree, tmp_path_factory):
    """Built as `pip install git+URL` builds it."""
    folder = tmp_path_factory.mktemp("wheel")
    run(
        sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{source_tree.as_uri()}", cwd=folder
    )
    (built,) = folder.glob("*.whl")
    return built
