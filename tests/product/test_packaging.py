"""An installed opgen works away from the checkout."""

import re
import shlex
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support import ROOT, run, tree, write


def copy_of_the_project():
    for name in ("opgen", "templates"):
        shutil.copytree(ROOT / name, f"source/{name}", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, "source")
    return Path("source").resolve()


def wheel():
    run([sys.executable, "-m", "build", "--outdir", "dist", copy_of_the_project()])
    return next(Path("dist").glob("*.whl"))


def repository():
    source = copy_of_the_project()
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "opgen"]):
        run(["git", *command], cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("requirement", [wheel, repository])
def test_an_install_generates_what_the_checkout_does(cli, requirement):
    pytest.importorskip("build")
    venv.create("env", symlinks=True)
    run(
        [
            sys.executable,
            "-m",
            "pip",
            "--python",
            "env/bin/python",
            "install",
            "--no-deps",
            requirement(),
        ]
    )
    shutil.rmtree("source")
    # The dependencies are this environment's. A path in a .pth file does not bring its editable opgen.
    write(
        next(Path("env/lib").glob("*/site-packages")) / "dependencies.pth",
        sysconfig.get_path("purelib"),
    )
    run(["env/bin/opgen", "generate", "--out", "installed", "--include", "Map*"])
    cli("generate", "--out", "checkout", "--include", "Map*")
    assert tree("installed") == tree("checkout")


def test_the_pre_commit_hook_runs_check(cli):
    entry = re.search(r"entry: (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())[1]
    assert "Run opgen generate" in cli(*shlex.split(entry)[1:], "--include=RangeDataset", status=1)
