"""The code and the models under some paths, and what a release or a change does to them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ..base import console
from ..base.errors import OpgenError
from ..sources.oplist import TEXT_SUFFIXES
from ..sources.schema import OpDef
from .changes import Change
from .models.read import SAVED_MODELS, SUFFIXES, Graph, NoModel, looks_like_a_model, read_model
from .scan.api import Api
from .scan.files import Project
from .scan.roots import CODE, distinct, users_files
from .usage import Usage, Use, shown

_GUESSES_A_LINE = 4
_BESIDE_A_MODEL = ("fingerprint.pb", "keras_metadata.pb")


class Survey:
    def __init__(self, roots: Sequence[Path]) -> None:
        self.unreadable: list[Use] = []
        self._code: list[Path] = []
        self._models: list[tuple[Path, bool]] = []  # And whether it has to be a model.
        for root in roots:
            before = len(self._code) + len(self._models)
            if root.is_dir():
                self._add_folder(root)
            elif not root.exists():
                raise OpgenError(f"{root} does not exist. Give code, a model or a folder.")
            elif root.suffix not in CODE and looks_like_a_model(root):
                self._models.append((root, True))
            else:
                self._code.append(root)
            if before == len(self._code) + len(self._models):
                raise OpgenError(f"{root} has no Python files or models of yours. Give another.")

    def _add_folder(self, root: Path) -> None:
        for file in users_files(root):
            if file.suffix in CODE:
                self._code.append(file)
            elif file.name in (*SAVED_MODELS, "saved_model.cpb"):
                self._models.append((file, True))
            elif file.suffix in SUFFIXES and file.name not in _BESIDE_A_MODEL:
                self._models.append((file, False))

    def has_code(self) -> bool:
        return bool(self._code)

    def graphs(self) -> Iterator[Graph]:
        """One file at a time, so that only one is in memory."""
        required = {file.resolve() for file, is_required in self._models if is_required}
        has_any = self.has_code()
        for file in distinct([file for file, _ in self._models]):
            try:
                yield from read_model(file)
                has_any = True
            except NoModel:
                if file.resolve() in required:
                    raise
                if file.suffix not in TEXT_SUFFIXES:  # Text says what it is.
                    console.note(f"{console.short_path(file)} is no graph, and is passed over.")
        if not has_any:
            raise OpgenError("None of the files is Python or a model. Give another path.")

    def usages(
        self, ops: Sequence[OpDef], packages: Collection[str], watched: Collection[str]
    ) -> list[Usage]:
        """What the code does with the `watched` ones of `ops`."""
        if not self.has_code():
            return []
        project = Project(distinct(self._code), Api(ops, packages, watched))
        usages = dict.fromkeys(usage for usage in project.usages() if usage.op in watched)
        self.unreadable = list(project.unreadable.values())
        return list(usages)


def affected(checks: Iterable[tuple[Usage, Iterable[Change]]]) -> tuple[list[Use], list[Change]]:
    """The lines that the changes break or may break, and the changes that do."""
    lines: dict[tuple[Path, int, str], dict[tuple[str, str], bool]] = defaultdict(dict)
    met: dict[Change, None] = {}
    for usage, changes in checks:
        for change in changes:
            answer = change.affects(usage) if change.affects else False
            if answer is not False:
                verdicts = lines[usage.path, usage.line, usage.cell]
                key = usage.op, change.message
                verdicts[key] = verdicts.get(key, False) or bool(answer and usage.is_certain)
                met[change] = None
    uses = []
    for (path, line, cell), verdicts in lines.items():
        found = sorted(key for key, is_sure in verdicts.items() if is_sure)
        guesses = sorted(key for key, is_sure in verdicts.items() if not is_sure)
        if len(guesses) > _GUESSES_A_LINE:  # As where the op is computed.
            (op, message), more = guesses[0], len(guesses) - 1
            guesses = [(op, f"{message}, or {more} other changes")]
        found += [(op, f"possibly affected: {message}") for op, message in guesses]
        place = f" ({cell})" if cell else ""
        uses += [Use(shown(path), line, op, text + place) for op, text in found]
    return sorted(uses, key=Use.order), list(met)
