"""Whether the current folder is a training project. It imports no training library."""

from pathlib import Path

from passerby.errors import PasserbyError
from passerby.release import git


def require_project() -> None:
    here = Path.cwd()
    folder = next((each for each in (here, *here.parents) if _is_project(each)), None)
    if folder is None:
        raise PasserbyError(
            f"{here}: is no training project. Make one with `passerby init`, or release "
            "passerby's own model with `passerby release VERSION --bundled`."
        )
    if folder != here:
        raise PasserbyError(f"{here}: is inside a project. Run the command in {folder}.")
    if not git.commit_of("HEAD"):
        raise PasserbyError(f"{here}: git finds no commit. See `git status`, and commit the files.")


def _is_project(folder: Path) -> bool:
    return (folder / "dvc.yaml").is_file() and (folder / ".dvc").is_dir()
