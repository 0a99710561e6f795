"""Checking what uses group methods: calls, the making of swarms, and `each`."""
