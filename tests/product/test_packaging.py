"""An installed opgen works away from the checkout."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support import copy_of_the_project, git, run, tree, write


def wheel():
    run([sys.executable, "-m", "build", "--outdir", "dist", copy_of_the_project(Path("source"))])
    return next(Path("dist").glob("*.whl"))


def repository():
    source = copy_of_the_project(Path("source"))
    for command in ("init", "add .", "commit -m opgen"):
        git(command, cwd=source)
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
    assert "MapDataset" in run(["env/bin/opgen", "list", "--release", "2.18"]).stdout
