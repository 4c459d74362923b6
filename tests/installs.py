"""Test each installation method in a clean environment. Run: pytest -m '' tests/installs.py"""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.harness import manual
from tests.harness.browser import ROOT, Visit, hosted, serving

PLUGIN_PYPROJECT = """
[project]
name = "my-rules"
version = "1"

[tool.setuptools]
py-modules = ["forgetful", "negation"]
"""


def run_command(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, **options
    ).stdout


def create_virtualenv(directory, *requirements):
    """Install `requirements` in a new environment in `directory`, and return its bin directory."""
    run_command(sys.executable, "-m", "venv", directory)
    bin_directory = directory / ("Scripts" if os.name == "nt" else "bin")
    run_command(bin_directory / "python", "-m", "pip", "install", "-q", *requirements)
    return bin_directory


@pytest.fixture
def clone(tmp_path):
    run_command("git", "clone", "-q", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def check_dashboard(browser, server):
    page = Visit(browser, server.url).open()
    page.sees("Anne, latter half")
    page.press("Try the synthetic practice corpus")
    page.sees("This is synthetic")
    assert page.trace("Model and child", "Model")["x"]
    page.context.close()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_package_runs_from_an_empty_directory(browser, clone, tmp_path, source):
    target = f"git+{clone.as_uri()}"
    if source == "wheel":
        (clone / "data" / "transcripts" / "private.cha").write_text("private")
        run_command(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", clone)
        (target,) = (tmp_path / "dist").glob("*.whl")
        assert not [name for name in zipfile.ZipFile(target).namelist() if "private" in name]
    command = create_virtualenv(tmp_path / "env", target) / "mosaic"
    (empty_directory := tmp_path / "empty").mkdir()
    summary = run_command(
        command, "compare", "demo:practice", "--child", "Alpha", "--json", cwd=empty_directory
    )
    assert json.loads(summary)["model"]["total"] > 0
    with serving([command, "dashboard"], cwd=empty_directory) as server:
        check_dashboard(browser, server)
    if source == "wheel":
        check_plugin_examples(command.parent, empty_directory)


def check_plugin_examples(bin_directory, directory):
    manual.write_files(directory)
    for arguments in manual.COMMANDS:
        run_command(bin_directory / "mosaic", *arguments, cwd=directory)
    assert b"other-children" in run_command(bin_directory / "python", "in_python.py", cwd=directory)
    (directory / "pyproject.toml").write_text(f"{PLUGIN_PYPROJECT}\n{manual.ENTRY_POINTS}")
    run_command(bin_directory / "python", "-m", "pip", "install", "-q", directory)
    plugin_flags = ["--learning", "forgetful", "--scheme", "negation", "--json"]
    summary = run_command(
        bin_directory / "mosaic", "compare", "demo:practice", "--child", "Alpha", *plugin_flags
    )
    assert json.loads(summary)["setting"]["keep"] == "3"


def test_a_host_needs_only_requirements_txt(browser, clone, tmp_path):
    python = create_virtualenv(tmp_path / "env", "-r", clone / "requirements.txt") / "python"
    with serving(hosted(python=python), cwd=clone) as server:
        check_dashboard(browser, server)

    # Emulate the Dockerfile's COPY and CMD instructions, so that Docker is not required.
    image_directory = tmp_path / "image"
    image_directory.mkdir()
    instructions = [
        line.split(maxsplit=1)
        for line in (clone / "Dockerfile").read_text().splitlines()
        if " " in line
    ]
    for *sources, target in (
        arguments.split() for keyword, arguments in instructions if keyword == "COPY"
    ):
        for source in (path for pattern in sources for path in clone.glob(pattern)):
            (image_directory / target).mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, image_directory / target, dirs_exist_ok=True)
            else:
                shutil.copy(source, image_directory / target)
    command = json.loads(dict(instructions)["CMD"].replace("0.0.0.0", "127.0.0.1"))
    with serving([python, "-m", *command], cwd=image_directory) as server:
        check_dashboard(browser, server)
