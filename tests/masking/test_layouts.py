"""A password after a telling name is masked, whatever characters it has. The passwords are random."""

import json
import random
import string
from xml.sax.saxutils import escape, quoteattr

import pytest
import yaml

from mockagent.masking import Masker

NAMES = ["password", "Password", "DB_PASSWORD", "passphrase", "apiKey", "client_secret", "SECRET_KEY_BASE", "token"]
LAYOUTS = {
    "a field": lambda name, value: {"login": {name: value}},
    "JSON in text": lambda name, value: "Use " + json.dumps({name: value, "user": "ann"}),
    "JSON in JSON": lambda name, value: json.dumps({"body": json.dumps({name: value, "user": "ann"})}),
    "Python": lambda name, value: repr({name: value, "user": "ann"}),
    "an env file": lambda name, value: f"USER=ann\n{name}={value}\nPORT=5432",
    "a shell": lambda name, value: f'export {name}="{value}"\r\n',
    "YAML": lambda name, value: yaml.safe_dump({"db": {name: value, "user": "ann"}}),
    "a YAML block": lambda name, value: f"{name}: |\n  {value}\nuser: ann",
    "XML": lambda name, value: f"<login><{name}>{escape(value)}</{name}><user>ann</user></login>",
    "XML that is not escaped": lambda name, value: f'<a:{name} type="plain">\n  {value}\n</a:{name}>',
    "an attribute": lambda name, value: f'<add key="{name}" value={quoteattr(value)}/>',
    "HTML": lambda name, value: f"<tr><td>{name}</td><td>{escape(value)}</td></tr>",
    "a row": lambda name, value: f"| Field | Value |\n|---|---|\n| {name} | {value} |\n| user | ann |",
    "a column": lambda name, value: f"| user | {name} | role |\n|---|---|---|\n| ann | {value} | b |",
    "a first column": lambda name, value: f"| {name} | user |\n|---|---|\n| {value} | ann |",
    "CSV": lambda name, value: f"user,{name},role\nann,{value},admin\n",
    "tabs": lambda name, value: f"user\t{name}\nann\t{value}\n",
    "Markdown": lambda name, value: f"- **{name}:** `{value}`\n- **User:** ann",
    "a line": lambda name, value: f"Here is your {name}: {value}\nBye",
    "the next line": lambda name, value: f"Your {name}:\n\n```\n{value}\n```",
    "aligned signs": lambda name, value: f"user        = ann\n{name}    = {value}",
    "aligned text": lambda name, value: f"user        ann\n{name}    {value}\nport        5432",
    "aligned columns": lambda name, value: f"USER   {name}   ROLE\nann    {value}   admin",
}
PRINTABLE = string.ascii_letters + string.digits + string.punctuation + " "


@pytest.mark.parametrize("layout", LAYOUTS)
def test_none_of_1000_passwords_survives(layout):
    chance = random.Random(layout)
    survivors = []
    for _ in range(1000):
        password = "".join(chance.choices(PRINTABLE, k=chance.randint(8, 24))).strip()
        name = chance.choice(NAMES)
        masked = str(Masker().mask(LAYOUTS[layout](name, password)))
        frame = str(LAYOUTS[layout](name, "***"))
        runs = {password[start : start + 4] for start in range(len(password) - 3)}
        if any(run in masked and run not in frame for run in runs):
            survivors.append((password, masked))
    assert survivors == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_lines_and_fields_around_a_password_stay(layout):
    written = LAYOUTS[layout]("password", "hunter22")
    assert str(Masker().mask(written)) == str(written).replace("hunter22", "***")
