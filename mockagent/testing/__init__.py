"""`MockAgent` and the pytest plugin. This file imports nothing, so that the plugin loads without Flask."""
