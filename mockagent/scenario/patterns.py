"""Searching with a regular expression from the network, within a budget of time."""

from mockagent.scenario.budget import Budget

Groups = dict[str, str | None]
"""Those of a match, by name and by number."""


class Match(dict[str, str | None]):
    """The same in a template, where a number may be written without quotes."""


def search(pattern: str, text: str, budget: Budget) -> Groups | None:
    """Raises ValueError for a bad pattern, and TemplateError when the budget is spent."""
    from mockagent.scenario import pattern_helpers  # few scenarios need it, so a start does not wait for it

    reply, seconds = pattern_helpers.ask(pattern, text, max(budget.left, 0.001))
    budget.check("regular expressions", elsewhere=seconds)
    if isinstance(reply, str):
        raise ValueError(f"not a regular expression: {reply}")
    return reply
