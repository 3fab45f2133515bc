"""The Flask app, and the small socket server that runs it.

`options` assembles a fleet of agents with its dependencies, and `app` maps URLs to them. `listener` accepts connections
and shares threads between them, `connection` speaks HTTP/1.1 and WSGI on one, and `client_socket` moves its bytes.
Closing a `Server` returns only when all its threads have ended.
"""
