"""`MockAgent` and the pytest plugin.

`MockAgent` is one interface over two backends: `local` runs a server in this process, and `remote` drives an isolated
agent over the control API. The plugin is a thin layer of fixtures on it. This file imports nothing, so that pytest can
load the plugin without importing Flask.
"""
