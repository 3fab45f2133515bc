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
    "ABIA": r"(?=[A-Z]*\d)[0-9A-Z]{16}\b",
    "ACCA": r"(?=[A-Z]*\d)[0-9A-Z]{16}\b",
    "ABSK": r"[A-Za-z0-9+/]{40,}=*",  # AWS Bedrock
    "bedrock-api-key-": r"[A-Za-z0-9+/]{20,}=*",
    "AIza": r"[\w-]{35}",  # Google
    "ya29.": r"[\w.-]{20,}",
    "GOCSPX-": r"[\w-]{20,}",
    "gh": r"[pousr]_[A-Za-z0-9]{30,}",  # GitHub
    "github_pat_": r"\w{30,}",
    "gl": r"(?:pat|ptt|rt|dt|ft|ffct|cbt|imt|oas|soat|agent)-[\w.-]{20,}",  # GitLab
    "glc_": r"[A-Za-z0-9+/]{32,}=*",  # Grafana
    "glsa_": r"[A-Za-z0-9]{32}_[0-9a-fA-F]{8}",
    "sk-": r"(?=[\w-]*[A-Za-z0-9]{16})[\w-]{20,}",  # OpenAI, Anthropic and others
    "sk_": r"(?:live|test|prod)_[A-Za-z0-9]{16,}",  # Stripe
    "rk_": r"(?:live|test|prod)_[A-Za-z0-9]{16,}",
    "whsec_": r"[A-Za-z0-9+/=]{24,}",
    "xox": r"[abeoprs]-[A-Za-z0-9-]{16,}",  # Slack
    "xapp-": r"\d-[A-Za-z0-9-]{16,}",
    "hooks.slack.com/": r"(?:services|workflows|triggers)/[\w/]{30,}",
    "hf_": r"[A-Za-z0-9]{30,}",  # Hugging Face
    "api_org_": r"[A-Za-z]{34}",
    "gsk_": r"[A-Za-z0-9]{40,}",  # Groq
    "xai-": r"[A-Za-z0-9]{40,}",
    "npm_": r"[A-Za-z0-9]{36}",
    "pypi-AgE": r"[\w-]{50,}",
    "SG.": r"[\w-]{22}\.[\w-]{43}",  # SendGrid
    "do": r"[opr]_v1_[0-9a-f]{64}",  # DigitalOcean
    "shpat_": r"[0-9a-f]{32}",  # Shopify
    "shpca_": r"[0-9a-f]{32}",
    "shppa_": r"[0-9a-f]{32}",
    "shpss_": r"[0-9a-f]{32}",
    "hv": r"[bs]\.[\w-]{24,}",  # Vault
    "AGE-SECRET-KEY-1": r"[0-9A-Z]{58}",
    "ops_eyJ": r"[\w+/-]{100,}=*",  # 1Password
    "ATATT3": r"[\w=-]{100,}",  # Atlassian
    "AKCp": r"[A-Za-z0-9]{69}",  # Artifactory
    "LTAI": r"[A-Za-z0-9]{20}\b",  # Alibaba
    "dapi": r"[0-9a-f]{32}(?:-\d)?",  # Databricks
    "dp.pt.": r"[A-Za-z0-9]{43}",  # Doppler
    "fo1_": r"[\w-]{43}",  # Fly.io
    "HRKU-": r"[\w-]{50,}",  # Heroku
    "lin_api_": r"[A-Za-z0-9]{40}",  # Linear
    "ntn_": r"[A-Za-z0-9]{46}",  # Notion
    "NRAK-": r"[A-Za-z0-9]{27}",  # New Relic
    "pplx-": r"[A-Za-z0-9]{48}",  # Perplexity
    "PMAK-": r"[0-9a-f]{24}-[0-9a-f]{34}",  # Postman
    "pscale_": r"(?:tkn|pw|oauth)_[\w=.-]{32,}",  # PlanetScale
    "pul-": r"[0-9a-f]{40}",  # Pulumi
    "rubygems_": r"[0-9a-f]{48}",
    "sha256~": r"[\w-]{43}",  # OpenShift
    "sntry": r"[su]_[\w+/=]{64,}",  # Sentry
    "sq0": r"(?:atp|csp)-[\w-]{22,}",  # Square
    "xkeysib-": r"[0-9a-f]{64}-\w{16}",  # Brevo
}
_SHORTEST = 20


def spans_in(text: str) -> Iterator[Span]:
    if len(text) < _SHORTEST:
        return
    for start, rest in _SHAPES.items():
        if start in text:
            for found in re.finditer(rf"{re.escape(start)}(?<![A-Za-z0-9]{re.escape(start)}){rest}", text):
                yield found.span()
