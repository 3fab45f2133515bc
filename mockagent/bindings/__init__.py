"""Thin codecs: each turns a request into one call on the agent, and its outcome into a reply."""
