"""Scenarios: from a file, a dict or a request body to one checked value."""
