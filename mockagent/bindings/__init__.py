"""The four bindings. Each decodes a request into one `Call`, hands it to the agent, and gives the `Reply` a codec.

A binding has no logic of its own about tasks, faults or versions. One that arrives over HTTP has a function
`serve(agent, call, body)`, which returns None for a request that is not its own. `protocol.wire.BINDINGS` lists them,
with what each can express. `http` is what they share.
"""
