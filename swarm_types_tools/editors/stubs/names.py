"""The stub's global names: imports, type variables and classes, none hiding another."""

from collections.abc import Container, Iterable

from ...names import free_name


class Names:
    def __init__(self, reserved: Iterable[str]) -> None:
        self._taken = set(reserved)
        self._imports: dict[tuple[str, str], str] = {}
        self._variables: dict[tuple[str, str, str], list[str]] = {}

    def fresh(self, wanted: str) -> str:
        if wanted.startswith("__"):  # Python would rename it in a class.
            wanted = f"_{wanted.lstrip('_')}"
        name = free_name(self._taken.__contains__, wanted, joint="_")
        self._taken.add(name)
        return name

    def imported(self, module: str, qualname: str) -> str:
        """Return how the stub writes `qualname` of `module`."""
        top, dot, rest = qualname.partition(".")
        if (module, top) not in self._imports:
            self._imports[module, top] = self.fresh(top)
        return self._imports[module, top] + dot + rest

    def variable(self, kind: str, name: str, arguments: str, unlike: Container[str]) -> str:
        """Return a variable made by `kind(name, arguments)`, other than those in `unlike`."""
        known = self._variables.setdefault((kind, name, arguments), [])
        found = next((local for local in known if local not in unlike), None)
        if found is None:
            known.append(found := self.fresh(name))
        return found

    def declarations(self) -> list[str]:
        by_module: dict[str, list[str]] = {}
        for (module, name), local in sorted(self._imports.items()):
            if local != name:
                by_module.setdefault(module, []).append(f"{name} as {local}")
            elif module != "builtins":
                by_module.setdefault(module, []).append(name)
        imports = [
            f"from {module} import {', '.join(names)}" for module, names in by_module.items()
        ]
        variables = [
            f'{local} = {kind}("{local}"{arguments})'
            for (kind, _, arguments), known in self._variables.items()
            for local in known
        ]
        return [*imports, "", *sorted(variables)]
