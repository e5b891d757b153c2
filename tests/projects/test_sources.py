"""Which TensorFlow is read: real environments with another build of it, and with none."""

import json
import os
import sys
import venv
from pathlib import Path

import pytest
from support import TF_VERSION, copy_of_the_project, run, tree, write

from opgen.sources.releases import releases

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or sys.version_info >= (3, 13), reason="needs tensorflow-cpu 2.18"
)
SELECTION = "--include=RangeDataset"


def environment(path, *requirements):
    venv.create(path, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", path / "bin/python"]
    for requirement in requirements:
        run([*pip, "install", "--no-compile", requirement])
    return path


@pytest.fixture(scope="module")
def environments(tmp_path_factory):
    """opgen alone, and opgen installed after tensorflow-cpu."""
    folder = tmp_path_factory.mktemp("environments")
    source = copy_of_the_project(folder / "source")
    alone = environment(folder / "alone", source)
    return alone, environment(folder / "cpu", "tensorflow-cpu==2.18.1", source)


def packages(home):
    return {info.name.partition("-")[0] for info in home.glob("lib/*/site-packages/*.dist-info")}


def opgen(home, *arguments, status=0, **variables):
    env = {"VIRTUAL_ENV": "", "CONDA_PREFIX": ""} | variables
    done = run([home / "bin/opgen", *arguments, SELECTION], status=status, env=env)
    return done.stdout + done.stderr


def test_opgen_leaves_tensorflow_alone_and_says_which_it_read(cli, environments):
    alone, cpu = environments
    ours = Path(sys.prefix)
    assert not packages(alone) & {"tensorflow", "numpy"}
    assert packages(cpu) & {"tensorflow", "tensorflow_cpu"} == {"tensorflow_cpu"}

    # Its own environment comes first.
    assert "from TensorFlow 2.18.1." in opgen(cpu, "generate", VIRTUAL_ENV=ours)
    code = "from tfops import *; print(len(list(to_dataset(eager.range_dataset(0, 3, 1)))))"
    assert run([cpu / "bin/python", "-c", code], cwd="generated").stdout == "3\n"
    assert "up to date with TensorFlow 2.18.1." in opgen(cpu, "check")

    # The built-in registry has what the real release does.
    for name, source in [
        ("real", "--python=" + str(cpu / "bin/python")),
        ("kept", "--release=2.18"),
    ]:
        opgen(alone, "snapshot", f"{name}.pb", "--all", "--no-prose", source)
    assert Path("real.pb").read_bytes() == Path("kept.pb").read_bytes()

    # Without any, a package that was made from one is not judged.
    before = tree(".")
    for command in ("check", "generate"):
        assert "was made from an installed TensorFlow 2.18.1" in opgen(alone, command, status=2)
    assert tree(".") == before

    os.symlink(cpu, ".venv")
    assert "up to date with TensorFlow 2.18.1 of .venv/bin/python." in opgen(alone, "check")
    for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        output = opgen(alone, "check", status=1, **{variable: ours})
        assert f"differs from TensorFlow {TF_VERSION} of" in output
    assert "Read TensorFlow 2.18.1" in opgen(alone, "list", VIRTUAL_ENV=cpu, CONDA_PREFIX=ours)
    assert "Read TensorFlow 2.18.1" in opgen(alone, "list", VIRTUAL_ENV=alone)

    # With none to be found, a new package is made from the newest built-in registry.
    os.unlink(".venv")
    newest = releases()[-1].version
    for command in ("generate", "check"):
        assert f"the built-in registry of {newest} is used" in opgen(alone, command, "--out=new")
    manifest = json.loads(Path("new/opgen-manifest.json").read_text())
    assert (manifest["source"], manifest["tensorflow"]) == ("release", newest)
    library = write("ops.so", "")
    assert "a library needs one" in opgen(alone, "list", "--library", library, status=2)
