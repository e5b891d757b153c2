"""`compat`, and models under `--scan`."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
import tfops
from google.protobuf import text_format
from specs import arg, op, out
from support import ROOT, TF_VERSION, compile_library, need, run, write

from opgen.sources.releases import find_release

NEWEST = find_release(TF_VERSION).name
LOADER = """
import json, sys, tensorflow as tf
for folder in sys.argv[1:]:
    print(f"@@{folder}", file=sys.stderr, flush=True)
    try:
        model = tf.saved_model.load(folder)
        result = model.serve(tf.ones([1, 2])).numpy().tolist()
    except Exception:
        result = None
    print(json.dumps(result))
"""


def findings(cli, *arguments):
    return json.loads(cli.piped("compat", "--format=json", *arguments))["releases"]


def failing(cli, *arguments):
    return [name for name, found in findings(cli, *arguments).items() if found]


def total(handle):
    dataset = tfops.to_dataset(handle)
    return tf.cast(dataset.reduce(tf.constant(0, tf.int64), lambda a, b: a + b), tf.float32)


def mapped(**attrs):
    return tfops.eager.map_dataset(tf.data.Dataset.range(4), f=lambda x: x * 2, **attrs)


def save_models():
    def save(name, function, **tracked):
        module = tf.Module()
        for key, value in tracked.items():
            setattr(module, key, value)
        module.serve = tf.function(function, input_signature=[tf.TensorSpec([1, 2])])
        tf.saved_model.save(module, f"models/{name}")

    def control(x):
        while tf.reduce_sum(x) < 10:
            x = x * 2 if x[0, 0] > 1 else x + 1
        return x

    def index_flat_map(x):
        pairs = tfops.eager.index_flat_map_dataset(
            tf.data.Dataset.range(2),
            [],
            [],
            4,
            map_func=lambda x: tf.stack([x, x]),
            index_map_func=lambda i: (i // 2, i % 2),
        )
        return total(pairs)

    layers = tf.keras.layers
    keras = tf.keras.Sequential([layers.Input([2]), layers.Dense(3, "relu"), layers.Softmax()])
    keras.export("models/keras")
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [7]), -1)
    nested = tf.data.Dataset.range
    save("table", lambda x: table.lookup(tf.constant("a")), table=table)
    save("control", control)
    save("nested", lambda x: total(nested(3).flat_map(lambda n: nested(n).batch(2).unbatch())))
    save("new_op", index_flat_map)
    save("at_default", lambda x: total(mapped(force_synchronous=False)))
    save("off_default", lambda x: total(mapped(force_synchronous=True)))
    return sorted(Path("models").iterdir())


@pytest.mark.skipif(NEWEST != "2.22", reason="saves on the newest release")
def test_verdicts_agree_with_loading_and_running(cli):
    oldest = ROOT / ".venv-tf2.16.2/bin/python"
    need(oldest.exists(), "the environment of `make test-matrix MATRIX=2.16.2`")
    models = save_models()
    verdicts = {model.name: findings(cli, model) for model in models}
    results = {}
    for release, python in [(NEWEST, sys.executable), ("2.16", oldest)]:
        done = run([python, "-c", LOADER, *models], env={"TF_CPP_MIN_LOG_LEVEL": 0})
        values, logs = map(json.loads, done.stdout.splitlines()), done.stderr.split("@@")[1:]
        for model, value, log in zip(models, values, logs, strict=True):
            expected = results.setdefault(model, value)
            is_right = value is not None and np.allclose(value, expected)
            is_ignoring = "force_synchronous" in log and model.name == "off_default"
            assert bool(verdicts[model.name][release]) == (not is_right or is_ignoring), model
    assert [name for name in verdicts if verdicts[name]["2.16"]] == ["new_op", "off_default"]
    (found,) = verdicts["off_default"]["2.16"]
    assert (found["path"], found["line"]) == ("models/off_default/saved_model.pb", None)
    assert "node MapDataset of function __inference_" in found["message"]
    assert "and 2 model(s) affected" in cli("diff", NEWEST, "2.16", "--scan=models", status=1)
    cli("diff", "2.16", NEWEST, "--scan=models")


def graph(*nodes, producer=1):
    return (
        "".join(f"node {{ {node} }}\n" for node in nodes) + f"versions {{ producer: {producer} }}"
    )


X = 'name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } }'


def node(op, *inputs, kind="DT_FLOAT", more=""):
    types = f'attr {{ key: "T" value {{ type: {kind} }} }}' if kind else ""
    return f'name: "{op.lower()}" op: "{op}" input: {list(inputs)} {types} {more}'


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (graph(X, node("Neg", "x", "^x", more='attr { key: "_mine" value { i: 1 } }')), None),
        (graph(X, node("MatMul", "x", "x")), None),
        (graph(X, node("BatchCholesky", "x"), producer=12), None),
        (graph(X, node("BatchCholesky", "x"), producer=13), "removed in GraphDef version 13"),
        (graph(X, node("Neg", "x", kind="")), "required attr 'T' not set"),
        (graph(X, node("Neg", "x", "x")), "takes 1 input(s), not 2"),
        (graph(X, node("Neg", "x:1")), "output '1' missing"),
        (graph(X, node("Erf", "x", kind="DT_INT32")), "attr 'T' does not allow int32"),
        (graph(X, node("AddN", more='attr { key: "N" value { i: 0 } }')), "below its minimum"),
        (graph(X, node("AddN", "x", more='attr { key: "N" value { s: "" } }')), "of type int"),
        (graph(X, node("Mine", "x")), "a custom op"),
        (graph(X).replace("producer", "min_consumer: 99999 producer"), "refuses GraphDef version"),
    ],
)
def test_a_graph_is_judged_as_tensorflow_judges_it(cli, text, fault):
    proto = text_format.Parse(text, tf.compat.v1.GraphDef())
    with tf.Graph().as_default():
        try:
            tf.import_graph_def(proto)
        except (ValueError, tf.errors.OpError):
            assert fault
        else:
            assert not fault
    meta = tf.compat.v1.MetaGraphDef(graph_def=proto)
    meta.collection_def["other"].int64_list.value.append(1)
    saved = {
        "a.pbtxt": text.encode(),
        "b.txt": ("\ufeff# saved on Windows\n\n" + str(meta)).replace("\n", "\r\n").encode(),
        "c": proto.SerializeToString(),
        "d.meta": meta.SerializeToString(),
    }
    for name, data in saved.items():
        Path(name).write_bytes(data)
    found = findings(cli, *saved)[NEWEST]
    assert [use["path"] for use in found] == (list(saved) if fault else [])
    assert all(fault in use["message"] for use in found)


def test_a_dataset_graph_and_a_custom_op(cli):
    handle = tfops.eager.dataset_to_graph_v2(tf.data.Dataset.range(3).map(lambda x: x + 1))
    Path("data.bin").write_bytes(handle.numpy())
    assert NEWEST not in failing(cli, "data.bin")
    write("app/model.pbtxt", graph(X, node("Mine", "x", kind="")))
    write("app/labels.pbtxt", "item { id: 1 }")
    assert len(failing(cli, "app")) == 11
    supplied = "--oplist", write("mine.pbtxt", op("Mine", arg("a"), out("b")))
    assert failing(cli, "app", *supplied) == []
    cli("diff", "2.16", "2.22", "--scan=app", status=1)
    cli("diff", "2.16", "2.22", "--scan=app", *supplied)


def test_a_library_supplies_a_models_custom_op(cli):
    library = compile_library(ROOT / "tests/custom_op/countdown.cc", "countdown.so")
    start = X.replace("DT_FLOAT", "DT_INT64")
    declared = """name: "countdown" op: "Demo>CountdownDataset" input: "x"
        attr { key: "output_types" value { list { type: DT_INT64 } } }
        attr { key: "output_shapes" value { list { shape {} } } }"""
    write("model.pbtxt", graph(start, declared))
    assert "a custom op" in findings(cli, "model.pbtxt")[NEWEST][0]["message"]
    assert failing(cli, "model.pbtxt", "--library", library) == []


def test_a_saved_model_in_text_form_is_judged_as_the_binary_one(cli):
    for folder in ("binary", "text"):
        with tf.Graph().as_default(), tf.compat.v1.Session() as session:
            tfops.eager.dataset_fingerprint(tf.data.Dataset.range(3))
            builder = tf.compat.v1.saved_model.Builder(folder)
            builder.add_meta_graph_and_variables(session, ["serve"])
            builder.save(as_text=folder == "text")
    assert Path("text/saved_model.pbtxt").exists()
    assert failing(cli, "text") == failing(cli, "binary") == ["2.12", "2.13", "2.14", "2.15"]


def test_a_truncated_or_foreign_file_says_what_was_expected(cli):
    proto = text_format.Parse(graph(node("Neg", "x"), X), tf.compat.v1.GraphDef())
    first = tf.compat.v1.GraphDef(node=proto.node[:1]).SerializeToString()
    os.mkdir("model")
    for data in (
        proto.SerializeToString()[:-9],
        b"",
        b"PK\x03\x04\0\0",
        b"<html>",
        b"\x89HDF\r\n\x1a",
    ):
        Path("model/saved_model.pb").write_bytes(data)
        assert "is not a SavedModel, a MetaGraphDef or a GraphDef" in cli.fails("compat", "model")
    Path("model/saved_model.pb").write_bytes(first)
    assert "lacks the node 'x'" in cli.fails("compat", "model")
    assert "whole GraphDef" in cli.fails("compat", write("cut.pbtxt", graph(X)[:30]))
    Path("model.pb").write_bytes(b"\x08\x01\x12\xff")
    assert "give it to --scan" in cli.fails("diff", "model.pb", "2.22")
    with Path("model.pb").open("ab") as file:
        file.truncate(2**31 + 1)
    assert "limit of 2,048 MiB" in cli("compat", "model.pb", status=2)
    os.remove("model.pb")


def test_code_is_judged_for_every_release(cli):
    write(
        "app.py",
        """\
        from tfops import eager
        import tensorflow as tf
        eager.map_dataset(data, f=f)
        eager.map_dataset(data, f=f, force_synchronous=True)
        tf.raw_ops.DatasetFingerprint(input_dataset=data)
        """,
    )
    assert cli("compat", "app.py", "--require=2.18").splitlines() == [
        "Not on 2.12 to 2.17:",
        "  app.py:4: MapDataset: attr 'force_synchronous' missing",
        "Not on 2.12 to 2.15:",
        "  app.py:5: DatasetFingerprint: op missing",
        "Runs on TensorFlow 2.18 to 2.22.",
    ]
    assert findings(cli, "app.py")["2.16"] == [
        {
            "path": "app.py",
            "line": 4,
            "op": "MapDataset",
            "message": "attr 'force_synchronous' missing",
        }
    ]
    write("pyproject.toml", '[tool.opgen]\nrequire = ["2.16", "2.22"]')
    assert "Required, but with findings: 2.16." in cli("compat", "app.py", status=1)
    github = cli("compat", "app.py", "--format=github", status=1).splitlines()
    assert [line.split("::")[1] for line in github[:2]] == [
        "error file=app.py,line=4",
        "warning file=app.py,line=5",
    ]
    markdown = cli("compat", "app.py", "--format=markdown", "--require=2.22")
    assert "| 2.12 to 2.15 | app.py:5 | DatasetFingerprint | op missing |" in markdown
    assert "no registry for the release '2.3'" in cli.fails("compat", "app.py", "--require=2.3")


def test_a_removed_op_runs_nowhere(cli):
    with pytest.raises(tf.errors.UnimplementedError):
        tf.raw_ops.BatchCholesky(input=[[1.0]])
    write("app.py", "import tensorflow as tf\ntf.raw_ops.BatchCholesky(input=x)")
    assert len(failing(cli, "app.py")) == 11
    write("app.py", "options.top_k, self.dataset_fingerprint, 'TensorArray'")
    assert failing(cli, "app.py") == []
