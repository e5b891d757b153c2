"""Writes the built-in registries from TensorFlow's real releases. `make registries` runs it.

python tests/dump_registries.py VERSION...
"""

import lzma
import subprocess
import sys
import tempfile
import venv

from opgen.sources import releases
from opgen.sources.installed import run_probe
from opgen.sources.oplist import public_ops
from opgen.sources.prose import without_prose
from opgen.sources.schema import OpList, VersionDef


def dump(version):
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, symlinks=True)
        python = f"{folder}/bin/python"
        # The reader loads only the C library, so none of the release's dependencies is needed.
        install = ["install", "--quiet", "--no-deps", "--no-compile", f"tensorflow=={version}"]
        subprocess.run([sys.executable, "-m", "pip", "--python", python, *install], check=True)
        answer = run_probe(python, "read", "native")
    ops = without_prose(public_ops(OpList.FromString(bytes.fromhex(answer["ops"]))))
    graph = VersionDef.FromString(bytes.fromhex(answer["graph_versions"])).producer
    for old in releases.releases():
        if releases.minor(old.version) == releases.minor(version):
            old.file.unlink()
    file = releases.Release(answer["version"], graph).file
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(lzma.compress(OpList(op=ops).SerializeToString(deterministic=True)))
    print(f"{file.name}: {len(ops)} ops", flush=True)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        dump(argument)
