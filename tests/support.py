"""Helpers that tests in several folders share."""

import importlib
import os
import shutil
import subprocess
import sys
import textwrap
import uuid
from importlib import metadata
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock

from opgen.cli import main

ROOT = Path(__file__).resolve().parents[1]
TF_VERSION = metadata.version(metadata.packages_distributions()["tensorflow"][0])
BUILD = ROOT / "build" / "tests" / f"tf{TF_VERSION}-py{sys.version_info.minor}"
OPGEN = [sys.executable, "-m", "opgen"]
COMPILE = ["g++", "-shared", "-fPIC", "-O0", "-w"]
# TensorFlow's registries and other public files, which are too large to keep in this repository.
DATA = Path(os.environ.get("OPGEN_TEST_DATA", ROOT.parent / "shared"))
OPLISTS = DATA / "oplists"
needs_data = pytest.mark.usefixtures("data")


def need(is_there, what):
    """Skips a test for want of something, except in CI, which has to have it."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def compile_library(source, name):
    """A library of `source`, linked against TensorFlow. It is kept from one test run to the next."""
    import tensorflow as tf

    need(shutil.which("g++"), "g++")
    target = BUILD / name
    with FileLock(BUILD / f"{name}.lock"):
        if not target.exists() or target.stat().st_mtime < source.stat().st_mtime:
            flags = [*tf.sysconfig.get_compile_flags(), *tf.sysconfig.get_link_flags()]
            run([*COMPILE, source, "-o", target, "-DNDEBUG", "-std=c++17", *flags])
    return target


def generate_once(name, *flags):
    """Brings a package under `BUILD` up to date. It is kept from one test run to the next."""
    out = BUILD / name
    run([*OPGEN, "generate", "--force", "--prose", "--out", out, *flags], cwd=ROOT)
    return out


def run(command, *, status=0, env=None, **options):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        env=os.environ | {key: str(value) for key, value in (env or {}).items()},
        timeout=900,
        check=False,
        **options,
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def run_python(code, *paths, **options):
    """Runs `code` in a new process, with `paths` to import from. Returns what it printed."""
    env = {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    return run([sys.executable, "-c", textwrap.dedent(code)], env=env, **options).stdout


def git(command, **options):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return run(["git", *identity, *command.split()], **options).stdout


def copy_of_the_project(target):
    """What pip needs to install opgen, in a folder that its build may litter."""
    for name in ("opgen", "templates"):
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, target)
    return target.resolve()


class Cli:
    """Runs a command in this process, checks its exit status, and returns all that it printed."""

    def __call__(self, *arguments, status=0):
        return self._run(arguments, status).output

    def piped(self, *arguments):
        """Only what a pipe would get."""
        return self._run(arguments, 0).stdout

    def _run(self, arguments, status):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def fails(self, *arguments):
        """Expects exit status 2, with nothing in the working folder changed."""
        before = tree(Path.cwd())
        output = self(*arguments, status=2)
        assert tree(Path.cwd()) == before
        return output


def tree(folder):
    """Each file's bytes and each folder under `folder`."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in sorted(Path(folder).rglob("*"))
        if "__pycache__" not in path.parts
    }


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def import_generated(cli, *flags):
    """Generates a package under a new name in the working folder, and imports it."""
    name = f"pkg_{uuid.uuid4().hex[:8]}"
    cli("generate", "--out", name, *flags)
    sys.path.insert(0, os.getcwd())
    try:
        return importlib.import_module(name)
    finally:
        sys.path.pop(0)


def plain(value):
    """Tensors, arrays and datasets, however nested, as Python values that `==` compares."""
    import tensorflow as tf

    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (tf.SparseTensor, tf.compat.v1.SparseTensorValue)):
        return plain({"at": value.indices, "values": value.values, "shape": value.dense_shape})
    if isinstance(value, (tuple, list, tf.data.Dataset)):
        return [plain(item) for item in value]
    if hasattr(value, "to_list"):
        return value.to_list()
    value = value.numpy() if isinstance(value, tf.Tensor) else value
    return value.tolist() if hasattr(value, "tolist") else value


def read(handle):
    """The elements of a dataset handle. A graph's are read in a Session."""
    import tensorflow as tf
    from tfops import to_dataset

    dataset = to_dataset(handle)
    handle = tf.data.experimental.to_variant(dataset)
    if not tf.is_symbolic_tensor(handle):
        return plain(dataset)
    v1, elements = tf.compat.v1, []
    with handle.graph.as_default(), v1.Session() as session:
        iterator = v1.data.make_initializable_iterator(dataset)
        element = iterator.get_next()
        session.run([v1.global_variables_initializer(), v1.tables_initializer()])
        session.run(iterator.initializer)
        while True:
            try:
                elements.append(plain(session.run(element)))
            except tf.errors.OutOfRangeError:
                return elements
