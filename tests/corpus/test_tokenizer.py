import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mosaic.corpus import format_age, tokenize_text, tokenize_tier

deterministic = settings(derandomize=True, database=None, deadline=None, max_examples=200)
sentences = st.lists(st.sampled_from(["he", "it's", "goes", "wee_wee", "café"]), min_size=1)
MARKUP = [*"<>[]()&+@:'-_ 0.\x15\u0301İ", "[/]", "[*]", "[: ", "go", "xxx", "willn't", " "]
arbitrary_text = st.text() | st.lists(st.sampled_from(MARKUP), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        ("It go [* &=0es] there .", "it go there"),
        ("he &=0is going .", "he going"),
        ("he 0is going .", "he going"),
        ("he goed [: went] [*] .", "he goed"),
        ("he goed [: went][* +ed] .", "he goed"),
        ("<he goed [: went]> [*] .", "he goed"),
        ("he seed [:: saw] it .", "he seed it"),
        ("dat [: that] goes .", "that goes"),
        ("he's gonna [: going to] go .", "he's going to go"),
        ("it willn't go .", "it won't go"),
        ("it won't [: willn't] go .", "it won't go"),
        ("(th)at's goin(g) .", "that's going"),
        ("it go(es) in Mummy('s) bag .", "it go in mummy bag"),
        ("it go(es) in Mummy(’s) bag .", "it go in mummy bag"),
        ("we('re) I('m) he('ll) jump(ed) go(ing) cat(s) .", "we i he jump go cat"),
        (
            "i(s) hi(s) thi(s) ha(s) wa(s) doe(s) someth(ing) .",
            "is his this has was does something",
        ),
        ("<he go> [//] he goes [/] goes up [x 3] .", "he goes up"),
        ("<<he> [/] he go> [///] she goes .", "she goes"),
        ("gonna [: going to] [/] he goes .", "he goes"),
        ("&-um it &+f fits (.) &=laughs .", "it fits"),
        ("wee+wee wee_wee do:ggy@c", "wee_wee wee_wee doggy"),
        ("you like it „ don't you ?", "you like it don't you"),
        ('+" he wants +...', "he wants"),
        ("+< <he wants> [<] (1:20.) it +/. [+ IMI] \x15100_2000\x15", "he wants it"),
        ("he xxx there .", ""),
        ("he yyy there .", ""),
        ("www .", ""),
        ("<he xxx> [//] he goes .", "he goes"),
        ("0 [=! cries] .", ""),
        ("⌈2 he ⌉2 hop .", "he hop"),
        ("↫h-h↫he ho\x02\x01p\x02\x02s h∙igh ∆now∆ .", "he hops high now"),
        ("he hop-0s . 2443_3000", "he hop"),
        ("he xx there .", ""),
        ("he yy there .", ""),
        ("um@fp he <you know> [e] hop ho@x .", "he hop"),
        ("he hop . [+ exc]", ""),
        ("[- spa] él salta .", ""),
        ("[- eng] he hops .", "he hops"),
        ("he (is) hopping .", "he hopping"),
        ("he like(d) it an(d) alway(s) br(ing) it .", "he like it and always bring it"),
        ("he do(es) it .", "he do it"),
        ("he go [: goes] an(d) goed [: went] .", "he go and goed"),
        ("he don't [: doesn't] .", "he don't"),
        ("he des [: does] .", "he does"),
    ],
)
def test_main_tier(tier, expected):
    assert tokenize_tier(tier) == expected


def test_english_endings_apply_to_english_only():
    assert tokenize_tier("e(s) lo(s) go(es) .", "spa") == "es los goes"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("That’s MUMMY'S, isn't it?", "that's mummy's isn't it"),
        ("  'Upside-down'--wee+wee…", "upside-down wee_wee"),
        ("¿Que\u0301 pasa?", "qué pasa"),
        ("वह जाता है।", "वह जाता है"),
        ("he xxx there", ""),
    ],
)
def test_plain_text(text, expected):
    assert tokenize_text(text) == expected


@deterministic
@given(arbitrary_text)
def test_output_is_normalized_and_idempotent(text):
    for words in (tokenize_tier(text), tokenize_text(text)):
        assert words == " ".join(words.lower().split())
        assert tokenize_text(words) == words


@deterministic
@given(sentences, sentences, st.sampled_from(["&-um", "(.)", "0is", "[*]", "[= a toy]", "„"]))
def test_retracings_and_markup_add_no_words(retraced, said, markup):
    tier = f"<{' '.join(retraced)}> [//] {f' {markup} '.join(said)} ."
    assert tokenize_tier(tier) == " ".join(said)


@pytest.mark.parametrize(
    "fragment", ["<", "[", "[: ", "(", "1", "a ", "> [*] ", "\u0301\u0316", " "]
)
def test_very_long_input_is_tokenized(fragment):
    text = "go " + fragment * 100_000 + "#"
    assert tokenize_tier(text).startswith("go")
    assert tokenize_text(text).startswith("go")


@pytest.mark.parametrize(("months", "age"), [(29 + 25 / 30, "2;05.25"), (23.999, "2;00")])
def test_format_age(months, age):
    assert format_age(months) == age


def test_tokens_cannot_start_spreadsheet_formula():
    rng = random.Random(0)
    fragments = [*"ab-=+@,\"' \t()<>_&", "[: ", "]", "[/]", " ."]
    for text in ("".join(rng.choices(fragments, k=rng.randint(1, 12))) for _ in range(5000)):
        for words in tokenize_tier(text), tokenize_text(text):
            assert re.fullmatch(r"(\w[\w'-]* ?)*", words), text
