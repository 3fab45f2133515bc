"""Hypothesis strategies that stay close enough to real documents to get past the first check."""

from hypothesis import strategies as st


def json_like(words):
    """JSON whose keys and strings are mostly these words."""
    text = st.sampled_from(words) | st.text(max_size=8)
    scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=4), max_leaves=12
    )
