"""Facts of the A2A specification, v1.0.1, whose section numbers the comments cite. Nothing here does I/O.

`model` and `requests` are the typed form of a2a.proto, which is all that the agent speaks. `protojson` reads any legal
spelling into them, and `dialects` translates other versions. Cards stay plain JSON, because vendors add fields and
scenarios serve flaws on purpose. Each fact has one table: `errors`, `states`, `operations`, and the bindings in `wire`.
"""
