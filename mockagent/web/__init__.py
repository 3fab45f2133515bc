"""An agent as a web site: everything between a WSGI request and the bindings.

`environ` makes a `Call` of the request. `dispatch` decides what answers it, which depends on the scenario and so cannot
be left to Flask's URL rules: a binding, or a page such as the card (`discovery`) or a token (`oauth`). Pages pass the
agent's fault stage and journal like any call. `cors` and `upgrade` serve the control API too.
"""
