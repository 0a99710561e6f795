"""The records of all loaded modules, indexed for lookup and for the plugin's hooks."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import islice

from mypy import nodes, types
from mypy.lookup import lookup_fully_qualified

from .. import fullnames
from ..internals import planting
from ..internals.build import Build
from . import records
from .records import Definition, Record

_NOTHING = records.empty()


class Registry:
    def __init__(self, modules: dict[str, nodes.MypyFile], build: Build) -> None:
        self.modules = modules
        self.build = build
        self.is_update = False
        """Whether the daemon has built the program once already."""
        self._records: dict[str, Record] = {}
        self._own: dict[str, dict[str, list[Definition]]] = {}
        self._methods: dict[str, Definition] = {}
        self._named: dict[str, dict[Definition, None]] = {}
        self._extensions_named: dict[str, set[Definition]] = defaultdict(set)
        self._users_names: set[str] = set()
        self._seen = 0
        self.has_chainables = False
        self.memo: dict[nodes.MypyFile, object] = {}
        """What was derived from a module and the records. Any new analysis empties it."""
        self.extensions: dict[str, Definition] = {}
        # Nothing is removed from these three sets: a stale entry only costs a lookup that fails.
        self.attributes: set[str] = set()
        self.overloaded: set[str] = set()
        self.swarms = {fullnames.LAZY_SWARM, fullnames.SWARM, *fullnames.BUILTIN_SWARMS}

    def own(self, cls: nodes.TypeInfo) -> dict[str, list[Definition]]:
        """Return the definitions on `cls` itself, by name, from whichever module."""
        return self._own.get(cls.fullname, {})

    def method(self, cls: nodes.TypeInfo, attribute: str) -> Definition | None:
        """Return the group method that `cls` itself writes as `def attribute`."""
        return self._methods.get(f"{cls.fullname}.{attribute}")

    def named(self, name: str) -> list[Definition]:
        """Return the definitions of `name` on any class."""
        return _in_order(self._named.get(name, ()))

    def extensions_named(self, name: str) -> list[Definition]:
        """Return those of `named` that are extensions, without going through the others."""
        return _in_order(self._extensions_named.get(name, ()))

    @property
    def names(self) -> Container[str]:
        """The name of every group method seen so far.

        The methods of `Chainable` count only once some class inherits it.
        """
        return self._named.keys() if self.has_chainables else self._users_names

    def record(self, module: str) -> Record:
        return self._records.get(module) or _NOTHING

    def find_class(self, fullname: str) -> nodes.TypeInfo | None:
        symbol = lookup_fully_qualified(fullname, self.modules)
        return symbol.node if symbol and isinstance(symbol.node, nodes.TypeInfo) else None

    def load_cached(self) -> None:
        """Take in the modules that mypy has loaded from its cache since the last call."""
        new = len(self.modules) - (0 if self.is_update else self._seen)
        self._seen = len(self.modules)
        for tree in islice(reversed(self.modules.values()), max(new, 0)):
            if tree.fullname not in self._records and (record := records.read(tree)):
                self._index(tree.fullname, record)

    def replace(self, tree: nodes.MypyFile, record: Record) -> None:
        """Take in, and store, the record of a module that mypy has just analysed."""
        module = tree.fullname
        before = self.record(module)
        for old in before.definitions:
            self._own[old.owner][old.name].remove(old)
            self._named[old.name].pop(old, None)
            self._extensions_named[old.name].discard(old)
            (self.extensions if old.is_extension else self._methods).pop(old.fullname, None)
        self._index(module, record)
        text = self.builtin("str")
        records.write(tree, record, types.Instance(text, []))
        if self.is_update and (changed := _changed_names(before, record)):
            self._recheck_mentions(module, changed)

    def plant(self, names: Iterable[str]) -> None:
        root, carrier = self.builtin("object"), self.builtin("tuple")
        for name in names:
            planting.plant(root, name, carrier)

    def _index(self, module: str, record: Record) -> None:
        self._records[module] = record
        for new in record.definitions:
            found = self._own.setdefault(new.owner, {}).setdefault(new.name, [])
            found.append(new)
            # The result of a lookup must not depend on the order in which modules are loaded.
            found.sort(key=lambda definition: definition.fullname)
            self._named.setdefault(new.name, {})[new] = None
            if new.owner != fullnames.CHAINABLE or new.is_extension:
                self._users_names.add(new.name)
            if new.is_extension:
                self.extensions[new.fullname] = new
                self._extensions_named[new.name].add(new)
            else:
                self._methods[new.fullname] = new
                self.attributes.add(new.attribute)
        self.overloaded.update(record.overloaded)
        self.swarms.update(record.swarms)
        self.has_chainables |= bool(record.chainables)
        self.plant(new.name for new in record.definitions)

    def _recheck_mentions(self, module: str, names: set[str]) -> None:
        # The daemon does not know which code uses these names. A use never reached our hook if the
        # name was not yet planted, and mypy records no dependencies on attributes of builtins. So
        # we search the text of each module.
        mention = re.compile(b"|".join(re.escape(name.encode()) for name in names))
        for user, path in self.build.paths():
            if mention.search(self.build.read(path)) or not all(map(str.isascii, names)):
                tree = self.modules.get(user)
                if tree and not tree.is_stub:
                    self.build.link([f"{module}.{records.SYMBOL}"], self.build.targets_of(user))

    def builtin(self, name: str) -> nodes.TypeInfo:
        found = self.find_class(f"builtins.{name}")
        assert found
        return found


def _changed_names(old: Record, new: Record) -> set[str]:
    changed = set(old.definitions) ^ set(new.definitions)
    return {definition.name for definition in changed} | (set(old.overloaded) ^ set(new.overloaded))


def _in_order(definitions: Iterable[Definition]) -> list[Definition]:
    return sorted(definitions, key=lambda definition: (definition.fullname, definition.owner))
