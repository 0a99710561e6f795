"""What the runtime and the plugin know of Django. `swarm_types.django` has the classes."""

INHERITED_MARKS = frozenset({"alters_data", "queryset_only"})
"""What an override takes from the method that it overrides. Django does so for plain methods."""

RELATED_MANAGER_NAMES = frozenset(
    """
    aadd aclear add aremove aset clear constrained_target content_type content_type_field_name
    core_filters do_not_call_in_templates field get_content_type get_prefetch_cache
    get_prefetch_queryset get_prefetch_querysets instance object_id_field_name pk_field_names pk_val
    prefetch_cache_name query_field_name related_model related_val remove set set_base source_field
    source_field_name symmetrical target_field target_field_name through
    """.split()  # noqa: SIM905
)
"""What related managers have beside the attributes of `Manager`. The mypy plugin reads this too.

Django makes their classes inside functions, one for each relation, so there is no class to ask.
"""

QUERY_SET_ATTRIBUTES = "queryset_class", "_queryset_class"
"""Where a manager names the class of its query sets: for django-polymorphic, and for Django."""
