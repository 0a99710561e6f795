"""The private parts of mypy that this package uses, and the check that this mypy has them.

Each table goes from a class or module to its attributes. A test holds the tables to the code.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from importlib import import_module
from types import FunctionType

from mypy.version import __version__ as mypy_version

from swarm_types import __version__

PLUGIN_NEEDS = {
    "build": "get_cache_names",
    "build:BuildManager": """
        errors fg_deps fscache import_map maybe_swap_for_shadow_path metastore modules options
        parallel_worker semantic_analyzer""",
    "build:State": "dep_hashes dependencies_set error_lines id manager meta path xpath",
    "cache:CacheMeta": "hash",
    "checker": "DEFAULT_LAST_PASS",
    "checker:TypeChecker": """
        _type_maps analyze_iterable_item_type_without_expression check_func_item defer_node errors
        expr_checker fail last_pass local_type_map module_refs modules msg named_generic_type
        named_type note options pass_num path scope tree tscope warn_deprecated""",
    "checker_shared:CheckerScope": "active_class stack top_level_function",
    "checkexpr:ExpressionChecker": """
        accept analyze_ordinary_member_access analyze_ref_expr type_overrides
        visit_index_expr_helper""",
    "checkmember": "analyze_member_access",
    "errors:ErrorInfo": "message",
    "errors:Errors": "_watchers error_info_map file file_messages ignored_files report set_file",
    "errors:ErrorWatcher": "_filter _filtered has_new_errors",
    "fscache:FileSystemCache": "hash_digest isfile read",
    "messages:MessageBuilder": "are_type_names_disabled filter_errors",
    "metastore:MetadataStore": "commit read remove write",
    "nodes:FuncDef": "_fullname",
    "nodes:OverloadedFuncDef": "_fullname",
    "nodes:Var": "_fullname is_ready",
    "reachability": "MYPY_FALSE infer_condition_value mark_block_mypy_only",
    "scope:Scope": "current_target",
    "semanal:SemanticAnalyzer": """
        cur_mod_id cur_mod_node fail file_context global_decls is_typeshed_stub_file nonlocal_decls
        modules options patches recurse_into_functions refresh_partial schedule_patch""",
    "fastparse": "parse",
    "fastparse:ASTConverter": "visit",
    "server.deps": "get_type_triggers",
    "server.subexpr": "get_subexpressions",
    "server.trigger": "WILDCARD_TAG make_trigger",
    "util": "hash_digest",
}

COMMAND_NEEDS = {
    "build": "PRI_MYPY build",
    "build:BuildManager": "errors rechecked_modules search_paths",
    "build:BuildResult": "files graph manager types",
    "build:State": "priorities suppressed xpath",
    "defaults": "CONFIG_NAMES SHARED_CONFIG_NAMES USER_CONFIG_FILES",
    "errors": "CompileError",
    "errors:Errors": "format_messages simplify_path",
    "find_sources": "InvalidSourceList create_source_list",
    "main": "process_options",
    "modulefinder": "BuildSource get_search_dirs.cache_clear",
    "modulefinder:SearchPaths": "mypy_path package_path",
    "options:Options": "_per_module_cache apply_changes",
    "util": "count_stats",
    "util:FancyFormatter": "format_error",
}


def probe(needs: Mapping[str, str]) -> None:
    with refusing():
        for place, names in needs.items():
            module, _, cls = place.partition(":")
            owner = import_module(f"mypy.{module}")
            for name in names.split():
                if not _has(getattr(owner, cls) if cls else owner, name):
                    raise AttributeError(f"it lacks mypy.{place.replace(':', '.')}.{name}")


def _has(owner: object, dotted: str) -> bool:
    if reduce(lambda found, name: getattr(found, name, None), dotted.split("."), owner):
        return True
    # Unless mypy is compiled, an instance's attributes show only in the methods that use them.
    methods = [value for value in vars(owner).values() if isinstance(value, FunctionType)]
    return isinstance(owner, type) and any(dotted in one.__code__.co_names for one in methods)


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a failed probe into an `ImportError`, which mypy prints as one line."""
    try:
        yield
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise ImportError(
            f"swarm-types {__version__} needs mypy 1.20.2 to 2.5, and this is {mypy_version}: "
            f'{error}; install the extra "mypy" of swarm-types to get one',
            name="mypy",
        ) from error
