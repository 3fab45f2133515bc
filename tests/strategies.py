"""Hypothesis strategies that stay close enough to real documents to get past the first check."""

from hypothesis import strategies as st


def json_like(words):
    """JSON whose keys and strings are mostly these words."""
    text = st.sampled_from(words) | st.text(max_size=8)
    scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=4), max_leaves=12
    )


def words_in(value):
    if isinstance(value, dict):
        return [word for key, item in value.items() for word in (key, *words_in(item))]
    return (
        [word for item in value for word in words_in(item)]
        if isinstance(value, list)
        else [value] * isinstance(value, str)
    )


def mutations_of(samples, more_words=()):
    """One of the samples, with a few values replaced or added at any depth."""
    words = sorted({*words_in(samples), *more_words})
    values = json_like(words)

    def mutate(draw, value):
        if isinstance(value, dict | list) and value and draw(st.integers(0, 9)):
            changed = value.copy()
            key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
            if isinstance(value, dict) and not draw(st.integers(0, 4)):
                changed[draw(st.sampled_from(words))] = draw(values)
            else:
                changed[key] = mutate(draw, value[key])
            return changed
        return draw(values)

    @st.composite
    def mutated(draw):
        value = draw(st.sampled_from(samples))
        for _ in range(draw(st.integers(0, 2))):
            value = mutate(draw, value)
        return value

    return mutated()


@st.composite
def damaged(draw, samples, pieces):
    """One of the byte strings, with a few spans replaced."""
    data = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        data = (
            data[:start]
            + draw(st.sampled_from(pieces) | st.binary(max_size=3))
            + data[start + draw(st.integers(0, 6)) :]
        )
    return data
