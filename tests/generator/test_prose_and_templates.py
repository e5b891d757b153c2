from pathlib import Path

import pytest
from specs import arg, dataset, op, project
from support import DATA, OPLISTS, import_generated, needs_data, write

from opgen.base.config import builtin_templates


def test_descriptions_come_from_tensorflows_wrappers_with_a_notice(cli):
    flags = ["--include", "Split", "--include", "SnapshotDatasetReader"]
    package = import_generated(cli, *flags)
    folder = Path(package.__name__)
    assert "Splits a tensor" in package.eager.split.__doc__
    assert "The dimension along which to split" in package.eager.split.__doc__
    assert "The number of ways to split" in package.eager.split.__doc__
    assert "A `Tensor`" not in package.eager.split.__doc__
    assert (folder / "_ops/split.py").read_text().count("The number of ways to split") == 1
    assert "TODO" not in (folder / "_ops/snapshot_dataset_reader.py").read_text()
    assert "Apache" in (folder / "NOTICE").read_text()
    cli("generate", "--out", folder, "--no-prose", *flags)
    assert "Splits" not in (folder / "_ops/split.py").read_text()
    assert not (folder / "NOTICE").exists()


def test_api_defs_win_and_a_change_to_them_is_drift(cli):
    project(op("ADataset", arg("count"), 'summary: "Inline."'), config='api-defs = "defs"')
    text = 'op {\n graph_op_name: "ADataset"\n summary: "Summed up."\n in_arg {\n name: "count"\n description: <<END\nHow "many" \\n {{ é }}\nEND\n }\n}\n'
    write("defs/a.pbtxt", text)
    package = import_generated(cli)
    assert "Summed up." in package.eager.a_dataset.__doc__
    assert 'How "many" \\n {{ é }}' in package.eager.a_dataset.__doc__
    write("defs/a.pbtxt", text.replace("Summed", "Added"))
    cli("check", "--out", package.__name__, status=1)
    write("defs/a.pbtxt", text + "op { summary: 1 }")
    assert "a.pbtxt, line 11" in cli.fails("generate")


@needs_data
def test_tensorflows_api_defs_over_an_older_registry(cli):
    flags = ["--oplist", OPLISTS / "public/tf1.4_ocaml.pb", "--api-defs", DATA / "apidefs"]
    output = cli("generate", "--include", "Conv2D", "--include", "Betainc", *flags)
    assert "warning:" in output and "'dilations', which Conv2D does not have" in output
    assert "stride of the sliding window" in Path("generated/tfops/_ops/conv2d.py").read_text()
    assert "incomplete beta" in Path("generated/tfops/_ops/betainc.py").read_text()


def test_one_template_is_overridden_and_the_rest_stay(cli):
    project(dataset("ADataset"), config='templates = "mine"')
    original = (builtin_templates() / "shorthands.py.j2").read_text()
    write(
        "mine/shorthands.py.j2",
        original + "\nINPUTS = {{ op.inputs | map(attribute='name') | list | literal }}\n",
    )
    cli("generate")
    assert '\nINPUTS = ["count"]\n' in Path("pkg/_ops/a_dataset.py").read_text()
    write("mine/shorthands.py.j2", original)
    cli("check", status=1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("inst.py.j2", "\n\n{% if %}", "inst.py.j2, line 3"),
        ("inst.py.j2", "\n{{ op.absent }}", "inst.py.j2, line 2"),
        ("inst.py.j2", "{{ 1 // 0 }}", "inst.py.j2, line 1"),
        ("inst.py.j2", "def (", "invalid Python for _ops/a_dataset.py"),
        ("insts.py.j2", "", "Did you mean inst.py.j2"),
    ],
)
def test_template_errors_say_where(cli, name, text, message):
    project(dataset("ADataset"))
    write(f"mine/{name}", text)
    assert message in cli.fails("generate", "--templates", "mine")
