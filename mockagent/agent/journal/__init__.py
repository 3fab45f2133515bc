"""What an agent was asked, and what it answered.

A `JournalEntry` is added before its reply leaves, and changes until it is closed. The `Journal` numbers entries, drops
the oldest at its limits, and tells its observers. Entries hold credentials as they were sent, so that tests can assert
on them. Whatever is shown to people goes through `report`, and so through `masking`.
"""
