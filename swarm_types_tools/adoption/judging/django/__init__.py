"""Django's query sets, managers and models.

These are told by their imports and not by their types, as many projects have no django-stubs.
"""
