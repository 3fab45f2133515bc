"""The four codecs. Each decodes a request into one `Call`, hands it to the agent, and encodes the `Reply`.

A binding has no logic of its own about tasks, faults or versions. One that arrives over HTTP has a function
`serve(agent, call, body)`, which returns None for a request that is not its own. `protocol.wire.BINDINGS` lists them,
with what each can express. `http` and `sse` are what they share.
"""
