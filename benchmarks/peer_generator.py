"""The peer of `opgen generate`: TensorFlow's own wrapper generator, then black.

python peer_generator.py OPLIST OUT
"""

import sys
from pathlib import Path

import black
import tensorflow  # noqa: F401 - the generator is part of it
from tensorflow.python.framework import _pywrap_python_op_gen

source = _pywrap_python_op_gen.GetPythonWrappers(Path(sys.argv[1]).read_bytes()).decode()
Path(sys.argv[2]).write_text(black.format_str(source, mode=black.Mode()), encoding="utf-8")
