"""Have mypy load the plugin, and say what it makes of a call that needs compiling."""

import re
from pathlib import Path

from swarm_types_mypy.fullnames import PLUGIN, is_our_plugin
from swarm_types_mypy.internals import library

from ..trouble import Trouble
from .documents.ini import Ini
from .documents.settings import Keys
from .documents.toml import Toml
from .plan import Plan

FILES = "mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"
"""In the order in which mypy tries them."""
_CODE = "swarm-plain-call"
_ENABLE, _DISABLE = "enable_error_code", "disable_error_code"
# mypy's daemon crashes on a plugin's code in the global section. To mypy, "*" is no pattern.
_EVERY_MODULE = "*.*"
_OVERRIDES = "tool", "mypy", "overrides"

_File = Toml | Ini


def set_up(plan: Plan, *, compiles: bool, is_wrapped: bool) -> None:
    file = _nearest(plan) or _new_file(plan)
    with file.editing("have mypy load the plugin, before any other"):
        keys = (*_global_section(file), "plugins")
        ours = filter(is_our_plugin, _names(file, keys))
        _as_list(file, keys)
        file.put_first(keys, next(ours, PLUGIN))
    if compiles:
        with file.editing(f"turn off mypy's note on calls that need compiling ({_CODE})"):
            _turn_off(file)
    elif not is_wrapped and not _sections_with_code(file, _DISABLE):
        with file.editing(f"have mypy reject calls that need compiling ({_CODE})"):
            _set_everywhere(file, _ENABLE)
    if file.purposes and file.path.parent != plan.root:
        plan.left.append(
            f"Other projects may read {file.name} too. Set them up in the same way, or narrow its "
            f'pattern "{_EVERY_MODULE}" to the modules of this one.'
        )


def _nearest(plan: Plan) -> _File | None:
    """Return the file that mypy reads, unless that is one for all of the user's projects."""
    for folder in plan.folders():
        for name in FILES:
            path = folder / name
            if not path.is_file():
                continue
            if path == Path.home().resolve() / ".mypy.ini":
                raise Trouble(f"{path} is for all your projects; run this in one project's folder")
            file = plan.open(path, Toml) if path.suffix == ".toml" else plan.open(path, Ini)
            if path.suffix == ".ini" or file.get(*_global_section(file)) is not None:
                return file
    return None


def _new_file(plan: Plan) -> _File:
    for path in library.configuration_files():
        if re.search(r"(?m)^\[(tool\.)?mypy\]", plan.text_of(path)):
            plan.left.append(f"mypy no longer reads {path} here. Copy what you need from it.")
            break
    if plan.pyproject.exists:
        return plan.pyproject
    # A new pyproject.toml would change how pip builds the project.
    return plan.open("setup.cfg" if (plan.root / "setup.cfg").exists() else "mypy.ini", Ini)


def _turn_off(file: _File) -> None:
    sections = _sections(file)
    if any(_EVERY_MODULE in sections.get(keys, ()) for keys in _sections_with_code(file, _DISABLE)):
        return  # A module that has the code enabled in spite of that is the user's exception.
    _set_everywhere(file, _DISABLE)
    for section in _sections_with_code(file, _ENABLE):
        _remove_code(file, (*section, _ENABLE))


def _set_everywhere(file: _File, option: str) -> None:
    sections = [keys for keys, patterns in _sections(file).items() if _EVERY_MODULE in patterns]
    # mypy refuses two tables that give one pattern two values of an option.
    sections.sort(key=lambda keys: file.get(*keys, option) is None)
    if sections:
        _add_code(file, (*sections[0], option))
    elif isinstance(file, Toml):
        file.append_table(_OVERRIDES, {"module": _EVERY_MODULE, option: [_CODE]})
    else:
        file.put((f"mypy-{_EVERY_MODULE}", option), [_CODE])
    for other in _ENABLE, _DISABLE:
        _remove_code(file, (*_global_section(file), other))


def _add_code(file: _File, keys: Keys) -> None:
    if _CODE not in _names(file, keys):
        _as_list(file, keys)
        file.add(keys, _CODE)


def _remove_code(file: _File, keys: Keys) -> None:
    if _CODE in _names(file, keys):
        _as_list(file, keys)
        file.remove(keys, _CODE)


def _sections_with_code(file: _File, option: str) -> list[Keys]:
    sections = _global_section(file), *_sections(file)
    return [keys for keys in sections if _CODE in _names(file, (*keys, option))]


def _global_section(file: _File) -> Keys:
    return ("tool", "mypy") if isinstance(file, Toml) else ("mypy",)


def _sections(file: _File) -> dict[Keys, list[str]]:
    """Return the patterns of each section for some modules."""
    if isinstance(file, Ini):
        names = [name for name in file.table() if name.startswith("mypy-")]
        return {(name,): name.removeprefix("mypy-").split(",") for name in names}
    overrides = file.table("tool", "mypy").get("overrides", [])
    if not isinstance(overrides, list):
        raise file.refusal("tool.mypy.overrides needs double brackets")
    sections: list[Keys] = [(*_OVERRIDES, place) for place in range(len(overrides))]
    return {keys: _names(file, (*keys, "module")) for keys in sections}


def _names(file: _File, keys: Keys) -> list[str]:
    """Even in TOML, mypy takes a string with commas for a list."""
    value = file.get(*keys)
    if isinstance(value, str):
        return [name.strip() for name in value.split(",") if name.strip()]
    return file.strings(*keys)


def _as_list(file: _File, keys: Keys) -> None:
    if isinstance(file, Toml) and isinstance(file.get(*keys), str):
        file.put(keys, _names(file, keys))
