"""Small OpList texts for tests of the generator."""

from support import write


def op(name, *parts):
    return f'op {{\n  name: "{name}"\n' + "".join(f"  {part}\n" for part in parts) + "}\n"


def arg(name, kind="type: DT_INT64", side="input"):
    return f'{side}_arg {{ name: "{name}" {kind} }}'


def out(name, kind="type: DT_VARIANT"):
    return arg(name, kind, "output")


def attr(name, kind, more=""):
    return f'attr {{ name: "{name}" type: "{kind}" {more} }}'


def default(value):
    return f"default_value {{ {value} }}"


def one_of(*strings):
    return f"allowed_values {{ list {{ s: {list(strings)} }} }}"


def dataset(name, *parts):
    return op(name, arg("count"), out("handle"), *parts)


def project(*ops, config=""):
    """Makes the working folder a project whose source is an OpList of `ops`."""
    write("ops.pbtxt", "".join(ops))
    write("pyproject.toml", f'[tool.opgen]\noplist = "ops.pbtxt"\nout = "pkg"\n{config}\n')
