"""mypy, pyright and ruff on a package of every op, and on right and wrong uses of it."""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from specs import arg, attr, default, one_of, op, out, project
from support import BUILD, need, run, run_python

SAMPLES = Path(__file__).with_name("typed")
STUBS = Path(sys.prefix, "stubs")  # Where `make` puts types-tensorflow, off the import path.
WRONG = {
    ("wrong.py", number)
    for number, line in enumerate((SAMPLES / "wrong.py").read_text().splitlines(), 1)
    if "# wrong" in line
}
# Names that hide, inside a class or a module, what generated code refers to.
SHADOWS = [
    op(
        name,
        *map(arg, ["tf", "l", "self"]),
        *map(out, ["property", "list", "count"]),
        *(attr(word, "int") for word in ("int", "rt", "Self", "in")),
        out("float"),
        attr("real", "float", default("f: inf")),
        attr("str", "list(string)", one_of("a")),
        attr("Sequence", "list(shape)"),
    )
    for name in ("Int", "List", "Literal", "Dataclass")
]


def needs(tool):
    return pytest.mark.skipif(not importlib.util.find_spec(tool), reason=f"needs {tool}")


def output_of(tool, *arguments, stubs):
    env = os.environ | {"PYTHONPATH": str(STUBS) if stubs else ""}
    command = [sys.executable, "-m", tool, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=env, check=False).stdout


def mypy_errors(stubs):
    flags = ["--strict", "--enable-error-code=deprecated", f"--cache-dir={BUILD}/mypy-{stubs}"]
    output = output_of("mypy", *flags, "allops", "pkg", "right.py", "wrong.py", stubs=stubs)
    return [
        (f, int(n), text) for f, n, text in re.findall(r"(?m)^(\S+):(\d+): error: (.*)", output)
    ]


def pyright_errors(stubs):
    Path("pyrightconfig.json").write_text('{"reportDeprecated": true}')
    report = json.loads(
        output_of("pyright", "--outputjson", "--pythonpath", sys.executable, stubs=stubs)
    )
    return [
        (os.path.relpath(found["file"]), found["range"]["start"]["line"] + 1, found["message"])
        for found in report["generalDiagnostics"]
    ]


@pytest.fixture
def packages(cli, allops):
    project(*SHADOWS, config="all = true")
    cli("generate")
    for name in ("allops", "tfops"):
        shutil.copytree(BUILD / name, name)
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("stubs", [False, True], ids=["no stubs", "types-tensorflow"])
@pytest.mark.parametrize(
    "check",
    [
        pytest.param(mypy_errors, marks=needs("mypy")),
        pytest.param(pyright_errors, marks=needs("pyright")),
    ],
)
def test_only_the_mistakes_are_flagged(packages, check, stubs):
    need(STUBS.is_dir() or not stubs, "types-tensorflow")
    errors = check(stubs)
    assert [error for error in errors if error[:2] not in WRONG][:20] == []
    assert {error[:2] for error in errors} == WRONG


@needs("ruff")
@pytest.mark.parametrize("target", ["py310", "py313"])
def test_ruffs_defaults_find_nothing(packages, target):
    run(
        [
            sys.executable,
            "-m",
            "ruff",
            "check",
            "--isolated",
            "--output-format=concise",
            f"--target-version={target}",
            "allops",
            "pkg",
        ]
    )


def test_the_right_sample_runs(allops):
    assert run_python((SAMPLES / "right.py").read_text(), BUILD).count("'a'") == 3
