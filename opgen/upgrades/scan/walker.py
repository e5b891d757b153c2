"""Follows the generated API through one Python module, without running it."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..usage import Access, Usage
from .api import Api, Kind, Ref

Refs = frozenset[Ref]
Names = ChainMap[str, Refs]
NOTHING: Refs = frozenset()
_FOLLOWED = (
    Kind.BUILDER_CLASS,
    Kind.BUILDER,
    Kind.COPIER,
    Kind.SETTER,
    Kind.RUNNER,
    Kind.SHORTHAND,
)
_ROOT = frozenset({Ref(Kind.MODULE)})
_MOST_STATES = 32  # Of one variable. Each optional setter doubles them.


class Walker(ast.NodeVisitor):
    """Visiting an expression returns everything of the API that it may be.

    `globals_of` gives the names of another scanned module, by its dotted path.
    """

    def __init__(self, path: Path, api: Api, globals_of: Callable[[str], dict[str, Refs]]) -> None:
        self.usages: list[Usage] = []
        self.lost: set[Ref] = set()  # What went where it cannot be followed.
        self.unknown: list[tuple[int, str, str]] = []  # `?.owner.name`: line, owner and name.
        self.names: Names = ChainMap()
        self._path, self._api, self._globals_of = path, api, globals_of
        self._bodies: list[tuple[Any, Names]] = []
        self._class_depth: int | None = None

    def walk(self, module: ast.Module) -> None:
        """Function bodies come last, when the names around them have all been bound."""
        outer = self.names
        self._block(module.body)
        for function, names in self._bodies:
            self.names = names.new_child()
            for arg in ast.walk(function.args):
                if isinstance(arg, ast.arg):
                    self.names[arg.arg] = self._instances(arg.annotation)
            self._bind_defaults(function.args)
            if isinstance(function, ast.Lambda):
                self._lose(function.body)
            else:
                self._block(function.body)
        self.names = outer

    # Statements

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            path = alias.name if alias.asname else alias.name.partition(".")[0]
            self.names[alias.asname or path] = self._module(path, alias.lineno)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        base = self._path.resolve().parts[1 : -node.level] if node.level else ()
        outer = frozenset({Ref(Kind.MODULE, name=".".join(base))})
        module = self._module(node.module or "", node.lineno, outer)
        for alias in node.names:
            if alias.name != "*":
                self.names[alias.asname or alias.name] = self._get(module, alias.name, alias.lineno)
                continue
            for ref in module:
                if ref.kind is Kind.NAMESPACE:
                    exports = self._api.exports[ref.is_eager]
                    self.names.update({name: frozenset({exports[name]}) for name in exports})
                elif ref.kind is Kind.PACKAGE:
                    self.names.update(
                        {n: self._get(module, n, 0) for n in ("ops", "eager", "wrap")}
                    )
                else:
                    self.names.update(self._globals_of(ref.name))

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self._assign(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        declared = self._instances(node.annotation)
        if node.value:
            self._assign(node.target, node.value)
        if isinstance(node.target, ast.Name) and not self.names.maps[0].get(node.target.id):
            self.names[node.target.id] = declared

    def visit_Expr(self, node: ast.Expr) -> None:
        self._value(node.value)

    def visit_If(self, node: ast.If) -> None:
        self._value(node.test)
        self._either(node.body, node.orelse)

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self._lose(node.iter)
        self._value(node.target)
        self._either(node.body, [])
        self._block(node.orelse)

    def visit_While(self, node: ast.While) -> None:
        self._value(node.test)
        self._either(node.body, [])
        self._block(node.orelse)

    def visit_Try(self, node: Any) -> None:
        self._either(node.body + node.orelse, *(handler.body for handler in node.handlers))
        self._block(node.finalbody)

    def visit_Match(self, node: ast.Match) -> None:
        self._lose(node.subject)
        self._either([], *([case] for case in node.cases))

    def visit_FunctionDef(self, node: Any) -> Refs:
        for child in (*getattr(node, "decorator_list", ()), getattr(node, "returns", None)):
            self._value(child)
        # A method does not see the names of its class.
        in_class = self._class_depth == len(self.names.maps)
        self._bodies.append((node, self.names.parents if in_class else self.names))
        if not isinstance(node, ast.Lambda):
            self.names[node.name] = NOTHING
        return NOTHING

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        for child in (*node.bases, *node.decorator_list):
            self._lose(child)
        outer, depth = self.names, self._class_depth
        self.names, self._class_depth = outer.new_child(), len(outer.maps) + 1
        self._block(node.body)
        self.names, self._class_depth = outer, depth
        self.names[node.name] = NOTHING

    visit_AsyncFor = visit_For
    visit_TryStar = visit_Try
    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    # Expressions

    def visit_Name(self, node: ast.Name) -> Refs:
        if not isinstance(node.ctx, ast.Load):
            self.names[node.id] = NOTHING
        refs = self.names.get(node.id, NOTHING)
        for ref in refs:
            if ref.kind in (Kind.BUILDER_CLASS, Kind.INST_CLASS, Kind.SHORTHAND):
                self._note(ref, node.lineno, Access.NAME)
        return refs

    def visit_Constant(self, node: ast.Constant) -> None:
        return None

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Refs:
        self.names[node.target.id] = refs = self._value(node.value)
        return refs

    def visit_IfExp(self, node: ast.IfExp) -> Refs:
        self._value(node.test)
        return self._value(node.body) | self._value(node.orelse)

    def visit_BoolOp(self, node: ast.BoolOp) -> Refs:
        return NOTHING.union(*map(self._value, node.values))

    def visit_Compare(self, node: ast.Compare) -> None:
        for child in (node.left, *node.comparators):
            self._value(child)

    def visit_ListComp(self, node: Any) -> None:
        self.names = self.names.new_child()
        for generator in node.generators:
            self.generic_visit(generator)
        for part in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
            self._lose(part)
        self.names = self.names.parents

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Attribute(self, node: ast.Attribute) -> Refs:
        owner, line = self._value(node.value), node.end_lineno or node.lineno
        if not owner:
            self.unknown.append((line, getattr(node.value, "attr", ""), node.attr))
        return self._get(owner, node.attr, line)

    def visit_Call(self, node: ast.Call) -> Refs:
        callee = self._value(node.func)
        if isinstance(node.func, ast.Name) and not callee and len(node.args) >= 2:
            name = node.args[1]
            if node.func.id == "getattr" and isinstance(name, ast.Constant):
                return self._get(self._value(node.args[0]), str(name.value), node.lineno)
            if node.func.id in ("isinstance", "hasattr"):
                for argument in node.args:
                    self._value(argument)
                return NOTHING
        is_ours = any(ref.op for ref in callee)
        for argument in (*node.args, *(keyword.value for keyword in node.keywords)):
            self._lose(argument, keeps_insts=is_ours)
        line = node.func.end_lineno or node.lineno
        return frozenset(filter(None, (self._call(ref, node, line) for ref in callee)))

    def generic_visit(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            self._lose(child)

    # The API

    def _get(self, owner: Refs, name: str, line: int) -> Refs:
        found: set[Ref] = set()
        for ref in owner:
            member, access, original = self._api.attribute(ref, name)
            if access:
                self._note(member or ref, line, access, name=original)
            exported = self._globals_of(ref.name) if ref.kind is Kind.MODULE else {}
            found |= exported.get(name) or ({member} if member else NOTHING)
        return frozenset(found)

    def _call(self, ref: Ref, node: ast.Call, line: int) -> Ref | None:
        if ref.kind is Kind.BUILDER_CLASS:
            return replace(ref, kind=Kind.BUILDER)
        if ref.kind is Kind.INST_CLASS:
            return replace(ref, kind=Kind.INST)
        if ref.kind is Kind.COPIER:
            return replace(ref, kind=Kind[ref.name], name="")
        if ref.kind is Kind.WRAP:
            self.lost |= {Ref(Kind.INST, op) for op in self._api.ops}
        if ref.kind is Kind.SETTER:
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
            value = _literal(given[0]) if given else None
            self._note(ref, line, Access.SET, name=ref.name, value=value)
            return replace(ref, kind=Kind.BUILDER, name="", attrs_set=ref.attrs_set | {ref.name})
        if ref.kind not in (Kind.RUNNER, Kind.SHORTHAND):
            return None
        for keyword in node.keywords:
            ref = self._keyword(ref, keyword)
        has_star = any(isinstance(argument, ast.Starred) for argument in node.args)
        positional = None if has_star else len(node.args) - (ref.name == "call")
        self._note(ref, line, Access.CALL, positional=positional)
        if ref.name == "build":
            return None
        return Ref(Kind.RESULT if ref.is_eager else Kind.INST, ref.op)

    def _keyword(self, ref: Ref, keyword: ast.keyword) -> Ref:
        if keyword.arg is None:
            self._note(ref, keyword.lineno, Access.ARG)
            if ref.kind is Kind.RUNNER:
                return ref
            self._note(ref, keyword.lineno, Access.SET)
            return replace(ref, attrs_known=False)
        name = self._api.members(ref.op, "parameters").get(keyword.arg, keyword.arg)
        if not self._api.is_attr(ref.op, name):
            self._note(ref, keyword.lineno, Access.ARG, name=name)
        else:
            self._note(ref, keyword.lineno, Access.SET, name=name, value=_literal(keyword.value))
        is_none = isinstance(keyword.value, ast.Constant) and keyword.value.value is None
        return ref if is_none else replace(ref, attrs_set=ref.attrs_set | {name})

    def _note(self, ref: Ref, line: int, access: Access, **details: Any) -> None:
        state: dict[str, Any] = {"attrs_set": ref.attrs_set, "attrs_known": ref.attrs_known}
        usage = Usage(self._path, line, ref.op, access, is_eager=ref.is_eager, **state, **details)
        self.usages.append(usage)

    # Names and control flow

    def _value(self, node: ast.AST | None) -> Refs:
        return (node and self.visit(node)) or NOTHING

    def _lose(self, node: ast.AST, keeps_insts: bool = False) -> None:
        """Visits a node whose value goes where the scan cannot follow."""
        self._escape(self._value(node), getattr(node, "lineno", 0), keeps_insts)

    def _escape(self, refs: Iterable[Ref], line: int, keeps_insts: bool = False) -> None:
        for ref in refs:
            if ref.kind in (Kind.NAMESPACE, Kind.PACKAGE):
                for op in self._api.ops:
                    lost = Ref(Kind.BUILDER, op, is_eager=ref.is_eager or ref.kind is Kind.PACKAGE)
                    self._note(lost, line, Access.NAME, is_certain=False)
                    self._escape([lost], line)
            elif ref.kind in _FOLLOWED and ref.name != Kind.INST.name:
                self._note(ref, line, Access.ESCAPE)
                self.lost |= {Ref(kind, ref.op) for kind in (Kind.BUILDER, Kind.INST, Kind.RESULT)}
            elif ref.op and not keeps_insts:
                self.lost.add(Ref(Kind.INST if ref.kind is Kind.INST_CLASS else ref.kind, ref.op))

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        pairs = [(target, value)]
        targets, values = getattr(target, "elts", ()), getattr(value, "elts", ())
        if targets and len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        for item, refs in [(item, self._value(part)) for item, part in pairs]:
            self._store(item, refs, value.lineno)

    def _store(self, target: ast.expr, refs: Refs, line: int) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = refs
        else:
            self._value(target)
        if not isinstance(target, ast.Name) or self._class_depth == len(self.names.maps):
            self._escape(refs, line)

    def _bind_defaults(self, args: ast.arguments) -> None:
        last = reversed([*args.posonlyargs, *args.args])
        pairs = [*zip(last, reversed(args.defaults), strict=False)]
        for arg, default in [*pairs, *zip(args.kwonlyargs, args.kw_defaults, strict=True)]:
            inner, self.names = self.names, self.names.parents
            inner[arg.arg] |= self._value(default)
            self.names = inner

    def _instances(self, annotation: ast.expr | None) -> Refs:
        """What a value of an annotated type may be."""
        if isinstance(annotation, ast.BinOp):
            return self._instances(annotation.left) | self._instances(annotation.right)
        if isinstance(annotation, ast.Subscript):
            inner = self._instances(annotation.slice)
            return inner if "Optional" in ast.unparse(annotation.value) else NOTHING
        kinds = {Kind.BUILDER_CLASS: Kind.BUILDER, Kind.INST_CLASS: Kind.INST}
        refs = (ref for ref in self._value(annotation) if ref.kind in kinds)
        return frozenset(replace(ref, kind=kinds[ref.kind], attrs_known=False) for ref in refs)

    def _module(self, path: str, line: int, outer: Refs = _ROOT) -> Refs:
        for part in filter(None, path.split(".")):
            outer = self._get(outer, part, line)
        return outer

    def _block(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    def _either(self, *branches: Sequence[ast.AST]) -> None:
        """Visits alternatives. Afterwards, a name may be what it is at the end of any of them."""
        scope = self.names.maps[0]
        before = dict(scope)
        after: dict[str, Refs] = {}
        for branch in branches:
            scope.clear()
            scope.update(before)
            self._block(branch)
            for name, refs in scope.items():
                after[name] = after.get(name, NOTHING) | refs
        for name, refs in after.items():
            if len(refs) > _MOST_STATES:
                refs = frozenset(replace(r, attrs_set=frozenset(), attrs_known=False) for r in refs)
            scope[name] = refs


def _literal(node: ast.expr) -> Any:
    """A literal, the name of a `tf.` dtype, or a list of those. None for anything else."""
    if isinstance(node, (ast.List, ast.Tuple)):
        has_star = any(isinstance(item, ast.Starred) for item in node.elts)
        return None if has_star else [_literal(item) for item in node.elts]
    if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("tf", "tf.dtypes", "np"):
        return {"half": "float16", "double": "float64"}.get(node.attr, node.attr)
    try:
        value = ast.literal_eval(node)
    except (ValueError, TypeError):
        return None
    return value.decode(errors="replace") if isinstance(value, bytes) else value
