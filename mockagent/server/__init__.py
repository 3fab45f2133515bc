"""The Flask app, and the small socket server that runs it."""
