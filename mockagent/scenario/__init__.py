"""Scenarios: from a file, a dict or a request body to one validated value.

    bytes -> source (a tree, with lines) -> reader (canonical JSON) -> loader (extends) -> Scenario -> consistency

The structs in `schema` drive all of it: the reader walks them, and the JSON Schema is made from them. Whatever is wrong
is refused at load, with its file, its line and a fix. `matcher`, `templates` and `effects` give the keys their meaning
at run time. A file that loaded in one release must keep its meaning in every later one.
"""
