"""The generator's only use of TensorFlow's private API and file layout.

It is run as a script by the Python whose TensorFlow is read, so it uses only the standard library:

    python probe.py OUT locate
    python probe.py OUT read native|imported [LIBRARY...]

It writes JSON to the file OUT, as TensorFlow and libraries print what they like. The functions
that locate TensorFlow or read its wrappers' source run nothing of it, so opgen itself calls them.
"""

import sys

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # This folder's modules must not hide the environment's.

import importlib.util
import json
import os
import re
import textwrap
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

_NATIVE = "libtensorflow_cc.so.2"
_SELF_TESTS = "python/framework/test_ops.py"
_BUNDLED = "lite/experimental/microfrontend/python/ops/_audio_microfrontend_op.so"
_UNWRAPPED_SELF_TESTS = {"ConstructionFails"}
_WRAPPER = re.compile(r'^def \w+\([^\n]*\n  r"""(.*?)\n  """\n', re.DOTALL | re.MULTILINE)
_HELPER_CALL = re.compile(r'_apply_op_helper\(\s*"([^"]+)",([^)]*)\)')
# The sentences with which a wrapper's docstring restates an argument's type and default.
_SENTENCE = r"(?:`[^`]*`|[^`.])*\."
_TYPE_FACTS = re.compile(
    rf"An? {_SENTENCE}(?: (?:Must be one of the following types|Must have the same type as"
    rf"|Defaults to|Each element must be){_SENTENCE})*"
)


class Wrapper(NamedTuple):
    """What the docstring of an op's Python wrapper says."""

    op: str
    summary: str
    description: str
    arguments: "dict[str, str]"  # By the OpDef's name, which has a trailing _ if it is a keyword.


def locate() -> "dict[str, Any]":
    """Finds TensorFlow without importing it."""
    spec = importlib.util.find_spec("tensorflow")
    if spec is None or spec.origin is None:
        return {"problem": "missing"}
    folder = os.path.dirname(spec.origin)
    site = os.path.dirname(folder)
    # Any install replaces these entries, whichever distribution and release it brings.
    watched = [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    watched = [path for path in watched if os.path.isfile(path)]
    watched += sorted(
        os.path.join(site, name)
        for name in os.listdir(site)
        if re.match(r"(tensorflow|tf_nightly).*\.dist-info$", name)
    )
    return {
        "folder": folder,
        "watched": watched,
        "native": os.path.exists(os.path.join(folder, _NATIVE)),
        "sites": [path for path in sys.path if re.search(r"(site|dist)-packages$", path)] + [site],
    }


def read_native() -> "dict[str, Any]":
    """Asks the C library, which loads ten times faster than the package but lacks the self-tests."""
    import ctypes

    class Buffer(ctypes.Structure):
        _fields_ = (("data", ctypes.c_void_p), ("length", ctypes.c_size_t))

    folder = locate()["folder"]
    try:
        library = ctypes.CDLL(os.path.join(folder, _NATIVE), mode=os.RTLD_LAZY)
        if os.path.exists(os.path.join(folder, _BUNDLED)):
            ctypes.CDLL(os.path.join(folder, _BUNDLED), mode=os.RTLD_LAZY)
    except OSError:  # Some builds need libraries that only the package's import finds.
        return read_imported([])
    library.TF_Version.restype = ctypes.c_char_p
    library.TF_GetAllOpList.restype = ctypes.POINTER(Buffer)
    ops = library.TF_GetAllOpList().contents
    library.TF_NewGraph.restype = library.TF_NewStatus.restype = ctypes.c_void_p
    library.TF_NewBuffer.restype = ctypes.POINTER(Buffer)
    graph, status = ctypes.c_void_p(library.TF_NewGraph()), ctypes.c_void_p(library.TF_NewStatus())
    library.TF_GraphVersions(graph, versions := library.TF_NewBuffer(), status)
    return {
        "version": library.TF_Version().decode(),
        "graph_versions": ctypes.string_at(versions.contents.data, versions.contents.length).hex(),
        "ops": ctypes.string_at(ops.data, ops.length).hex(),
        "libraries": [],
    }


def read_imported(libraries: "list[str]") -> "dict[str, Any]":
    tf = importlib.import_module("tensorflow")
    c_api = importlib.import_module("tensorflow.python.client.pywrap_tf_session")
    print(f"opgen-version {tf.__version__}", file=sys.stderr, flush=True)
    added = []
    for path in libraries:
        try:
            added.append(bytes(c_api.TF_GetOpList(c_api.TF_LoadLibrary(path))).hex())
        except tf.errors.OpError as error:
            return {"problem": error.message, "library": path, "version": tf.__version__}
    ops = bytes(c_api.TF_GetBuffer(c_api.TF_GetAllOpList()))
    versions = tf.Graph().graph_def_versions.SerializeToString().hex()
    return {
        "version": tf.__version__,
        "graph_versions": versions,
        "ops": ops.hex(),
        "libraries": added,
    }


def self_test_ops(folder: str) -> "frozenset[str]":
    """The ops with which the TensorFlow in `folder` tests itself."""
    path = os.path.join(folder, _SELF_TESTS)
    if not os.path.exists(path):
        return frozenset()
    return frozenset(call[1] for call in _HELPER_CALL.finditer(_text(path))) | _UNWRAPPED_SELF_TESTS


def read_wrappers(folder: str, ops: "Container[str]") -> "Iterator[Wrapper]":
    """The wrappers that the TensorFlow in `folder` has for `ops`."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(set(subfolders) - {"include", "_api", "__pycache__"})
        for name in sorted(names):
            if not re.fullmatch(r"gen_\w+\.py|(test|xla)_ops\.py", name):
                continue
            source = _text(os.path.join(parent, name))
            for call in _HELPER_CALL.finditer(source):
                start = source.rfind("\ndef ", 0, call.start()) + 1
                docstring = _WRAPPER.match(source, start) if call[1] in ops else None
                if docstring:
                    yield _parse_wrapper(call[1], docstring[1], call[2])


def _parse_wrapper(op: str, docstring: str, passed: str) -> Wrapper:
    head, _, tail = docstring.rpartition("\n\n  Args:\n")
    summary, _, description = head.partition("\n")
    description = textwrap.dedent(description).strip("\n")
    if description[:1].islower():  # The summary ran on into a second line.
        summary, _, description = f"{summary}\n{description}".partition("\n\n")
    entries = re.split(r"^    (\w+): ", tail.partition("\n\n  Returns:")[0], flags=re.MULTILINE)
    texts = {entries[index]: entries[index + 1] for index in range(1, len(entries), 2)}
    arguments = {}
    for name, parameter in re.findall(r"(\w+)=(\w+)", passed):
        text = texts.get(parameter, "")
        facts = _TYPE_FACTS.match(text)
        first, _, rest = text[facts.end() if facts else 0 :].partition("\n")
        arguments[name] = f"{first.strip()}\n{textwrap.dedent(rest)}".strip()
    return Wrapper(op, summary, description, arguments)


def _text(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def main(out: str, command: str, route: str = "", *libraries: str) -> None:
    if command == "locate":
        result = locate()
    else:
        result = read_native() if route == "native" else read_imported(list(libraries))
    with open(out, "w", encoding="utf-8") as file:
        json.dump(result, file)
    os._exit(0)  # TensorFlow's teardown is slow, and can crash after the work is done.


if __name__ == "__main__":
    main(*sys.argv[1:])
