"""Values that differ from run to run: placeholders for them in a matcher, and templates where the agent repeats one."""

from collections import Counter
from typing import Any

from mockagent.protocol.jsontext import Json, dumps
from mockagent.record.secrets import IN_A_REQUEST
from mockagent.record.task_progress import RecordedTurn
from mockagent.scenario import likeness, templates


class Pattern:
    """One recorded message as the matcher `like`."""

    def __init__(self, message: Json, is_literal: bool) -> None:
        self.names: dict[str, str] = {}
        """Of the placeholder for each value."""
        self._shapes: Counter[str] = Counter()
        self._is_literal = is_literal
        contents = [likeness.content_of(part) for part in message["parts"]]
        self.has_secret = IN_A_REQUEST.encode() in dumps(contents)
        parts = [part.get("text", part) for part in self._with_placeholders(contents)]
        is_one_text = len(parts) == 1 and isinstance(parts[0], str)
        self.when: Json = {"like": parts[0] if is_one_text else {"parts": parts}}
        self.key = dumps(_sorted(parts))
        """The same for matchers that take the same messages."""

    def _with_placeholders(self, value: Any) -> Any:
        if isinstance(value, dict):
            replaced = {key: self._with_placeholders(value[key]) for key in sorted(value)}
            return {key: replaced[key] for key in value}
        if isinstance(value, list):
            return [self._with_placeholders(item) for item in value]
        if isinstance(value, str):
            text = likeness.escaped(value)
            if not self._is_literal:
                text = likeness.VARYING.sub(lambda found: self._placeholder(found[0], str(found.lastgroup)), text)
            return text.replace(IN_A_REQUEST, f"<{likeness.SECRET}>")
        if likeness.is_epoch(value) and not self._is_literal:
            return self._placeholder(_as_text(value), "epoch")
        return value

    def _placeholder(self, value: str, shape: str) -> str:
        if value not in self.names:
            self._shapes[shape] += 1
            number = self._shapes[shape]
            self.names[value] = shape if number == 1 else f"{shape}{number}"
        return f"<{self.names[value]}>"


def _as_text(number: float) -> str:
    """Protobuf gives a whole number back with a fraction."""
    return str(number).removesuffix(".0")


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_sorted(item) for item in value]
    return value


class RepeatedValues:
    """Which of the values in an answer came from the client, or are the ids of its task."""

    def __init__(self, turns: list[RecordedTurn], is_literal: bool) -> None:
        self.patterns = {turn: Pattern(turn.message, is_literal) for turn in turns}
        self.remembered: dict[RecordedTurn, Json] = {}
        """What each turn's rule must remember, for a later answer of its context."""
        self._is_literal = is_literal
        self._first_said: dict[tuple[str, str], RecordedTurn] = {}
        for turn, pattern in self.patterns.items():
            for value in pattern.names:
                self._first_said.setdefault((turn.context_id, value), turn)

    def template(self, value: Any, turn: RecordedTurn | None) -> Any:
        """Recorded JSON as a template that gives it back, with the new values in place of those that were repeated."""
        if isinstance(value, dict):
            return {key: self.template(item, turn) for key, item in value.items()}
        if isinstance(value, list):
            return [self.template(item, turn) for item in value]
        if isinstance(value, str):
            return self._text_template(value, turn)
        if likeness.is_epoch(value) and (expression := self._expression(_as_text(value), turn)):
            return f"{{{{ {expression} }}}}"
        return value

    def _text_template(self, text: str, turn: RecordedTurn | None) -> str:
        pieces = []
        position = 0
        for found in likeness.VARYING.finditer(text):
            if expression := self._expression(found[0], turn):
                pieces += [_before_expression(text[position : found.start()]), f"{{{{ {expression} }}}}"]
                position = found.end()
        return "".join(pieces) + templates.escape(text[position:])

    def _expression(self, value: str, turn: RecordedTurn | None) -> str | None:
        if turn is None or self._is_literal:
            return None
        names = self.patterns[turn].names
        if name := names.get(value):
            return f"match.{name}"
        if name := names.get(value.upper()):  # as Swift writes a UUID, which most servers give back in lower case
            return f"match.{name} | lower"
        ids = {turn.message["messageId"]: "input.messageId", turn.context_id: "context.id", turn.task_id: "task.id"}
        if value in ids:
            return ids[value]
        earlier = self._first_said.get((turn.context_id, value))
        if earlier is None or earlier.number >= turn.number:
            return None
        name = self.patterns[earlier].names[value]
        key = f"{name}_of_turn_{earlier.number}"
        self.remembered.setdefault(earlier, {})[key] = f"{{{{ match.{name} }}}}"
        return f"memory.{key}"


def _before_expression(text: str) -> str:
    """A brace at its end would join the expression's own."""
    if text.endswith("{"):
        return templates.constant(text)
    return templates.escape(text)
