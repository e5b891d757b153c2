"""An installed opgen works away from the checkout, and the code keeps its boundaries."""

import ast
import graphlib
import re
import shlex
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support import ROOT, run, tree, write

SOURCES = sorted((ROOT / "opgen").rglob("*.py"))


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


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imports_of(path):
    modules = set(map(module_name, SOURCES))
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = module_name(path).split(".")[: -node.level] if node.level else []
            origin = ".".join(filter(None, [*base, node.module]))
            yield from (
                f"{origin}.{a.name}" if f"{origin}.{a.name}" in modules else origin
                for a in node.names
            )


def test_there_are_no_import_cycles_and_the_two_halves_stay_apart():
    graph = {module_name(path): set(imports_of(path)) for path in SOURCES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(SOURCES)
    for module, imported in graph.items():
        ours = {name.startswith("opgen.runtime") for name in imported if name.startswith("opgen")}
        assert ours <= {module.startswith("opgen.runtime")}, module
        if module.startswith("opgen.runtime"):
            others = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
            assert others <= {"opgen", "tensorflow", "numpy", "typing_extensions"}, module


def test_private_tensorflow_modules_are_named_in_two_files():
    private = re.compile(r"tensorflow\.(python|core)|__internal__")
    naming = [path for path in SOURCES if private.search(path.read_text())]
    assert {path.name if path.name == "probe.py" else path.parent.name for path in naming} == {
        "private",
        "probe.py",
    }
