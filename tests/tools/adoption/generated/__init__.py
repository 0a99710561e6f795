"""Seeded programs that observe themselves, to be run before and after `swarm-types migrate`."""
