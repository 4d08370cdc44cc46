"""Run the examples in the README and the manual, and follow their links."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest

import ordframe
from ordframe.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The tutorial installs a package, and has a test of its own.
RUNNABLE = [page for page in PAGES if page.name != "plugin-tutorial.md"]


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run(page, cli, samples, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path / samples.name)
    monkeypatch.setenv("MPLBACKEND", "agg")
    reader = ModuleType("reader")
    monkeypatch.setitem(sys.modules, "reader", reader)
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(compile(block, page.name, "exec"), vars(reader))
        if language == "sh":
            for command in re.findall(r"^ordframe (.*)", block.replace("\\\n", ""), re.MULTILINE):
                code, _, error = cli(*shlex.split(command, comments=True))
                assert code == 0, f"{command}\n{error}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_find_their_headings(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#([^)]+)\)", page.read_text("utf-8")):
        text = (page.parent / (file or page.name)).read_text("utf-8")
        headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
        assert anchor in {re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_gives_an_example(command, cli):
    code, out, _ = cli(command, "--help")
    assert code == 0
    assert out.count(f"ordframe {command}") >= 2  # The usage line has one.


def test_reference_lists_every_public_name():
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    listed = re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)
    assert [name for name in ordframe.__all__ if name not in listed] == []
