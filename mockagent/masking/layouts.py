"""Finding a telling name's value in running text. It goes to the end of its field, its cell or its line."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress

from mockagent.masking import names
from mockagent.masking.known import Span
from mockagent.masking.names import Secrecy

_LINE = r"[^\r\n]{1,10000}"
_CLOSING = r"""(?:[ ]for[ ]\S{1,60}?|[ ]\([^()\n]{1,30}\)|[ ]confirmation)?[*_`"'\\\]]{0,3}"""
"""What may end a name, as in `**Password for ann**`."""
_LAYOUTS = (
    # "password": "X", also where that JSON is itself in a string
    r"""(?P<quote>["'])[ ]?(?::|=>)\s{0,9}(?P=quote)(?P<value>(?:\\.|(?!(?P=quote))[^\\\n]){0,10000})(?P=quote)""",
    r"""\\":[ ]?\\"(?P<value>(?:\\\\\\?.|[^\\\n]|\\[^"\\]){0,10000})\\\"""",
    # <password>X</password>, <td>Password</td><td>X</td> and <add key="password" value="X"/>
    r"(?:[ ][^<>\n]{0,200})?(?<!/)>(?P<value>(?s:.){0,10000}?)</[\w:.-]{0,60}NAME>",
    r":?</t[dh]>\s{0,40}<td[^<>]{0,200}>(?P<value>.{0,10000}?)</td>",
    r"""["']\s{1,40}value=(?P<quote>["'])(?P<value>.{0,10000}?)(?P=quote)""",
    # | password | X |
    rf"{_CLOSING}:?\**[ \t]*\|[ \t]*(?P<value>[^\r\n]{{1,10000}}?)(?=[ \t]+\|(?:\s|$)|[\r\n]|$)",
    # Your API key:, with X on the next line
    rf"{_CLOSING}(?:[ ]is)?(?P<colon>:)[*_]{{0,2}}(?:[ ][|>]-?)?[ \t]*(?:\r?\n[ \t]*(?:```\w*)?){{1,3}}"
    rf"(?![\w-]+:(?:\s|$))(?P<value>{_LINE})",
    # Password: X, password = X and password => X
    rf"{_CLOSING}(?:[ ]is)?[ \t.]{{0,60}}(?:(?P<colon>:)(?!,[ ])|\n?(?!==[ ])=(?:>[ ])?)"
    rf"(?:[*_]{{2}}(?=[ ]))?[ \t]*(?P<value>{_LINE})",
    # Your password is X, where X is no plain word
    rf"""{_CLOSING}[ ]is[ ](?=["'`*]|\S*(?:[A-Za-z]\S*\d|\d\S*[A-Za-z]|\d{{4}}|\w[!#$%&*+@^]\w))(?P<value>{_LINE})""",
)
"""What may follow a name. The first that fits gives the value."""
_ALIGNED = rf"{_CLOSING}(?:[ ]{{2,}}|[ ]*\t|,(?![ ]))[ \t]*(?P<value>{_LINE})"
"""This one counts only where the name starts its line."""
_WRAPPED = r"""(\*\*|`|"|')(.+)\1[,;.]?"""
_SENTENCE = (
    r"(?=.*\b(?:the|an?|and|or|to|of|for|in|be|not|your?|it)\b)"
    r"[A-Za-z']+ (?!is )(?:[A-Za-z'-]+,? )+[A-Za-z]+[.!?:](?: |$)"
)
"""After a colon this goes on with what was being said, as in `Reset your password: click the link below.`"""
_CELL_BORDERS = (r"(?:^|[ \t]+)\|(?:[ \t]+|$)", r"\|", r"\t", r"[ ]{2,}", ",", ";")
_HEADING = r"[*`\"]{0,2}[A-Za-z][\w.-]*(?: \w+){0,2}[*`\"]{0,2}"
_RULER = r"[-=+|: \t]*-[-=+|: \t]*"

_AFTER_BEARER = r"\b(?i:bearer) ((?=[\w~+/]*(?:\d|[.=-]\w|=|[a-z][A-Z]))[\w.~+/-]{6,}=*)"
_AFTER_BASIC = r"\bBasic ([A-Za-z0-9+/]{4,}=*)"
_PASSWORD_IN_A_URL = r"""://(?:[^/?#\s":@]{0,200}:([^/?#\s"]{1,2000})|([^/?#\s":@]{16,2000}))@"""
_PASSWORD_FOR_CURL = r"""\bcurl [^\n]{0,500}?(?:-u|--user)[ =]["']?[^\s:]{0,200}:([^\s"']+)"""
_PARAMETER = r"""[?&#;]([\w.%-]{1,60})=([^&#\s"'<>]*[^&#\s"'<>).,;])"""


def spans_in(text: str, key_names: frozenset[str]) -> Iterator[Span]:
    """`key_names` are those of a card's API keys, in lower case."""
    lowered = text.lower()
    yield from _credentials_in(text, lowered)
    if "=" in text:
        for found in re.finditer(_PARAMETER, text):
            if found[1].lower() in key_names or names.is_secret(found[2], names.secrecy_of_parameter(found[1])):
                yield found.span(2)
    if stems := [stem for stem in (*sorted(key_names), *names.STEMS) if stem in lowered]:
        yield from _named_values_in(text, stems, key_names)


def _credentials_in(text: str, lowered: str) -> Iterator[Span]:
    """Those that stand as they do in a request."""
    for sign, pattern in (("bearer ", _AFTER_BEARER), ("@", _PASSWORD_IN_A_URL), ("curl ", _PASSWORD_FOR_CURL)):
        if sign in lowered:
            yield from (found.span(found.lastindex or 0) for found in re.finditer(pattern, text))
    if "Basic " in text:
        yield from (found.span(1) for found in re.finditer(_AFTER_BASIC, text) if basic_password(found[1]))


def basic_password(encoded: str) -> str:
    """Of a Basic credential, or its user if it has no password. Empty for any other text."""
    with suppress(ValueError):
        user, colon, password = base64.b64decode(encoded + "==").decode().partition(":")
        if colon and (user + password).isprintable():
            return password or user
    return ""


def _named_values_in(text: str, stems: list[str], key_names: frozenset[str]) -> Iterator[Span]:
    done_until = 0
    table_rows = range(0)
    for stem in re.finditer(rf"(?i)(?:{'|'.join(map(re.escape, stems))})(?:[\w-]{{0,60}}[^\W_])?", text):
        if stem.start() < done_until:
            continue
        before = text[max(stem.start() - 60, 0) : stem.start()]
        lead = re.split(r"[^\w .-]", before)[-1]
        name = " ".join((lead + stem[0]).split(" ")[-2:])  # with the word before it, as in `API key`
        word = name.rpartition(" ")[2]
        secrecy = _secrecy_of(name, word, key_names)
        opening = before[: len(before) - len(word) + len(stem[0])]
        is_a_parameter = opening.endswith(("?", "&")) and text.startswith("=", stem.end())  # which ends at the next
        if not secrecy or is_a_parameter:
            continue
        starts_its_line = bool(re.search(r"(?:^|\n)[ \t*`-]*(?:\w+ )?$", opening)) and len(before) != len(lead) + 60
        column = [] if stem.start() in table_rows else _column_under(text, stem.start())
        if column:
            table_rows = range(text.find("\n", stem.start()), column[-1][1])
        for start, end in column or _value_after(text, stem, starts_its_line):
            offset = names.secret_start(name, text[start:end], secrecy)
            if offset is not None:
                yield start + offset, end
                if not column and "\n" not in text[stem.end() : start]:
                    done_until = end


def _secrecy_of(name: str, last_word: str, key_names: frozenset[str]) -> Secrecy:
    if last_word.lower() in key_names:
        return max(names.secrecy_of_field(name), Secrecy.LIKELY)
    if last_word.lower().startswith(("key", "token", "secret")):
        return names.secrecy_of_field(name)
    return names.secrecy_of_field(last_word)


def _value_after(text: str, stem: re.Match[str], starts_its_line: bool) -> list[Span]:
    for layout in (*_LAYOUTS, _ALIGNED) if starts_its_line else _LAYOUTS:
        if "NAME" in layout and f"{stem[0]}>" not in text[stem.end() + 1 : stem.end() + 10_000]:
            continue
        found = re.compile(layout.replace("NAME", re.escape(stem[0]))).match(text, stem.end())
        if found is None:
            continue
        if found.groupdict().get("colon") and re.match(_SENTENCE, found["value"][:300]):
            return []
        return [_unwrapped(text, *found.span("value"))]
    return []


def _unwrapped(text: str, start: int, end: int) -> Span:
    """Without the spaces and the quotes around it."""
    value = text[start:end]
    end = start + len(value.rstrip())
    start = min(start + len(value) - len(value.lstrip()), end)
    wrapped = re.compile(_WRAPPED).fullmatch(text, start, end)
    return wrapped.span(2) if wrapped else (start, end)


def _column_under(text: str, position: int) -> list[Span]:
    """The cells below a table's heading, if the name at this position is one."""
    line_start = text.rfind("\n", max(position - 500, 0), position) + 1
    line_end = text.find("\n", position, position + 500)
    if line_end < 0 or position - line_start > 500:
        return []
    for border in _CELL_BORDERS:
        headings = _cells(text, line_start, line_end, border)
        if len(headings) > 1 and all(re.fullmatch(_HEADING, text[start:end]) for start, end in headings):
            column = sum(end <= position for _, end in headings)
            if not names.secrecy_of_field(text[slice(*headings[column])]):
                return []
            has_a_ruler = re.compile(rf"\n{_RULER}\r?\n").match(text, line_end)
            if column or has_a_ruler or (len(headings) > 2 and border in ",;"):
                return list(_cells_below(text, line_end, border, column, len(headings)))
    return []


def _cells_below(text: str, position: int, border: str, column: int, columns: int) -> Iterator[Span]:
    """A row with too many cells has a border in its secret, so the cells that are over count as part of it."""
    for row in re.compile(r"\n([^\n]*)").finditer(text, position):
        if re.fullmatch(_RULER, row[1].strip()):
            continue
        cells = _cells(text, *row.span(1), border)
        if len(cells) < columns:
            return
        yield _unwrapped(text, cells[column][0], cells[column + len(cells) - columns][1])


def _cells(text: str, start: int, end: int, border: str) -> list[Span]:
    line = text[start:end].rstrip()
    edges = [0, *(edge for found in re.finditer(border, line) for edge in found.span()), len(line)]
    cells = [(start + left, start + right) for left, right in zip(edges[::2], edges[1::2], strict=True)]
    if border not in ",;":  # there, an empty cell at either end is a cell
        cells = [cell for number, cell in enumerate(cells) if cell[0] < cell[1] or 0 < number < len(cells) - 1]
    return cells
