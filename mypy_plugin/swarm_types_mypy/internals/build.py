"""The build that the plugin runs in: its graph of modules, its analysis, its cache and daemon."""

import gc
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, compress, repeat
from operator import is_
from typing import TYPE_CHECKING, NamedTuple

from mypy import nodes, types
from mypy.build import State, get_cache_names
from mypy.errorcodes import ErrorCode
from mypy.server.deps import get_type_triggers
from mypy.server.trigger import WILDCARD_TAG, make_trigger
from mypy.util import hash_digest

from .messages import Kind, kinds_of, texts_of

if TYPE_CHECKING:
    from .checker import Checker

Report = Callable[[str, nodes.Context, ErrorCode], None]


class Cached(NamedTuple):
    name: str
    path: str | None
    imports: set[str]
    digest: str
    rows: Sequence[object]

    def messages(self) -> set[Kind]:
        return kinds_of(self.rows)

    def texts(self, codes: Container[str]) -> list[str]:
        """Return the text of each message that has one of these codes."""
        return texts_of(self.rows, codes)


def checksum(value: object) -> str:
    return hash_digest(repr(value).encode())


def _graph(modules: dict[str, nodes.MypyFile]) -> dict[str, State]:
    """Find the build's graph of modules among the objects that the garbage collector tracks.

    mypy does not pass the graph to plugins. As mypy is compiled, it also has no stack frames from
    which we could read it.
    """
    # Try the youngest generation first. It is small, and in a warm run it holds the graph.
    for generation in (0, None):
        objects = gc.get_objects(generation)
        for found in compress(objects, map(is_, map(type, objects), repeat(dict))):
            if type(root := found.get("builtins")) is State and root.manager.modules is modules:
                return found  # type: ignore[no-any-return]
    raise LookupError("swarm-types cannot find mypy's graph of modules")


class Build:
    def __init__(self, modules: dict[str, nodes.MypyFile]) -> None:
        self.modules = modules
        self._states = _graph(modules).copy()
        self._manager = self._states["builtins"].manager
        self._analyzer = self._manager.semantic_analyzer
        self._scheduled: tuple[object, set[str]] = None, set()
        self._importers: dict[str, set[str]] = {}
        self.options = options = self._manager.options
        self.is_daemon = options.fine_grained_incremental
        self.tracks_targets = options.fine_grained_incremental or options.cache_fine_grained
        self._keeps_cache = not (self.is_daemon or self._manager.parallel_worker)

    def importers(self, module: str) -> set[str] | None:
        """Return `module` and all modules that import it, directly or not.

        Return `None` if they cannot be known now, as under the daemon or in a parallel build.
        """
        if self.tracks_targets or self.options.num_workers:
            return None
        return self._leading_to(module)

    def _leading_to(self, module: str) -> set[str]:
        # Only the daemon changes the graph once it is loaded.
        if self.is_daemon or module not in self._importers:
            imports = {state.id: state.dependencies_set for state in self._states.values()}
            if self.is_daemon:
                imports |= self._manager.import_map
            self._importers[module] = _importers(module, imports)
        return self._importers[module]

    def starting_module(self) -> nodes.MypyFile | None:
        """Return the module whose top level mypy is starting to analyse, or else `None`.

        Each module is returned once for each analysis, although mypy may pass over it several
        times.
        """
        analyzer = self._analyzer
        patches = getattr(analyzer, "patches", None)  # It is set when the analysis starts.
        if patches is None or analyzer.recurse_into_functions:
            return None
        if patches is not self._scheduled[0]:
            self._scheduled = patches, set()
        if analyzer.cur_mod_id in self._scheduled[1]:
            return None
        self._scheduled[1].add(analyzer.cur_mod_id)
        return None if analyzer.is_typeshed_stub_file else analyzer.cur_mod_node

    def after_analysis(self, *steps: Callable[[Report], None]) -> None:
        """Run `steps` for the current module once its import cycle is analysed, before checking.

        A step has run for every module of the cycle before the next step runs for any.
        """
        analyzer = self._analyzer
        tree, options = analyzer.cur_mod_node, analyzer.options

        def report(message: str, context: nodes.Context, code: ErrorCode) -> None:
            analyzer.fail(message, context, serious=True, code=code)

        for priority, step in enumerate(steps, start=100):

            def run(step: Callable[[Report], None] = step) -> None:
                with analyzer.file_context(tree, options):
                    step(report)

            analyzer.schedule_patch(priority, run)

    def paths(self, importing: str | None = None) -> Iterator[tuple[str, str]]:
        """Yield each module's name and path. With `importing`, only those that lead to it."""
        paths = {state.id: state.path for state in self._states.values()}
        if self.is_daemon:
            paths |= {name: tree.path for name, tree in self._manager.modules.items()}
        wanted = self._leading_to(importing) if importing else paths.keys()
        for name, path in sorted(paths.items()):
            if path and name in wanted:
                yield name, path

    def read(self, path: str | None) -> bytes:
        """Return the text that mypy has for `path`, or nothing if that is no file."""
        files = self._manager.fscache
        if not (path and files.isfile(path)):
            return b""
        return files.read(self._manager.maybe_swap_for_shadow_path(path))

    def digest(self, path: str) -> str:
        """Return the digest of the text that `read` has found for `path`."""
        return self._manager.fscache.hash_digest(self._manager.maybe_swap_for_shadow_path(path))

    def cached_digest(self, module: str) -> str | None:
        """Return the digest of a module's text, if mypy has found that unchanged."""
        # The daemon's later updates replace the states that we hold.
        meta = None if self.is_daemon else self._states[module].meta
        return meta.hash if meta else None

    def read_cache(self, entry: str) -> str:
        """Return what `write_cache` has stored in an earlier run, or nothing."""
        try:
            return self._manager.metastore.read(entry).decode(errors="replace")
        except OSError:
            return ""

    def write_cache(self, entry: str, text: str) -> None:
        """Store `text` in mypy's cache, if this process is the one that keeps it."""
        if self._keeps_cache:
            self._manager.metastore.write(entry, text.encode())
            # SQLite raises on a full disk, which mypy would report as a crash of the current hook.
            with suppress(Exception):
                self._manager.metastore.commit()

    def is_silent(self, tree: nodes.MypyFile) -> bool:
        """Tell if mypy ignores the errors in a module, and so may not check its functions."""
        return tree.path in self._manager.errors.ignored_files

    def is_for_mypyc(self, tree: nodes.MypyFile) -> bool:
        return bool(self.options.per_module_options.get(tree.fullname, {}).get("mypyc"))

    def analyse_apart(
        self, chk: "Checker", function: nodes.FuncDef, cls: nodes.TypeInfo | None
    ) -> None:
        """Resolve the names in `function`, as if it stood in the module of `chk`, or in `cls`."""
        analyzer = self._analyzer
        analyzer.global_decls, analyzer.nonlocal_decls = [set()], [set()]
        if cls:
            function.info = cls
        # Hide the modules that mypy does not count as imports of this one. It would not check this
        # module again when they change, so the function must not take types from them.
        home = chk.tree.fullname
        imported = [home, *self._manager.import_map.get(home, ())]
        known = {name for module in imported for name in with_packages(module)}
        everything = analyzer.modules
        analyzer.modules = {
            name: tree for name, tree in everything.items() if name in known or tree.is_stub
        }
        try:
            analyzer.refresh_partial(function, [], True, chk.tree, chk.options, cls)
        finally:
            analyzer.modules = everything

    def is_deleted(self, module: str) -> bool:
        """Tell if the daemon has removed `module` from the build. No hook reports that."""
        return self.is_daemon and module not in self._manager.modules

    def cached_modules(self) -> Iterator[Cached]:
        """Yield the modules whose result mypy may take from its cache."""
        for state in self._states.values():
            if state.meta is not None:
                imports = state.dependencies_set
                yield Cached(state.id, state.path, imports, state.meta.hash, state.error_lines)

    def discard(self, module: str) -> None:
        """Have mypy check `module` again: in this run, or in the next if this one stops early."""
        # A wrong hash for a dependency makes mypy take the cached module for stale.
        self._states[module].dep_hashes["builtins"] = b""
        if self._keeps_cache:
            meta, *_ = get_cache_names(module, self._states[module].xpath, self.options)
            with suppress(OSError):
                self._manager.metastore.remove(meta)
                self._manager.metastore.commit()

    def link(self, names: Iterable[str], targets: Iterable[str]) -> None:
        """Have the daemon check `targets` again when the definition of one of `names` changes."""
        if self.tracks_targets:
            targets = list(targets)
            for name in names:
                self._manager.fg_deps.setdefault(make_trigger(name), set()).update(targets)

    def depend(self, chk: "Checker", names: list[str], used: Sequence[types.Type]) -> None:
        """Make the code being checked depend on `names` and on the types `used`."""
        chk.depend_on(used)
        if self.tracks_targets:
            triggers = [trigger for typ in used for trigger in get_type_triggers(typ, False)]
            self.link([*names, *(trigger[1:-1] for trigger in triggers)], [chk.target()])

    def depend_on_symbol(self, chk: "Checker", modules: set[str], symbol: str) -> None:
        """Make the code being checked depend on `symbol` in `modules`, imported or not."""
        chk.depend_on([], modules)
        self.depend(chk, [f"{module}.{symbol}" for module in modules], [])

    def depend_on_members(self, chk: "Checker", modules: set[str]) -> None:
        """Make the code being checked depend on every top-level name of `modules`."""
        self.depend(chk, [module + WILDCARD_TAG for module in modules], [])

    def targets_of(self, module: str) -> list[str]:
        """Return the parts of `module` that the daemon checks one by one."""
        tree = self._manager.modules.get(module)
        return [module, *(name for name, *_ in tree.local_definitions())] if tree else []


def _importers(module: str, imports: dict[str, set[str]]) -> set[str]:
    direct = defaultdict(list)
    for importer, modules in imports.items():
        for imported in modules:
            direct[imported].append(importer)
    found, pending = {module}, [module]
    while pending:
        for importer in direct[pending.pop()]:
            if importer not in found:
                found.add(importer)
                pending.append(importer)
    return found


def with_packages(module: str) -> list[str]:
    """Return the packages above `module`, the outermost first, and then `module`."""
    return list(accumulate(module.split("."), "{}.{}".format))
