"""Real kills, full disks and concurrent runs lose nothing."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from specs import attr, dataset, project
from support import OPGEN, run, tree, write

from opgen.package.lock import locked

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")

OLD = dataset("ADataset"), dataset("BDataset")
NEW = dataset("ADataset", attr("n", "int")), dataset("CDataset")
# The process kills itself at the start of its Nth rename.
KILLED_AT = """
import os, signal, sys
from opgen.cli import main
left = int(sys.argv[1])
def hook(event, args):
    global left
    if event == "os.rename" and "pkg" in str(args[0]):
        left -= 1
        if not left:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
main(["generate"])
"""


def kill_at(step):
    done = subprocess.run(
        [sys.executable, "-c", KILLED_AT, str(step)], capture_output=True, check=False
    )
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return done.returncode != 0


@pytest.fixture
def trees(cli):
    """The package of NEW, and that of OLD, which is the one on disk. NEW is the source."""
    project(*NEW)
    cli("generate", "--out", "new")
    project(*OLD)
    cli("generate")
    shutil.copytree("pkg", "old")
    project(*NEW)
    return tree("old"), tree("new")


def restore():
    shutil.rmtree("pkg")
    shutil.copytree("old", "pkg")


def test_a_kill_at_any_rename_is_recovered_without_force(cli, trees):
    old, new = trees
    step = 0
    while kill_at(step := step + 1):
        cli("check", status=1)
        # Half of the recoveries go back to the old source, and a third are themselves killed.
        project(*(OLD if step % 2 else NEW))
        if step % 3 == 0:
            kill_at(2)
        cli("generate")
        assert tree("pkg") == (old if step % 2 else new)
        restore()
        project(*NEW)
    assert step > 10


@pytest.mark.parametrize("step", [1, 2, 20])
def test_a_killed_first_run_is_recovered(cli, step):
    project(*OLD)
    assert kill_at(step)
    cli("generate")
    cli("check")


def test_an_edit_after_a_kill_is_still_an_edit(cli, trees):
    assert kill_at(4)
    write("pkg/_ops/a_dataset.py", "# mine")
    assert "edited by hand" in cli.fails("generate")


def test_a_kill_during_formatting_leaves_no_worker_holding_the_lock(cli):
    project(*(dataset(f"N{n}Dataset") for n in range(40)))
    with subprocess.Popen([*OPGEN, "generate"], stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"Formatting")
        time.sleep(0.3)
        process.kill()
        process.stderr.read()  # Returns when the last process that shares the pipe has gone.
    cli("generate")


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core gets no workers")
def test_a_killed_worker_is_a_clear_error(cli):
    project(*(dataset(f"N{n}Dataset") for n in range(200)))
    with psutil.Popen([*OPGEN, "generate"], stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Formatting")
        process.children(recursive=True)[-1].kill()
        assert "running black was killed" in process.stderr.read()
        assert process.wait() == 2
    assert not Path("pkg").exists()


def test_an_error_at_any_rename_leaves_the_old_package(cli, trees, monkeypatch):
    real = os.replace
    for step in range(1, 14):
        calls = iter(range(1, 1000))

        def replace(source, target, step=step, calls=calls):
            if next(calls) == step:
                raise OSError(errno.EACCES, "Permission denied")
            real(source, target)

        monkeypatch.setattr(os, "replace", replace)
        assert "Permission denied" in cli.fails("generate")


def test_a_write_that_the_system_refuses_leaves_the_old_package(cli, trees):
    code = """
import resource
from opgen.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
main(["generate"])
"""
    assert "Nothing was changed" in run([sys.executable, "-c", code], status=2).stderr
    assert tree("pkg") == trees[0]
    cli("generate")
    assert tree("pkg") == trees[1]


def test_concurrent_runs_leave_one_whole_package(cli, trees):
    write("old.pbtxt", "".join(OLD))
    shutil.rmtree("pkg")
    commands = [[*OPGEN, "generate", "--oplist", name] for name in ["old.pbtxt", "ops.pbtxt"] * 2]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0] * 4
    assert tree(Path("pkg")) in trees


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of locks")
def test_a_run_waits_whatever_its_temporary_folder(cli, trees):
    os.mkdir("other")
    env = os.environ | {"TMPDIR": os.path.abspath("other"), "HOME": os.path.abspath("other")}
    with locked(Path("pkg"), create=False):
        process = subprocess.Popen([*OPGEN, "generate"], env=env)
        waiting = rf"-> FLOCK +ADVISORY +WRITE +{process.pid} "
        while not re.search(waiting, Path("/proc/locks").read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        assert tree("pkg") == trees[0]
    assert process.wait() == 0 and tree("pkg") == trees[1]
