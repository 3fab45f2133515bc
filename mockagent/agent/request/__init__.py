"""The way of one request through the agent.

    Call -> faults -> checks -> handler -> Reply -> faults -> bytes
       \\--------------- one journal entry ---------------/

A binding decodes bytes into a frozen `Call`. `pipeline` takes it through the fault stage, the checks and its handler,
and returns a `Reply`, which the binding encodes. The `Exchange` is private to this package: it writes the journal
entry, tells the judge, and does all the waiting. An entry is in the journal before its request waits and before its
reply leaves, and closing the reply closes the entry. `delivery` is the same way for a webhook.
"""
