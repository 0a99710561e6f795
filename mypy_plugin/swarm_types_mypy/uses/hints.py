"""Adds a note to mypy's error for a missing attribute, if an import would bring an extension.

mypy may check a caller before it analyses the extension's module, or may never load that module
from its cache. So extensions are found by parsing the sources, and every run gives the same note.
"""

from mypy import errorcodes, nodes, types

from .. import fullnames
from ..definitions.decorators import written_extensions
from ..internals.build import Build
from ..internals.checker import Checker
from ..internals.messages import Message
from ..model import elements
from .calls import is_opaque


class Hints:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._index: dict[str, list[tuple[str, str]]] | None = None

    def forget(self) -> None:
        """Read the sources again when next asked."""
        self._index = None

    def index(self) -> dict[str, list[tuple[str, str]]]:
        """Return, for each name of an extension in the build, its classes and modules."""
        if self._index is None:
            self._index = {}
            for module, source in self._build.sources(importing=fullnames.PACKAGE):
                if module.partition(".")[0] != fullnames.PACKAGE:
                    for name, owner in written_extensions(source):
                        self._index.setdefault(name, []).append((owner, module))
        return self._index

    def are_outdated(self, misses: list[Message], source: bytes) -> bool:
        """Tell if a module's cached errors of missing attributes might get other hints now."""
        has_hint = not all(miss.is_error for miss in misses)
        return has_hint or any(
            not name.isascii() or name.encode() in source for name in self.index()
        )

    def explain_miss(
        self, chk: Checker, name: str, receiver: types.Type, node: nodes.Context, imported: set[str]
    ) -> None:
        """Add a note to mypy's error for `receiver.name`, with the import that would fix it."""
        candidates = [
            (owner, module)
            for owner, module in self.index().get(name, ())
            if module not in imported and not self._build.is_deleted(module)
        ]
        instance = elements.instance_of(receiver)
        if not candidates or instance is None or is_opaque(instance, name):
            return
        element = elements.element_of(chk, receiver)
        classes = elements.element_classes(chk, element) if element else []
        cls = classes[0].type if classes else None
        for base in [*(base.name for base in cls.mro), *elements.promotions(cls)] if cls else ():
            for owner, module in candidates:
                if owner == base:
                    # The note has the code of mypy's error, so one `type: ignore` covers both.
                    is_item = chk.is_looking_up_on_union()
                    chk.note(
                        f'Group method "{name}" of "{owner}" is an extension from another module; '
                        f'add "import {module}", outside TYPE_CHECKING',
                        node,
                        code=errorcodes.UNION_ATTR if is_item else errorcodes.ATTR_DEFINED,
                    )
                    return
