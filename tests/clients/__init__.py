"""Thin wrappers of real clients, for `make check-official`. None adds a fallback of its own."""
