"""The manual's commands and links."""

import json
import re
import shlex
import shutil

import pytest
from support import ROOT

from passerby.cli.main import _parser, main
from passerby.model import BUNDLED

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands_of(page):
    text = page.read_text()
    lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines()
    lines += re.findall(r"^    (passerby .*)", text, re.MULTILINE)
    words = (shlex.split(line, comments=True) for line in lines if line.startswith("passerby "))
    return [[word for word in command[1:] if word != "&"] for command in words]


COMMANDS = [command for page in PAGES for command in commands_of(page)]
ON_EXAMPLES = [c for c in COMMANDS if c[0] in ("detect", "places") and c[1].startswith("examples")]


def test_every_command_is_one_that_passerby_takes():
    assert len(COMMANDS) > 40
    for command in COMMANDS:
        assert _parser().parse_args(command).command == command[0]


@pytest.mark.parametrize("command", ON_EXAMPLES, ids=" ".join)
def test_the_commands_on_the_examples_work(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    options = dict(zip(command[2::2], command[3::2], strict=True))
    if model := options.get("--model"):  # the page has just trained it
        (tmp_path / model).parent.mkdir(parents=True)
        shutil.copy(BUNDLED / "depth.onnx", model)
    assert main(command) == 0
    answer = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert answer["people" if command[0] == "detect" else "area_m2"]
    assert (tmp_path / options.get("--picture", "examples")).exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
