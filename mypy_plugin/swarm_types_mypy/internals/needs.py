"""Each name of mypy that we rely on. `python tests/plugin/internals/mypy_names.py` writes this.

A table goes from a module, or a `module:Class`, to its attributes. `name(keyword)` is a parameter
that we pass by its name. The commands need the names in both tables.
"""

PLUGIN_NEEDS = {
    "applytype": "apply_generic_arguments apply_generic_arguments(skip_unsatisfied)",
    "build": "State get_cache_names",
    "build:BuildManager": """
        errors fg_deps fscache import_map maybe_swap_for_shadow_path metastore modules options
        parallel_worker semantic_analyzer""",
    "build:State": "dep_hashes dependencies_set error_lines id manager meta path xpath",
    "cache:CacheMeta": "hash",
    "checker": "DEFAULT_LAST_PASS TypeChecker",
    "checker:TypeChecker": """
        _type_maps analyze_async_iterable_item_type
        analyze_iterable_item_type_without_expression check_func_item check_func_item(name)
        defer_node errors expr_checker fail fail(code) last_pass local_type_map module_refs
        modules msg named_generic_type named_type note note(code) options pass_num path scope
        tree tscope warn_deprecated""",
    "checker_shared:CheckerScope": "active_class stack top_level_function",
    "checkexpr:ExpressionChecker": """
        accept analyze_ordinary_member_access analyze_ref_expr type_overrides
        visit_index_expr_helper""",
    "checkmember": """
        analyze_member_access analyze_member_access(chk) analyze_member_access(is_lvalue)
        analyze_member_access(is_operator) analyze_member_access(is_super)
        analyze_member_access(module_symbol_table) analyze_member_access(original_type)
        analyze_member_access(override_info) analyze_member_access(self_type)""",
    "constraints": "SUPERTYPE_OF infer_constraints",
    "erasetype": "erase_typevars",
    "errorcodes": "ARG_TYPE ATTR_DEFINED ErrorCode OPERATOR UNION_ATTR",
    "errorcodes:ErrorCode": "code",
    "errors": "Errors",
    "errors:ErrorInfo": "message",
    "errors:ErrorWatcher": "_filter _filtered has_new_errors",
    "errors:Errors": """
        _watchers error_info_map file file_messages ignored_files report report(code)
        report(end_column) report(end_line) report(severity) set_file set_file(options)""",
    "expandtype": "expand_type expand_type_by_instance freshen_all_functions_type_vars",
    "fastparse": "ASTConverter ASTConverter(path) ASTConverter(strip_function_bodies) parse",
    "fastparse:ASTConverter": "visit",
    "fscache:FileSystemCache": "hash_digest isfile read",
    "lookup": "lookup_fully_qualified",
    "maptype": "map_instance_to_supertype",
    "messages": "format_type format_type_distinctly format_type_distinctly(options)",
    "messages:MessageBuilder": """
        are_type_names_disabled filter_errors filter_errors(filter_deprecated)
        filter_errors(filter_errors) filter_errors(save_filtered_errors)""",
    "metastore:MetadataStore": "commit read remove write",
    "nodes": """
        ARG_NAMED ARG_STAR ARG_STAR2 AssignmentStmt Block BytesExpr CallExpr CastExpr ClassDef
        Context Decorator DelStmt DictionaryComprehension EllipsisExpr Expression ExpressionStmt
        ForStmt FuncBase FuncDef FuncItem GDEF GeneratorExpr IfStmt Import ImportAll ImportBase
        ImportFrom IndexExpr IntExpr ListExpr MDEF MatchStmt MemberExpr MypyFile NameExpr Node
        OpExpr OverloadedFuncDef RefExpr SetExpr Statement StrExpr SuperExpr SymbolNode
        SymbolTable SymbolTableNode SymbolTableNode(module_hidden)
        SymbolTableNode(module_public) SymbolTableNode(no_serialize)
        SymbolTableNode(plugin_generated) TempNode TryStmt TupleExpr TypeAlias TypeAliasStmt
        TypeInfo Var WhileStmt WithStmt""",
    "nodes:ArgKind": "is_positional is_required is_star",
    "nodes:Argument": "initializer variable",
    "nodes:AssignmentStmt": "is_alias_def lvalues rvalue type",
    "nodes:Block": "body is_unreachable",
    "nodes:CallExpr": "arg_kinds arg_names args callee set_line",
    "nodes:CastExpr": "expr set_line",
    "nodes:ClassDef": "base_type_exprs defs fullname info metaclass name type_vars",
    "nodes:Decorator": """
        decorators fullname func info is_overload name original_decorators type var""",
    "nodes:DelStmt": "expr",
    "nodes:Expression": "end_column end_line line",
    "nodes:ForStmt": "body else_body",
    "nodes:FuncBase": "info type",
    "nodes:FuncDef": """
        _fullname arg_kinds arg_names arguments body fullname info is_class is_decorated
        is_mypy_only is_property is_static name set_line type""",
    "nodes:FuncItem": "arguments",
    "nodes:IfStmt": "body else_body expr",
    "nodes:Import": "ids",
    "nodes:ImportAll": "id relative",
    "nodes:ImportBase": "is_mypy_only is_top_level is_unreachable line",
    "nodes:ImportFrom": "id names relative",
    "nodes:IndexExpr": "analyzed base index",
    "nodes:LambdaExpr": "expr",
    "nodes:MatchStmt": "bodies",
    "nodes:MemberExpr": "expr line name set_line",
    "nodes:MypyFile": """
        defs fullname imports is_package_init_file is_stub local_definitions names path""",
    "nodes:NameExpr": "fullname name node set_line",
    "nodes:OpExpr": "left op right",
    "nodes:OverloadedFuncDef": "_fullname fullname impl info is_property items name type",
    "nodes:RefExpr": "fullname node",
    "nodes:StrExpr": "value",
    "nodes:SuperExpr": "name",
    "nodes:SymbolNode": "line name",
    "nodes:SymbolTableNode": "implicit module_public node plugin_generated type",
    "nodes:TryStmt": "body else_body finally_body handlers",
    "nodes:TupleExpr": "items",
    "nodes:TypeAlias": "alias_tvars fullname module no_args target",
    "nodes:TypeAliasStmt": "name value",
    "nodes:TypeInfo": """
        abstract_attributes bases defn fallback_to_any fullname get get_containing_type_info
        get_method has_base has_readable_member has_type_var_tuple_type is_generic
        is_intersection is_newtype is_protocol metadata module_name mro name names
        protocol_members self_type slots type_vars typeddict_type""",
    "nodes:Var": "_fullname info is_classvar is_inferred is_initialized_in_class is_ready type",
    "nodes:WhileStmt": "body else_body",
    "nodes:WithStmt": "body",
    "options": "Options",
    "options:Options": """
        cache_fine_grained disabled_error_codes enabled_error_codes fine_grained_incremental
        mypyc num_workers per_module_options plugins""",
    "plugin": """
        AnalyzeTypeContext AttributeContext CheckerPluginInterface FunctionContext MethodContext
        MethodSigContext Plugin ReportConfigContext""",
    "plugin:AnalyzeTypeContext": "api type",
    "plugin:AttributeContext": "api context default_attr_type is_lvalue type",
    "plugin:FunctionContext": """
        api arg_kinds arg_types args callee_arg_names context default_return_type""",
    "plugin:MethodContext": """
        api arg_kinds arg_types args callee_arg_names context default_return_type type""",
    "plugin:MethodSigContext": "api context default_signature type",
    "plugin:Plugin": """
        get_additional_deps get_attribute_hook get_function_hook get_method_hook
        get_method_signature_hook get_type_analyze_hook report_config_data set_modules""",
    "plugin:ReportConfigContext": "id",
    "plugin:TypeAnalyzerPluginInterface": "analyze_type named_type",
    "reachability": "MYPY_FALSE infer_condition_value mark_block_mypy_only",
    "scope:Scope": "current_target",
    "semanal:SemanticAnalyzer": """
        cur_mod_id cur_mod_node fail fail(code) fail(serious) file_context global_decls
        is_typeshed_stub_file modules nonlocal_decls options patches recurse_into_functions
        refresh_partial schedule_patch""",
    "server.deps": "get_type_triggers",
    "server.subexpr": "get_subexpressions",
    "server.trigger": "WILDCARD_TAG make_trigger",
    "solve": "solve_constraints",
    "subtypes": "is_proper_subtype is_subtype",
    "typeops": "freeze_all_type_vars get_all_type_vars make_simplified_union tuple_fallback",
    "types": """
        ANNOTATED_TYPE_NAMES AnyType CallableType CallableType(is_ellipsis_args)
        FINAL_DECORATOR_NAMES FunctionLike Instance LiteralType NoneType OVERLOAD_NAMES
        OVERRIDE_DECORATOR_NAMES Overloaded ProperType TupleType Type TypeOfAny TypeType
        TypeVarId TypeVarLikeType TypeVarType TypedDictType UninhabitedType UnionType UnpackType
        flatten_nested_unions get_proper_type get_proper_types""",
    "types:AnyType": "type_of_any",
    "types:CallableType": """
        arg_kinds arg_names arg_types copy_modified copy_modified(arg_kinds)
        copy_modified(arg_names) copy_modified(arg_types) copy_modified(definition)
        copy_modified(fallback) copy_modified(ret_type) copy_modified(type_guard)
        copy_modified(type_is) copy_modified(variables) definition name ret_type variables""",
    "types:ExtraAttrs": "attrs mod_name",
    "types:FunctionLike": "is_type_obj items",
    "types:Instance": """
        args copy_modified copy_modified(args) copy_modified(last_known_value) extra_attrs type""",
    "types:LiteralType": "fallback value",
    "types:TupleType": "items partial_fallback",
    "types:TypeOfAny": "from_error from_omitted_generics special_form",
    "types:TypeType": "item make_normalized",
    "types:TypeVarId": "is_self namespace",
    "types:TypeVarLikeType": "default id upper_bound",
    "types:TypeVarType": """
        copy_modified copy_modified(upper_bound) default fullname id upper_bound values""",
    "types:TypedDictType": """
        copy_modified copy_modified(fallback) fallback items readonly_keys required_keys""",
    "types:UnboundType": "args",
    "types:UnionType": "make_union relevant_items",
    "typevars": "fill_typevars fill_typevars_with_any",
    "util": "correct_relative_import hash_digest",
    "version": "__version__",
}

COMMAND_NEEDS = {
    "build": "BuildResult PRI_MYPY build build(extra_plugins) build(flush_errors) build(fscache)",
    "build:BuildManager": "rechecked_modules search_paths",
    "build:BuildResult": "files graph manager types",
    "build:State": "priorities suppressed",
    "defaults": "CONFIG_NAMES SHARED_CONFIG_NAMES USER_CONFIG_FILES",
    "erasetype": "erase_type",
    "errorcodes": """
        CALL_ARG CALL_OVERLOAD IMPORT_NOT_FOUND IMPORT_UNTYPED MISC TYPE_VAR UNUSED_IGNORE
        error_codes""",
    "errors": "CompileError",
    "errors:Errors": "format_messages simplify_path",
    "find_sources": "InvalidSourceList create_source_list create_source_list(allow_empty_dir)",
    "fscache": "FileSystemCache",
    "fscache:FileSystemCache": "exists exists_case isdir listdir stat_or_none",
    "main": "process_options process_options(stdout)",
    "metastore": "MetadataStore",
    "metastore:MetadataStore": "close",
    "modulefinder": """
        BuildSource BuildSource(base_dir) FindModuleCache get_search_dirs
        get_search_dirs.cache_clear""",
    "modulefinder:BuildSource": "base_dir module path",
    "modulefinder:FindModuleCache": "results",
    "modulefinder:SearchPaths": "mypy_path package_path",
    "nodes": """
        ARG_POS Argument AssertStmt ConditionalExpr FloatExpr LambdaExpr ListComprehension
        SetComprehension UnaryExpr get_member_expr_fullname""",
    "nodes:ArgKind": "is_named is_optional",
    "nodes:Argument": "kind",
    "nodes:AssertStmt": "expr",
    "nodes:AssignmentStmt": "unanalyzed_type",
    "nodes:CallExpr": "column line",
    "nodes:ClassDef": "decorators line type_args",
    "nodes:ConditionalExpr": "cond",
    "nodes:FloatExpr": "value",
    "nodes:FuncDef": "docstring is_generator line",
    "nodes:GeneratorExpr": "left_expr",
    "nodes:IntExpr": "value",
    "nodes:ListComprehension": "generator",
    "nodes:ListExpr": "items",
    "nodes:MemberExpr": "column",
    "nodes:MypyFile": "ignored_lines is_future_flag_set",
    "nodes:SetComprehension": "generator",
    "nodes:SetExpr": "items",
    "nodes:Statement": "line",
    "nodes:SuperExpr": "info",
    "nodes:SymbolNode": "fullname",
    "nodes:SymbolTableNode": "fullname module_hidden",
    "nodes:TypeInfo": "is_enum line metaclass_type runtime_protocol tuple_type",
    "nodes:TypeParam": "name",
    "nodes:UnaryExpr": "expr op",
    "nodes:Var": "is_suppressed_import line name",
    "nodes:WhileStmt": "expr",
    "options:Options": """
        _per_module_cache always_false always_true apply_changes cache_dir check_untyped_defs
        clone_for_module config_file disable_error_code enable_error_code exclude export_types
        files follow_imports ignore_errors include_docstrings incremental many_errors_threshold
        mypy_path output platform preserve_asts pretty python_executable python_version
        report_dirs sqlite_cache""",
    "plugin:ReportConfigContext": "is_check path",
    "subtypes": "find_member is_subtype(ignore_pos_arg_names)",
    "typeops": "map_type_from_supertype",
    "types": "ParamSpecFlavor ParamSpecType Parameters TypeAliasType is_named_instance",
    "types:AnyType": "missing_import_name source_any",
    "types:CallableType": "is_type_obj param_spec type_guard type_is type_object unpack_kwargs",
    "types:LiteralType": "is_enum_literal",
    "types:Overloaded": "items",
    "types:ParamSpecFlavor": "ARGS BARE",
    "types:ParamSpecType": "flavor prefix",
    "types:Parameters": "arg_kinds arg_types",
    "types:TypeAliasType": "alias args is_recursive",
    "types:TypeOfAny": "explicit unannotated",
    "types:TypeType": "is_type_form",
    "types:TypeVarLikeType": "name",
    "types:TypeVarType": "has_default name",
    "types:TypedDictType": "is_anonymous",
    "types:UnionType": "items",
    "types:UnpackType": "type",
    "util": "FancyFormatter count_stats",
    "util:FancyFormatter": "format_error format_error(blockers) format_error(use_color)",
}
