"""The one way in which commands run mypy: as the project's configuration says, on every body."""

import atexit
import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mypy import nodes
from mypy.plugin import Plugin

from swarm_types_mypy.fullnames import is_our_plugin
from swarm_types_mypy.internals import library
from swarm_types_mypy.internals.library import Files, Result, Source

from . import opt_outs, other_plugins
from .cache_folders import own_folder
from .folders import real_file
from .mypy_cache import caching
from .names import free_name
from .progress import progress
from .trouble import Rejected, Trouble

_EVERY_MODULE = "*.*"

# At exit, Python would free mypy's objects one by one, which takes as long as the check itself.
atexit.register(gc.freeze)


class Project:
    """What `mypy PATHS` or `mypy -m MODULE` would check, and with which options."""

    def __init__(
        self,
        paths: Sequence[str] = (),
        module: str | None = None,
        files: Files | None = None,
        config_file: str | None = None,
    ) -> None:
        for path in paths:
            if not Path(path).exists():
                raise Trouble(f"{path} does not exist; name a file or a folder")
        if config_file and not Path(config_file).is_file():
            raise Trouble(f"{config_file} is no file; name the one that has mypy's settings")
        try:
            found, options = library.configuration(module, config_file)
            found += library.sources_in(paths, options, files)
        except library.Refused as refusal:
            raise Trouble(str(refusal)) from None
        if paths and not found:
            raise Trouble(f"mypy finds no Python files in {', '.join(paths)}; name other paths")
        # Each command passes its own plugin to `check`.
        options.plugins = [name for name in options.plugins if not is_our_plugin(name)]
        options.num_workers = 0  # A worker would load only the plugins in the configuration.
        options.report_dirs, options.output = {}, None
        self.configured = library.copy_of(options)
        """The options as the project's own run of mypy has them."""
        opt_outs.check_every_body(options)
        self.options = options
        self.cache_folder = Path(options.cache_dir)
        self.sources: list[Source] = []
        self.twins: list[tuple[Source, Source]] = []
        """Each source that was renamed, after the one that has kept their common name."""
        self.add(found)

    def add(self, sources: Iterable[Source]) -> None:
        """Check `sources` too. Rename a second conftest.py, say, at which mypy would stop."""
        # A file may be named twice: alone and in its folder, or through a link.
        by_file: dict[object, Source] = {}
        for source in *self.sources, *sources:
            file = real_file(source.path) if source.path else source
            if file not in by_file or Path(by_file[file].path or "").is_symlink():
                by_file[file] = source
        self.sources = list(by_file.values())
        by_name = defaultdict(list)
        for source in self.sources:
            by_name[source.module].append(source)
        taken = set(by_name)
        for name, (first, *others) in by_name.items():
            for other in others:
                other.module = free_name(taken.__contains__, name, joint="_")
                taken.add(other.module)
                self.twins.append((first, other))

    def keep_bodies(self) -> None:
        """Have mypy keep the function bodies of the sources, with the type of each expression."""
        self.options.preserve_asts = self.options.export_types = True
        # In a module that has this option, mypy checks every body, even in an installed library.
        sections = self.options.per_module_options
        sections.setdefault(_EVERY_MODULE, {})["preserve_asts"] = False
        for source in self.sources:
            sections.setdefault(source.module, {})["preserve_asts"] = True

    def check(
        self,
        plugin: Plugin,
        *,
        cache: str | None,
        texts: Mapping[Source, str] | None = None,
        files: Files | None = None,
        label: str = "Type-checking",
    ) -> Result:
        """Run mypy. If it stops early, as it does at a syntax error, raise `Rejected`.

        `cache` names a cache of the command's own, as its options would make mypy's stale. A
        source in `texts` has that text, and is analysed anew: the cache has no function bodies.
        With a cache, the caller must run under `mypy_cache.despite_the_cache`.
        """
        sources = [_with_text(source, (texts or {}).get(source)) for source in self.sources]
        folder = Path(own_folder(str(self.cache_folder), cache)) if cache else None
        with caching(self.options, folder), progress() as show:
            show(label)
            try:
                with other_plugins.naming_a_failure(self.options):
                    return library.run(
                        sources,
                        self.options,
                        plugin,
                        files or opt_outs.OpenedFiles(),
                        on_file=lambda path: show(f"{label} {path}"),
                    )
            except library.Stopped as stop:
                raise self.rejection(stop.lines, is_stopped=True) from None

    def rejection(self, lines: list[str], *, is_stopped: bool = False) -> Rejected:
        """Return the exception that reports `lines` as mypy's own command would."""
        summary = library.summary(lines, len(self.sources), is_stopped)
        return Rejected("\n".join([*lines, summary]), 2 if is_stopped else 1)


def _with_text(source: Source, text: str | None) -> Source:
    if text is None:
        return source
    opened = opt_outs.without_opt_out(text.encode())
    return Source(source.path, source.module, opened.decode() if opened else text, source.base_dir)


def classes_in(scope: nodes.MypyFile | nodes.TypeInfo) -> Iterator[nodes.TypeInfo]:
    """Yield the classes defined in `scope`, however deep. mypy lists local ones there too."""
    for name, symbol in scope.names.items():
        cls = symbol.node
        if isinstance(cls, nodes.TypeInfo) and cls.fullname == f"{scope.fullname}.{name}":
            yield cls
            yield from classes_in(cls)
