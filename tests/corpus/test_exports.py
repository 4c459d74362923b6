"""Speakers, stems and unused columns in childes-db exports."""

import pytest

from mosaic.corpus.limits import HOSTED, LimitError


@pytest.mark.parametrize(
    ("gloss", "stems", "tags", "expected"),
    [
        ("me wet wet", "I wet", "pron adj", "me wet"),
        ("she her hops", "she hop", "pron verb", "her hops"),
        ("they them hop", "they hop", "", "them hop"),
        ("I me hop", "I hop", "pro:sub v", "i hop"),
        ("he he gonna hop", "he go to hop", "pron verb part verb", "he gonna hop"),
        ("um she don't hop", "she do not hop", "pron aux part verb", "she don't hop"),
        ("I I dunno", "I do not know", "pron aux part verb", "i dunno"),
        ("it's it's wet", "it be wet", "pron aux adj", "it's wet"),
        ("wanna to hop", "want to hop", "v inf v", "wanna to hop"),
        ("lookit frog", "look it frog", "v pro n", "lookit frog"),
    ],
)
def test_gloss_aligns_with_stems(load_upload, gloss, stems, tags, expected):
    export = f"gloss,stem,part_of_speech,speaker_role\n{gloss},{stems},{tags},Target_Child\n"
    assert load_upload({"a.csv": export}).child().get_child_speech() == [[expected]]


@pytest.mark.parametrize(
    ("speaker", "expected"),
    [
        ("Child,Lou,2", [["he hop"], []]),
        ("Child,Lou,", [["he hop"], []]),
        ("Child,,2", [["he hop"], []]),
        ("Target_Child,Lou,2", [["he hop"], []]),
        ("Child,Kit,", [["he hop"], ["she swims"]]),
        ("Child,Kitty,1.0", [["he hop"], ["she swims"]]),
        ("Child,,", [["he hop"], ["she swims"]]),
        ("Target_Child,Kitty,", [["he hop"], ["she swims"]]),
    ],
)
def test_only_child_speaker_is_target_unless_id_or_name_differs(load_upload, speaker, expected):
    export = (
        "gloss,speaker_role,speaker_name,speaker_id,target_child_name,target_child_id,transcript_id\n"
        f"he hop,Target_Child,Kit,1,Kit,1,7\nshe swims,{speaker},Kit,1,8\n"
    )
    assert load_upload({"a.csv": export}).child("Kit").get_child_speech() == expected


def test_unused_column_is_exempt_from_utterance_limit(load_upload):
    export = f"phonemes,gloss,speaker_role\n{'h i ' * HOSTED.utterance_words},he hops,Mother\n"
    assert load_upload({"a.csv": export}, limits=HOSTED).child().input_speech() == [["he hops"]]


@pytest.mark.parametrize("row", ["{},hop", "hop,{}"])
def test_gloss_and_stem_are_subject_to_utterance_limit(load_upload, row):
    export = f"speaker_role,gloss,stem\nMother,{row.format('he hop ' * HOSTED.utterance_words)}\n"
    with pytest.raises(LimitError, match="an utterance is longer"):
        load_upload({"a.csv": export}, limits=HOSTED)
