"""Who gets in (section 7).

`schemes` turns a request's credentials into an identity, or into a 401 or 403 that says what to send. Tasks belong
to that identity. `tokens` holds what the mock's own authorization server has issued.
"""
