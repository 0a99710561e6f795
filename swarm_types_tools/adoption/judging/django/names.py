"""The attributes of Django's classes. The commands do not import Django to ask it."""

from swarm_types._compat.django import RELATED_MANAGER_NAMES


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUERIES = _names("""
    aaggregate abulk_create abulk_update acontains acount acreate aearliest aexists aexplain afirst
    aget aget_or_create aggregate ain_bulk aiterator alast alatest alias all annotate aupdate
    aupdate_or_create bulk_create bulk_update complex_filter contains count create dates datetimes
    defer difference distinct earliest exclude exists explain extra fetch_mode filter first get
    get_or_create in_bulk intersection iterator last latest none only order_by prefetch_related raw
    reverse select_for_update select_related union update update_or_create using values values_list
""")
"""The methods of a query set that a manager passes on to a new one."""

CREATING = _names("acreate aget_or_create aupdate_or_create create get_or_create update_or_create")
"""A related manager has its own of these, which also link the new row to the related object."""

WRITING = _names("abulk_create abulk_update adelete aupdate bulk_create bulk_update delete update")

_OTHERS_OF_QUERY_SET = _names("""
    _add_hints _annotate _avoid_cloning _batched_insert _chain _check_bulk_create_options
    _check_operator_queryset _check_ordering_first_last_queryset_aggregation
    _clear_ordering_in_combined_queries _clone _cloning_enabled _combinator_query _db
    _defer_next_filter _deferred_filter _disable_cloning _earliest _enable_cloning
    _extract_model_params _fetch_all _fetch_mode _fields _filter_or_exclude
    _filter_or_exclude_inplace _for_write _handle_order_with_respect_to _has_filters _hints _insert
    _iterable_class _iterator _known_related_objects _merge_known_related_objects
    _merge_sanity_check _next_is_sticky _not_support_combined_queries _prefetch_done
    _prefetch_related_lookups _prefetch_related_objects _prepare_for_bulk_create _query _raw_delete
    _result_cache _sticky_filter _update _validate_values_are_expressions _values adelete as_manager
    db delete model ordered query resolve_expression totally_ordered
""")

_OTHERS_OF_MANAGER = _names("""
    _constructor_args _get_queryset_methods _queryset_class _set_creation_counter auto_created check
    contribute_to_class creation_counter db_manager deconstruct from_queryset get_queryset name
    use_in_migrations
""")

OF_QUERY_SETS_AND_MANAGERS = (
    QUERIES | _OTHERS_OF_QUERY_SET | _OTHERS_OF_MANAGER | RELATED_MANAGER_NAMES
)

HOOKS_OF_MANAGERS = _names("""
    acreate_superuser acreate_user aget_by_natural_key create_superuser create_user
    get_by_natural_key with_perm
""")
"""What Django calls on a manager that has it."""

OF_MODELS = _names("""
    DoesNotExist Meta MultipleObjectsReturned NotUpdated _assign_returned_values _base_manager
    _check_column_name_clashes _check_composite_pk _check_constraints _check_db_table_comment
    _check_default_pk _check_field_name_clashes _check_fields _check_id_field _check_indexes
    _check_local_fields _check_long_column_names _check_m2m_through_same_relationship
    _check_managers _check_model _check_model_name_db_lookup_clashes _check_ordering
    _check_property_name_related_field_accessor_clashes _check_related_fields
    _check_single_primary_key _check_swappable _check_unique_together _default_manager _do_insert
    _do_update _get_FIELD_display _get_expr_references _get_field_expression_map
    _get_next_or_previous_by_FIELD _get_next_or_previous_in_order _get_pk_val _get_unique_checks
    _is_pk_set _meta _parse_save_params _perform_date_checks _perform_unique_checks _prepare
    _prepare_related_fields_for_save _save_parents _save_table _set_pk_val _state
    _validate_force_insert add_to_class adelete arefresh_from_db asave check clean clean_fields
    date_error_message delete from_db full_clean get_constraints get_deferred_fields id objects pk
    prepare_database_save refresh_from_db save save_base serializable_value unique_error_message
    validate_constraints validate_unique
""")

HOOKS_OF_MODELS = _names("get_absolute_url natural_key resolve_expression")
"""What Django calls on a model that has it."""
