"""OpList files, and the schema that they are read with."""

import ast
import warnings
from pathlib import Path

import pytest
import tensorflow as tf
from dump_schema import FOLDER, descriptor_set
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from specs import arg, attr, dataset, default, op
from support import OPLISTS, ROOT, TF_VERSION, import_generated, needs_data, tree, write

from opgen.api.naming import op_names
from opgen.sources import schema
from opgen.sources.oplist import read_oplist

TEXT = dataset("ADataset", attr("s", "string", default('s: "é"'))) + dataset("BDataset")
PUBLIC = OPLISTS / "public"


def test_the_schema_has_all_of_tensorflows():
    ours, theirs = (
        {
            (kind.name, str(part))
            for kind in (*file.message_type, *file.enum_type)
            for part in parts(kind)
        }
        for file in (
            FileDescriptorSet.FromString((FOLDER / "schema.binpb").read_bytes()).file[0],
            descriptor_set().file[0],
        )
    )
    is_pinned = f"tensorflow=={TF_VERSION}\n" in (ROOT / "constraints.txt").read_text()
    assert ours == theirs if is_pinned else ours >= theirs, "run make schema"
    for number in filter(None, schema.DTYPES if is_pinned else range(24)):
        assert schema.dtype_name(number) == tf.as_dtype(number).name


def parts(kind):
    if hasattr(kind, "value"):
        return [(value.name, value.number) for value in kind.value]
    fields = [(f.name, f.number, f.type, f.type_name, f.label) for f in kind.field]
    return fields + [(inner.name, part) for inner in kind.nested_type for part in parts(inner)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("# note\n" + text).replace("\n", "\r").encode(),
        lambda text: (
            "\n\n# op { a comment\n" + text.replace("op {", "op\t{  # here") + "\n"
        ).encode(),
    ],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, save):
    (tmp_path / "saved").write_bytes(save(TEXT))
    assert read_oplist(tmp_path / "saved") == read_oplist(write(tmp_path / "clean", TEXT))


def test_snapshots_round_trip_as_text_and_binary(cli):
    write("ops.pbtxt", TEXT)
    for name in ("out/a.pbtxt", "out/a.pb"):
        cli("snapshot", name, "--oplist", "ops.pbtxt")
        assert read_oplist(Path(name)) == read_oplist(Path("ops.pbtxt"))
    assert Path("out/a.pbtxt").read_text().startswith("op {")
    assert "does not tell the format" in cli.fails("snapshot", "a.json")
    Path("cut.pb").write_bytes(Path("out/a.pb").read_bytes()[:-3])
    assert "cut.pb is not a whole binary OpList" in cli.fails("list", "--oplist", "cut.pb")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"# nothing\n", "is empty"),
        (b"\n<!DOCTYPE html>", "HTML"),
        (TEXT[:-3].encode(), "line 10"),
        (TEXT.encode("utf-16"), "not UTF-8"),
        (
            b'op { name: "A" }\nop { nam: "B" }',
            'line 2: Message type "tensorflow.OpDef" has no field named "nam"',
        ),
        (b"op { attr { default_value " + b"{ func { attr { value " * 2000, "bad.txt"),
        (b"op { }" * 50_001, "the limit is 50,000"),
        (b"\n\x00" * 50_001, "the limit is 50,000"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_bad_files(cli, content, message):
    Path("bad.txt").write_bytes(content)
    output = cli.fails("generate", "--oplist", "bad.txt")
    assert message in output and "bad.txt" in output


def test_a_file_past_the_size_limit_and_a_missing_file(cli):
    with open("big.pb", "wb") as file:
        file.truncate(64 * 2**20 + 1)
    assert "limit of 64 MiB" in cli("list", "--oplist", "big.pb", status=2)
    assert "Cannot read" in cli("generate", "--oplist", "absent.pb", status=2)


def test_every_faulty_op_is_named_at_once(cli):
    faulty = {
        "Twice": op("Twice") * 2,
        "lower": op("lower"),
        "BadName": op("BadName", arg("a-b")),
        "SameName": op("SameName", arg("a"), attr("a", "int")),
        "BadType": op("BadType", attr("a", "list(list(int))")),
        "BadDefault": op("BadDefault", attr("a", "int", default("s: 'x'"))),
        "NoType": op("NoType", arg("a", "")),
        "NoAttr": op("NoAttr", arg("a", "type_attr: 'T'")),
    }
    write("ops.pbtxt", op("Fine") + "".join(faulty.values()))
    output = cli.fails("generate", "--oplist", "ops.pbtxt", "--all")
    assert [name for name in faulty if f": {name} " not in output] == []
    assert "line 11: lower" in output and "Fine" not in output


@needs_data
@pytest.mark.parametrize(
    ("name", "flags", "words"),
    [
        ("tf2018-12_dotnet_math.bin", [], ["Nothing", "--all"]),
        ("tf0.8_ops_history.v0.pbtxt", [], ["Abs is defined 2 times"]),
        ("tf1.11_posit_fork.pbtxt", [], ["line 39", "DT_POSIT8"]),
        ("mmdnn_ir_broken.pbtxt", [], ["line 29"]),
        ("mmdnn_ir_fixed.pbtxt", ["--all"], ["Mul is defined", "Crop attr"]),
    ],
)
def test_public_files_that_are_refused(cli, name, flags, words):
    output = cli.fails("generate", "--oplist", PUBLIC / name, *flags)
    assert all(word in output for word in [name, *words])


@needs_data
@pytest.mark.parametrize(
    ("name", "flag"),
    [
        ("tf2.10_java.pb", "--include=Take*"),
        ("tf2.16_java.pbtxt", "--include=Take*"),
        ("tf2018-12_dotnet_math.bin", "--all"),
    ],
)
def test_public_files_that_generate(cli, name, flag):
    package = import_generated(cli, "--oplist", PUBLIC / name, flag)
    assert all(callable(getattr(package.ops, member)) for member in dir(package.ops))
    assert dir(package.ops)


@needs_data
def test_an_old_registry_with_inline_docs(cli):
    package = import_generated(cli, "--oplist", PUBLIC / "tf1.4_ocaml.pb", "--all")
    folder = Path(package.__name__)
    before = tree(folder)
    assert "up to date" in cli(
        "generate", "--out", folder, "--oplist", PUBLIC / "tf1.4_ocaml.pbtxt", "--all"
    )
    assert tree(folder) == before
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for file in folder.rglob("*.py"):
            ast.parse(file.read_text())
    for opdef in read_oplist(PUBLIC / "tf1.4_ocaml.pb"):
        doc = "".join(getattr(package.eager, op_names(opdef.name).shorthand).__doc__.split())
        assert "".join(opdef.description.split()) in doc
    assert int(package.eager.add(1, 2)) == 3
