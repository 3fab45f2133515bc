"""`mockagent check`: run a client command against scenarios, and grade it."""
