"""What a project installs: the pinned libraries, and passerby from where it came."""

import json
from importlib import metadata
from urllib.parse import urlsplit

from passerby.project.code import TEMPLATE


def libraries() -> str:
    unwanted = (TEMPLATE / "development-only.txt").read_text("utf-8").split()
    pins = (TEMPLATE / "requirements.txt.in").read_text("utf-8").splitlines(keepends=True)
    return (
        "# pip install --no-deps -r requirements.txt\n"
        "# anny is only read for its mesh, and its own dependencies would bring in PyTorch.\n"
    ) + "".join(pin for pin in pins if pin.partition("==")[0] not in unwanted)


def passerby_itself() -> str:
    return (
        "# passerby is on no public index. CI and clones install it from the address below,\n"
        "# so they must reach it, as in: passerby @ git+https://HOST/passerby.git@COMMIT\n"
    ) + requirement(metadata.distribution("passerby").read_text("direct_url.json"))


def requirement(direct_url: str | None) -> str:
    """From the installer's record (PEP 610), less any login or query, which may be a secret."""
    if not direct_url:  # a bare name would fetch whatever a stranger has published under it
        return ""
    origin = json.loads(direct_url)
    parts = urlsplit(origin["url"])
    login, _, host = parts.netloc.rpartition("@")
    user = f"{login.partition(':')[0]}@" if login and parts.scheme == "ssh" else ""
    url, details = f"{parts.scheme}://{user}{host}{parts.path}", {}
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if digest := origin.get("archive_info", {}).get("hashes", {}).get("sha256"):
        details["sha256"] = digest
    if "subdirectory" in origin:
        details["subdirectory"] = origin["subdirectory"]
    fragment = "&".join(f"{key}={value}" for key, value in details.items())
    return f"passerby @ {url}{'#' if fragment else ''}{fragment}\n"
