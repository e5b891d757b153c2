"""The built-in registries."""

from pathlib import Path

import pytest
import tensorflow as tf
from support import TF_VERSION, import_generated, plain, write

from opgen.sources.releases import find_release, minor, releases

RUNNING = "{}.{}".format(*minor(TF_VERSION))


def test_each_release_has_a_small_registry():
    assert [minor(release.version) for release in releases()] == [(2, n) for n in range(12, 23)]
    assert max(release.file.stat().st_size for release in releases()) < 50_000


def test_the_registry_of_this_release_is_the_real_one(cli):
    cli("snapshot", "real.pbtxt", "--all", "--no-prose")
    assert "(built in)" in cli("snapshot", "kept.pbtxt", "--all", "--release", RUNNING)
    assert Path("kept.pbtxt").read_text() == Path("real.pbtxt").read_text()
    assert find_release(RUNNING).graph_def_version == tf.version.GRAPH_DEF_VERSION


def test_a_package_can_be_checked_and_made_with_no_tensorflow(cli):
    flags = ["--include", "RangeDataset", "--no-prose"]
    cli("generate", *flags)
    assert "(built in)" in cli("check", "--release", RUNNING, *flags)
    other = "2.17" if RUNNING != "2.17" else "2.18"
    write("pyproject.toml", f'[tool.opgen]\nrelease = "{other}"')
    assert "opgen-manifest.json" in cli("check", *flags, status=1)
    package = import_generated(cli, *flags)
    assert plain(package.to_dataset(package.eager.range_dataset(0, 2, 1))) == [0, 1]


def test_an_old_release_can_be_read_but_not_generated_for(cli):
    assert "none is made for 2.12.1" in cli.fails("generate", "--release", "2.12")
    cli("snapshot", "old.pb", "--release", "2.12")
    assert "DatasetFingerprint: op added" in cli("diff", "old.pb", "--release", "2.16")


@pytest.mark.parametrize("name", ["2.11", "2.99", "2", "latest", "2.2", "../2.18"])
def test_an_unknown_release(cli, name):
    assert "only for 2.12 to 2.22" in cli.fails("list", "--release", name)


def test_a_release_that_toml_would_read_as_a_number(cli):
    write("pyproject.toml", "[tool.opgen]\nrelease = 2.20")
    assert "release must be a string, in quotes" in cli.fails("list")
