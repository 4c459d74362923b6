"""A rival, plain input and `mosaic code` read utterance text in the same way."""

import csv
import io
import json
import re
from dataclasses import replace

import pytest

import mosaic
from mosaic.analysis.rivals import parse_rival_files
from mosaic.cli import main
from mosaic.corpus import HOSTED, read_files
from mosaic.errors import MosaicError
from mosaic.reports.baselines import list_rival_warnings
from tests.samples import make_chat

SENTENCES = ["He go.", "She doesn't fit.", "It's here, Mr. Fox.", "Is it gonna fall?"]
EXPECTED_WORDS = ["he go", "she doesn't fit", "it's here mr fox", "is it gonna fall"]
STATEMENTS = [
    f"{subject} {verb}" for subject in ("he", "she", "him") for verb in ("wants", "lives")
]
STATEMENTS += [f"{statement} there" for statement in STATEMENTS]


def format_lines(template):
    return "\n".join(template.format(index, text) for index, text in enumerate(SENTENCES))


READABLE_FILES = {
    "numbered.txt": format_lines("{}. {}"),
    "parentheses.txt": format_lines("({}) {}"),
    "bullets.txt": "---\n" + format_lines("* {1}"),
    "tokens.txt": format_lines("<s> {1} </s><pad>") + "\nhe <unk> it",
    "end-of-text.txt": "<|endoftext|>".join(SENTENCES),
    "fenced.txt": "```text\n" + format_lines("{1}") + "\n```",
    "paragraph.txt": " ".join(SENTENCES),
    "clitics.txt": "he go .\nshe does n't fit .\nit ' s here , mr. fox .\nis it gon na fall ?",
    "strings.jsonl": "\n".join(map(json.dumps, SENTENCES)),
    "objects.jsonl": format_lines('{{"id": {}, "text": "{}"}}'),
    "table.csv": "My samples\n\nid,utterance,loss\n" + format_lines('{},"{}",1e-05'),
    "column.csv": "text\n" + format_lines('"{1}"'),
    "tabs.txt": format_lines("{}\t{}"),
    "mac-roman.txt": "\n".join(SENTENCES).replace("'", "’").encode("mac_roman"),
}
# The contents, and the number of the first line that is not an utterance.
REJECTED_FILES = {
    "label.txt": ("he goes\nit fits\nChild: he go\nshe sits", 3),
    "lower-case-label.txt": ("he goes\nchi: he go\nit fits\nchi: it go", 2),
    "bold-label.txt": ("**MOT**: it rolls.", 1),
    "salt.slt": ("P It roll/3s away.\nC It roll/*3s.", 1),
    "tree.conllu": ("# text = it rolls\n1\tit\tit\tPRON", 1),
    "baby.train": ("= = = corpus/a.cha = = =\n*MOT:\tit rolls.\n*CHI:\tit roll.", 1),
    "columns.txt": ("0\t900\tit rolls\tFA1\n950\t1400\tit roll\tCHI", 1),
    "pairs.txt": ("It rolls away now.\tIt roll.", 1),
    "speakers.csv": ("speaker,text\nMOT,it rolls", 2),
    "fields.jsonl": ('{"speaker": "MOT", "text": "it rolls"}', 1),
    "indented.jsonl": ('{\n"text": "it rolls"\n}', 2),
    "subtitles.txt": ("it rolls\n00:04 it stops", 2),
    "session.eaf": ('<?xml version="1.0"?>\n<ANNOTATION_DOCUMENT/>', 1),
}


def write_file(directory, name, contents):
    path = directory / name
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return path


def run_code_command(path, capsys, *options):
    assert main(["code", str(path), *options]) == 0
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))


@pytest.mark.parametrize("name", READABLE_FILES)
def test_every_reader_finds_the_same_utterances(name, manchester, tmp_path, capsys):
    path = write_file(tmp_path, name, READABLE_FILES[name])
    assert mosaic.load_corpus(path).child().input_speech() == [EXPECTED_WORDS]
    assert mosaic.read_rival(path).size == len(EXPECTED_WORDS)
    categories = [row["category"] for row in run_code_command(path, capsys)]
    assert categories[:4] == mosaic.code(EXPECTED_WORDS)["category"].tolist()


@pytest.mark.parametrize("name", REJECTED_FILES)
def test_every_reader_quotes_the_first_line_that_is_not_an_utterance(name, tmp_path, capsys):
    contents, line_number = REJECTED_FILES[name]
    path = write_file(tmp_path, name, contents)
    expected = f"line {line_number} is not an utterance: {contents.splitlines()[line_number - 1]!r}"
    for read in mosaic.load_corpus, mosaic.read_rival:
        with pytest.raises(MosaicError, match=re.escape(expected)):
            read(path)
    assert main(["code", str(path)]) == 1
    assert expected in capsys.readouterr().err


@pytest.mark.parametrize("read", [mosaic.load_corpus, mosaic.read_rival])
def test_parquet_must_be_exported(read, tmp_path):
    with pytest.raises(MosaicError, match=r"a\.parquet: .*export it as CSV"):
        read(write_file(tmp_path, "a.parquet", b"PAR1\x15\0\0\0PAR1"))


def test_punctuation_of_prose_is_not_markup():
    text = (
        'It costs $5 (50% off), Mum & Dad said.\nhe... he go\n2 cats\n"Yes," I said; it\'s 10:30.'
    )
    assert read_files([("a.txt", text.encode())], name="a").child().input_speech() == [
        ["it costs 5 50 off mum dad said", "he he go", "2 cats", "yes i said it's 10 30"]
    ]


def test_limits_apply_to_utterances_and_not_to_lines():
    limits = replace(HOSTED, utterance_words=3, utterances=10)
    corpus = read_files([("a.txt", b"He goes. " * 10)], name="a", limits=limits)
    assert corpus.child().input_speech() == [["he goes"] * 10]
    with pytest.raises(MosaicError, match="limit of 10 utterances"):
        parse_rival_files([("a.txt", b"go<s>" * 11)], limits)


def test_list_is_parsed_like_file(manchester):
    rival = mosaic.Rival("mine", [f"(1) {text}</s>{text}" for text in STATEMENTS])
    assert rival.count_categories(manchester["Anne"]).counts.sum() == len(STATEMENTS)
    with pytest.raises(MosaicError, match=r"mine: .*line 2 is not an utterance"):
        mosaic.Rival("mine", ["he go", "Child: it go"])


def test_code_gives_one_row_for_each_string():
    table = mosaic.code(["1. He go. She goes.", "", "Child: he go"])
    assert table["category"].tolist() == ["optional-infinitive", "out-of-scope", "out-of-scope"]


@pytest.mark.parametrize("speaker", ["input", "child"])
def test_question_marks_are_preserved_in_round_trip(speaker, tmp_path, capsys):
    lines = ["is it here ?", "it is here"]
    path = write_file(tmp_path, "a.cha", make_chat(lines, lines))
    assert main(["utterances", str(path), "--speaker", speaker, "--question-marks"]) == 0
    corpus = mosaic.load_corpus(write_file(tmp_path, "a.txt", capsys.readouterr().out))
    input_lines = [
        (line.words, line.is_question) for line in mosaic.Study(corpus.child()).input_lines
    ]
    assert input_lines == [("is it here", True), ("it is here", False)]


def test_a_scheme_of_statements_excludes_questions(manchester, tmp_path, capsys):
    anne = manchester["Anne"].under("subjects")
    rival = mosaic.Rival("mine", [*STATEMENTS, "wants it?", "he wants it?"])
    assert rival.count_categories(anne).counts.sum() == len(STATEMENTS)
    expected = ["out-of-scope", "pronoun"]
    assert mosaic.code(["he fell?", "he fell."], anne)["category"].tolist() == expected
    path = write_file(tmp_path, "a.txt", "He fell? He fell.")
    rows = run_code_command(path, capsys, "--scheme", "subjects")
    assert [row["category"] for row in rows] == expected


def test_children_of_one_name_get_their_own_rival_files():
    transcripts = [
        (f"all/{directory}/a.cha", make_chat([f"he goes {directory}"], ["he go"], name=name))
        for directory, name in [("A", "Anne"), ("B", "Anne"), ("C", "Lucía")]
    ]
    corpus = read_files(transcripts, name="all", group_by="folder")
    lines_by_file = {"Anne (A).txt": STATEMENTS, "anne_b.txt": STATEMENTS[1:]}
    lines_by_file |= {"LUCIA.txt": STATEMENTS[2:], "README.txt": ["# Notes"]}
    files = [(name, "\n".join(lines).encode()) for name, lines in lines_by_file.items()]
    rival = parse_rival_files(files, HOSTED, "mine")
    counts = {
        name: rival.count_categories(mosaic.Study(child).results).counts.sum()
        for name, child in corpus.children.items()
    }
    assert counts == {"Anne (A)": 12, "Anne (B)": 11, "Lucía": 10}


@pytest.mark.parametrize(("scheme", "context"), [("omissions", "copula"), ("pronouns", "i")])
def test_a_missing_context_is_named(scheme, context, manchester):
    [caution, *_] = list_rival_warnings(
        [manchester["Anne"].under(scheme)], [mosaic.Rival("mine", STATEMENTS)]
    )
    assert re.match(f"No fit for mine: .*context.*“{context}”", caution)
