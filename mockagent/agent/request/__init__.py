"""The way of one request through the agent.

    Call -> faults -> admission -> handler -> Answer -> faults -> codec -> bytes
       \\------------------------ one journal entry ------------------------/

A binding decodes bytes into a frozen `Call`. `pipeline` takes it in: through the fault stage, admission and its
handler. It returns a `Reply`, which is the one way out: the binding hands it a codec, and gets bytes.

Three objects last as long as the request, and each has one job. The `EntryWriter` keeps its journal entry, the
`FaultStage` finds its effects, and `Sleeper` does all its sleeper. An entry is in the journal before its request waits
and before its reply leaves. `webhook` is the same way for a delivery.
"""
