"""Suites that need more than Python. Each has its own make target."""
