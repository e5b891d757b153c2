"""Finding the config, several packages in it, and selecting by use."""

import os
from pathlib import Path

import pytest
from specs import dataset, op, project
from support import tree, write

OPS = dataset("RangeDataset"), dataset("TakeDataset"), op("Plus"), op("Minus"), op("Times")
PACKAGES = """
include = "Plus"
[[tool.opgen.packages]]
out = "a/first"
[[tool.opgen.packages]]
out = "b/second"
include = "Minus"
"""


def modules(package):
    return sorted(file.stem for file in Path(package, "_ops").glob("[a-z]*.py"))


def test_the_search_goes_past_other_configs_up_to_the_repository(cli, monkeypatch):
    project(*OPS, config='include = "Plus"')
    monkeypatch.chdir(write("libs/one/pyproject.toml", "[project]\nname = 'one'").parent)
    assert cli("list") == "Plus\n"
    write("../.git", "gitdir: elsewhere")
    assert "MapDataset" in cli("list")


def test_a_config_can_be_named(cli):
    project(*OPS, config='include = "Plus"')
    write("tools/opgen.toml", '[tool.opgen]\noplist = "../ops.pbtxt"\ninclude = "Minus"')
    cli("generate", "--config", "tools/opgen.toml")
    assert modules("tools/generated/tfops") == ["minus"]
    assert "has no [tool.opgen]" in cli.fails("check", "--config", write("other.toml", ""))
    assert "absent.toml" in cli.fails("check", "--config", "absent.toml")


@pytest.mark.parametrize("value", ["[" * 5000 + "]" * 5000, "{a=" * 5000 + "1" + "}" * 5000])
def test_deeply_nested_toml(cli, value):
    project(*OPS, config=f"include = {value}")
    assert "too deeply" in cli.fails("check")


def test_several_packages_are_made_and_checked_together(cli):
    project(*OPS, config=PACKAGES)
    cli("generate", "--out", "b/second")
    assert not Path("a").exists()
    output = cli("check", status=1)
    assert "a/first differs" in output and "b/second is up to date" in output
    cli("generate")
    assert (modules("a/first"), modules("b/second")) == (["plus"], ["minus"])
    assert cli("check").count("is up to date") == 2
    assert cli("list", "--out", "b/second") == "Minus\n"
    assert "Pick one with --out" in cli.fails("list")
    assert "names none of the packages" in cli.fails("generate", "--out", "third")
    cli("diff", "b/second")


@pytest.mark.parametrize(
    ("third", "message"),
    [
        ('out = "c"\ninclude = "Absent"', "Absent"),
        ('out = "a/first"', "two packages are in"),
        ('out = "a/first/inner"', "two packages are in"),
        ('ot = "c"', "Did you mean out"),
    ],
)
def test_one_bad_package_stops_all_from_being_written(cli, third, message):
    project(*OPS, config=f"{PACKAGES}[[tool.opgen.packages]]\n{third}")
    assert message in cli.fails("generate")


def test_only_what_the_source_uses_is_vendored(cli):
    project(*OPS, config='used-by = ["."]\ninclude = "take_dataset"')
    write("src/a.py", "from pkg import eager as e\ne.plus()\nminus = other.times")
    write("src/b.py", "from pkg.ops import RangeDataset")
    cli("generate")
    assert modules("pkg") == ["plus", "range_dataset", "take_dataset"]
    before = tree("pkg")
    assert "up to date" in cli("check")
    write("src/c.py", "import pkg\npkg.ops.Times()")
    assert "missing  _ops/times.py" in cli("check", status=1)
    os.remove("src/c.py")
    cli("generate")
    assert tree("pkg") == before


@pytest.mark.parametrize(
    ("source", "path", "message"),
    [
        ("import os", "app.py", "names no op of pkg"),
        ("import pkg\ndef (", "app.py", "app.py"),
        ("", "absent", "absent"),
    ],
)
def test_source_that_selects_nothing_is_an_error(cli, source, path, message):
    project(*OPS)
    write("app.py", source)
    assert message in cli.fails("generate", "--used-by", path)
