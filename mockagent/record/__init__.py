"""From real traffic to an ordinary scenario.

    proxy, HAR file or cassette -> [Recorded] -> calls -> conversations -> rules and faults -> YAML

There is one path. Each source gives the same list of HTTP exchanges. `calls` reads the A2A in them, in its 1.0 form,
and sorts it by agent. `conversations` follows each task over sends, streams and polls, `rules` turns that into rules
and the agent's quirks into faults, and `scenario` puts them beside the cloned card. Nothing replays bytes.

Recorded text is data: it is never evaluated, and no credential is written. What cannot be expressed becomes a remark.
"""
