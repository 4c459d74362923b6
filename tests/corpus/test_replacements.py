"""A replacement normalises pronunciation and adds no morpheme."""

import pytest

from mosaic.corpus import tokenize_tier


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        ("dat [: that's] falling .", "that falling"),
        ("dey [: they're] wet .", "they wet"),
        ("ah [: I'll] hop .", "i hop"),
        ("data [: that's a] frog .", "that a frog"),
        ("dey [: they are] wet .", "dey wet"),
        ("she hafta [: has to] hop .", "she hafta hop"),
        ("she hafta [: had to] hop .", "she hafta hop"),
        ("she wanna [: wants to] hop .", "she wanna hop"),
        ("she dunno [: doesn't know] .", "she dunno"),
        ("she gonna [: is going to] hop .", "she gonna hop"),
        ("she wike [: likes] it .", "she wike it"),
        ("she go [: goes to] bed .", "she go bed"),
        ("d(o) you [: do you] hop ?", "do you hop"),
    ],
)
def test_replacement_adds_no_unspoken_morpheme(tier, expected):
    assert tokenize_tier(tier) == expected


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        ("daz [: that's] falling .", "that's falling"),
        ("dere [: they're] wet .", "they're wet"),
        ("wassat [: what's that] ?", "what's that"),
        ("we hafta [: have to] hop .", "we have to hop"),
        ("she hasta [: has to] hop .", "she has to hop"),
        ("she wansa [: wants to] hop .", "she wants to hop"),
        ("I dunno [: don't know] .", "i don't know"),
        ("whaddya [: what are you] doing ?", "what are you doing"),
        ("she wikes [: likes] it .", "she likes it"),
        ("it wa [: was] wet .", "it was wet"),
    ],
)
def test_replacement_keeps_spoken_morphemes(tier, expected):
    assert tokenize_tier(tier) == expected
