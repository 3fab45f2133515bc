"""The control API: what a test, and not the client under test, talks to."""
