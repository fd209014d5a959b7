import pytest

from turnlog_domain.players.names import tidied

REAL = {
    "Malayalam that ends in a joiner": "\u0d2e\u0d4b\u0d39\u0d28\u0d4d\u200d",
    "Persian with a non-joiner": "\u0645\u062d\u0645\u062f\u200c\u0631\u0636\u0627",
    "Sinhala": "\u0dc1\u0dca\u200d\u0dbb\u0dd3",
    "Thai": "\u0e2a\u0e21\u0e04\u0e33",
    "Mongolian": "\u1828\u1820\u1837\u180e\u1820",
    "a variant ideograph": "\ufa19\u7530",
    "an ideograph with a selector": "\u845b\U000e0100\u57ce",
    "a heart": "\u2764\ufe0f",
    "a keycap": "1\ufe0f\u20e3",
    "Wales": "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "forty astronauts": "\U0001f469\U0001f3fd\u200d\U0001f680" * 40,
}


@pytest.mark.parametrize("name", REAL.values(), ids=REAL)
def test_a_real_name_is_kept_as_typed(name):
    assert tidied(name) == name


@pytest.mark.parametrize(
    "name",
    [
        *"\u3164\ufe0f\u200b\u200d\u2800\u115f\uffa0\u034f\u0301\U000e0041",
        "\u3164 \u200d",
        "a" * 41,
    ],
    ids=ascii,
)
def test_a_name_that_shows_as_nothing_or_is_too_long_is_refused(name):
    with pytest.raises(ValueError, match="1 to 40 visible"):
        tidied(name)


def test_what_cannot_be_seen_is_dropped_and_a_tower_of_accents_is_refused():
    assert tidied("\u200d A\u0308n\u3164n\u202e \n\u2800 B\x00") == "Änn B"
    with pytest.raises(ValueError, match="too many marks"):
        tidied("x" + "\u0301" * 30)
