"""Keeping a remote's keys out of git. `dvc remote modify` puts them there, without `--local`."""

import re
import sys
from pathlib import Path
from typing import Any

from passerby.errors import PasserbyError
from passerby.files import atomically

_SHARED, _LOCAL = Path(".dvc/config"), Path(".dvc/config.local")

# Both patterns mean the same to Python and to `grep -E`.
_SECRET_KEY = (
    "access_key_id|secret_access_key|session_token|sse_customer_key|password|passphrase|token"
    "|connection_string|sas_token|account_key|client_secret|oss_key_id|oss_key_secret"
    "|gdrive_client_secret"
)
_URL_LOGIN = "://[^/@:]*:[^@]*@"

HOOK = f"""#!/bin/sh
# Written by `passerby init`.
if git show :{_SHARED} 2>/dev/null | grep -Eiq '^[[:space:]]*({_SECRET_KEY}) *=|{_URL_LOGIN}'; then
    echo "{_SHARED}: holds a credential. Move it to {_LOCAL}, which git ignores," >&2
    echo "as \\`dvc remote modify --local\\` does." >&2
    exit 1
fi
"""


def keep_credentials_out_of_git(project: Path = Path()) -> None:
    """Moves any to DVC's untracked settings, where they work as before."""
    if not (project / _SHARED).is_file():
        return
    shared = _read(project / _SHARED)
    found = [
        (section, key, value)
        for section in shared.sections
        for key, value in shared[section].items()
        if re.fullmatch(_SECRET_KEY, key.lower()) or re.search(_URL_LOGIN, str(value))
    ]
    if not found:
        return
    local = _read(project / _LOCAL)
    for section, key, value in found:
        local.setdefault(section, {}).setdefault(key, value)  # the local one counted already
        if re.fullmatch(_SECRET_KEY, key.lower()):
            del shared[section][key]
        else:
            shared[section][key] = re.sub(_URL_LOGIN, "://", str(value))
    _write(project / _LOCAL, local, mode=0o600)
    _write(project / _SHARED, shared, mode=(project / _SHARED).stat().st_mode)
    print(
        f"{project / _SHARED}: moved {', '.join(key for _, key, _ in found)} to {_LOCAL}, which "
        "git ignores. Replace any credential that was ever committed.",
        file=sys.stderr,
    )


def _read(path: Path) -> Any:
    from configobj import ConfigObj, ConfigObjError

    try:
        return ConfigObj(str(path), encoding="utf-8", interpolation=False, indent_type="    ")
    except (ConfigObjError, UnicodeError):  # their messages quote the line
        raise PasserbyError(f"{path}: DVC cannot read it. See `dvc config --list`.") from None


def _write(path: Path, settings: Any, mode: int) -> None:
    with atomically(path) as partial, partial.open("wb") as file:
        partial.chmod(mode)
        settings.write(file)
