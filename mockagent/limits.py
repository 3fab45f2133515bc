"""Every bound that keeps a long-lived server small, with its default."""

import re
from collections.abc import Mapping

import msgspec

KIB = 1024
MIB = 1024 * KIB
_UNITS = {"": 1, "kib": KIB, "mib": MIB, "gib": 1024 * MIB}
# Past this, decoding a document would exhaust Python's own stack.
_DEEPEST = 200


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    body_bytes: int = 16 * MIB
    head_bytes: int = 64 * KIB
    json_depth: int = 100
    scenario_bytes: int = MIB
    tasks: int = 10_000
    task_bytes: int = 256 * MIB
    memory_bytes: int = 16 * MIB
    push_configs: int = 100
    tokens: int = 100_000
    journal_entries: int = 10_000
    journal_bytes: int = 64 * MIB
    findings: int = 1000
    agents: int = 1000
    agent_idle_seconds: float = 3600
    connections: int = 4096
    socket_seconds: float = 60
    webhook_seconds: float = 10


def _amount(value: object) -> float:
    """Zero for what is no amount."""
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]ib)?", str(value).strip().lower())
    if not found:
        return 0
    digits, unit = found.groups(default="")
    return float(digits) * _UNITS[unit]


def read_limits(changes: Mapping[str, object]) -> Limits:
    """The defaults with `changes` applied, such as `{"body-bytes": "1MiB", "tasks": 50}`."""
    values: dict[str, float] = {}
    for name, value in changes.items():
        field = name.strip().replace("-", "_")
        if field not in Limits.__struct_fields__:
            known = ", ".join(known.replace("_", "-") for known in Limits.__struct_fields__)
            raise ValueError(f'unknown limit "{name}". The limits are: {known}')
        number = _amount(value)
        if not field.endswith("_seconds"):
            number = int(number)
        values[field] = number
        if number <= 0:
            raise ValueError(f'limit {name} is "{value}". Give a positive number, such as 500 or 4MiB')
    if values.get("json_depth", 0) > _DEEPEST:
        raise ValueError(f"limit json-depth can be at most {_DEEPEST}")
    return msgspec.convert(values, Limits)
