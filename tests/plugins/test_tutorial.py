"""Follow the tutorial: save its files, run its commands, and compare what they print."""

import re
import shlex
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[2] / "docs" / "plugin-tutorial.md"


def pattern_of(shown):
    return "(?s:.*)".join(map(re.escape, shown.split("...\n")))


def test_the_tutorial_works_as_written(cli, site, samples):
    Path("arff_samples").symlink_to(samples)
    programs = set()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(), re.DOTALL):
        # A "py" block is Python that runs only once the plugin is installed.
        if language in ("python", "py", "toml"):
            path = Path(block.splitlines()[0].removeprefix("# "))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(block)
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            program, *words = shlex.split(command)
            programs.add(program)
            if program == "pip":
                site.install_project(Path(words[-1]).resolve())
            elif program == "pytest":
                assert pytest.main(["-q", "-p", "no:cacheprovider", *words]) == 0
            else:
                code, out, err = cli(*words)
                assert code == ("FAILED" in shown), err
                assert re.search(pattern_of(shown), out), out
    assert programs == {"ordframe", "pip", "pytest"}
