"""The moves out of Django's query sets and managers, and what becomes of those classes."""
