"""The generator's only use of TensorFlow's private API and file layout.

It is run as a script by the Python whose TensorFlow is read, so it uses only the standard library:

    python probe.py OUT locate
    python probe.py OUT read native|imported [LIBRARY...]

It writes JSON to the file OUT, as TensorFlow and libraries print what they like.
"""

import sys

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # This folder's modules must not hide the environment's.

import importlib.util
import json
import os
import re
from typing import Any

_NATIVE = "libtensorflow_cc.so.2"
_SELF_TESTS = "python/framework/test_ops.py"
_BUNDLED = "lite/experimental/microfrontend/python/ops/_audio_microfrontend_op.so"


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
        "self_tests": os.path.join(folder, _SELF_TESTS),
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
    return {
        "version": library.TF_Version().decode(),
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
    return {"version": tf.__version__, "ops": ops.hex(), "libraries": added}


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
