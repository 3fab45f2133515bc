"""Shapes that are always secrets.

Each begins with fixed text, so that it costs nothing where that is absent. No library fits here: detect-secrets finds
only the first line of a private key, and lacks the keys of most providers of models. gitleaks is a Go program.
"""

import re
from collections.abc import Iterator

from mockagent.masking.known import Span

_SHAPES = {
    "-----BEGIN ": r"[A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----"
    r"(?:[\w+/=\s\\:,]|-(?!----))*(?:-----END [A-Z ]{0,50}-----)?",
    "eyJ": r"[\w-]{8,}\.(?:eyJ[\w-]{4,}\.[\w-]*|[\w-]*\.[\w-]{8,}(?:\.[\w-]+){2})",  # a JWT, signed or encrypted
    "AKIA": r"[0-9A-Z]{16}\b",  # AWS
    "ASIA": r"(?=[A-Z]*\d)[0-9A-Z]{16}\b",
    "AIza": r"[\w-]{35}",  # Google
    "ya29.": r"[\w.-]{20,}",
    "GOCSPX-": r"[\w-]{20,}",
    "gh": r"[pousr]_[A-Za-z0-9]{30,}",  # GitHub
    "github_pat_": r"\w{30,}",
    "glpat-": r"[\w.-]{20,}",  # GitLab
    "sk-": r"(?=[\w-]*[A-Za-z0-9]{16})[\w-]{20,}",  # OpenAI, Anthropic and others
    "sk_": r"(?:live|test)_[A-Za-z0-9]{16,}",  # Stripe
    "rk_": r"(?:live|test)_[A-Za-z0-9]{16,}",
    "whsec_": r"[A-Za-z0-9+/=]{24,}",
    "xox": r"[abeoprs]-[A-Za-z0-9-]{16,}",  # Slack
    "xapp-": r"\d-[A-Za-z0-9-]{16,}",
    "hooks.slack.com/services/": r"\w+/\w+/\w{16,}",
    "hf_": r"[A-Za-z0-9]{30,}",  # Hugging Face
    "gsk_": r"[A-Za-z0-9]{40,}",  # Groq
    "xai-": r"[A-Za-z0-9]{40,}",
    "npm_": r"[A-Za-z0-9]{36}",
    "pypi-AgE": r"[\w-]{50,}",
    "SG.": r"[\w-]{22}\.[\w-]{43}",  # SendGrid
    "dop_v1_": r"[0-9a-f]{64}",  # DigitalOcean
    "shpat_": r"[0-9a-f]{32}",  # Shopify
    "hvs.": r"[\w-]{24,}",  # Vault
}
_SHORTEST = 20


def spans_in(text: str) -> Iterator[Span]:
    if len(text) < _SHORTEST:
        return
    for start, rest in _SHAPES.items():
        if start in text:
            for found in re.finditer(rf"{re.escape(start)}(?<![A-Za-z0-9]{re.escape(start)}){rest}", text):
                yield found.span()
