"""`mockagent clone`: from a real agent's card to a scenario that stands in for it."""
