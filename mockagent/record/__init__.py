"""From real traffic to an ordinary scenario.

    proxy, HAR file or cassette -> [Recorded] -> calls -> conversations -> rules and faults -> YAML -> replay

There is one path. Each source gives the same list of HTTP exchanges. `calls` reads the A2A in them, in its 1.0 form,
and sorts it by agent. `secrets` masks it. `conversations` follows each task over sends, streams and polls, and
`varying` finds the values that differ from run to run. `rules` and `quirks` turn that into rules and faults, and
`scenario` puts them beside the cloned card. Nothing replays bytes.

`replay` then sends each recorded call to that scenario, and `comparison` lists how each reply differs from the real
one. They work on the JSON as it was on the wire, so they also see what the steps before them could not read.

Recorded text is data: it is never evaluated, and no credential is written.
"""
