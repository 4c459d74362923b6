"""The commands' output, failures, signals and imports."""

import csv
import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

import mosaic
from mosaic.cli import main
from mosaic.coding.schemes import SCHEMES
from mosaic.model import RULES
from tests.samples import generate_utterances, make_chat

ALPHA, ANNE = ["demo:practice", "--child", "ALPHA"], ["demo:manchester", "--child", "Anne"]
MOSAIC_COMMAND = [sys.executable, "-m", "mosaic"]


@pytest.fixture
def run_command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.cha").touch()
    (tmp_path / "input.txt").write_text("She likes cats.\n" * 3)
    (tmp_path / "es.cha").write_bytes(make_chat(["el niño come"] * 3, ["come"], language="spa"))

    def run_command(*arguments, expect_success=True):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit_request:
            status = exit_request.code
        output = capsys.readouterr()
        assert (status == 0) == expect_success, output.err
        return output

    return run_command


def parse_rows(output):
    return list(csv.DictReader(io.StringIO(output.out)))


def test_utterances(run_command, alpha):
    output = run_command("utterances", *ALPHA, "--speaker", "input")
    assert output.out.splitlines() == [line.words for line in alpha.input_lines]
    assert "synthetic" in output.err
    child_utterances = run_command("utterances", *ALPHA, "--speaker", "child").out.splitlines()
    assert Counter(child_utterances) == alpha.speech.count_utterances()


def test_skipped_file_and_caution_are_reported(run_command, tmp_path):
    (tmp_path / "a.cha").write_bytes(make_chat(["he goes"], age="two"))
    (tmp_path / "b.docx").write_bytes(b"?")
    notes = run_command("utterances", "a.cha", "b.docx").err
    assert "b.docx: not a transcript" in notes
    assert "the age 'two' cannot be parsed" in notes


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_full_disk_error_is_one_line():
    with Path("/dev/full").open("w") as full_device:
        command = [*MOSAIC_COMMAND, "utterances", *ALPHA]
        completed = subprocess.run(command, stdout=full_device, stderr=subprocess.PIPE, text=True)
    assert (completed.returncode, completed.stderr) == (
        1,
        "mosaic: standard output: No space left on device\n",
    )


def test_claims_follow_the_period(run_command):
    [claim] = [
        row
        for row in parse_rows(run_command("claims", "demo:manchester", "--period", "whole"))
        if row["The figure is"] == "fit, in points"
    ]
    fit = mosaic.compare(mosaic.open_results(mosaic.MANCHESTER)["Anne"], period="whole").fit
    assert float(claim["Anne"].partition(":")[0]) == round(fit, 1)


def test_produce(run_command):
    output = run_command(
        "produce", "input.txt", "--amount", "2", "--starting-with", "She", "--starting-with", "cats"
    )
    assert output.out == "utterance,route\ncats,rote\nshe,rote\nshe likes,rote\n"
    assert {"utterance": "el niño come", "route": "rote"} in parse_rows(
        run_command("produce", "es.cha")
    )


def test_code_keeps_lines_as_typed_and_formulas_as_text(run_command, tmp_path):
    (tmp_path / "lines.txt").write_bytes("He’s go!\r\n\r\nNA\r\n-1+1\r\n".encode("utf-16"))
    output = run_command("code", "lines.txt")
    assert output.out.splitlines()[1:] == [
        "He’s go!,other-tense",
        "NA,out-of-scope",
        "'-1+1,out-of-scope",
    ]
    assert "shipped" in output.err


def test_code_reads_standard_input_and_takes_a_corpus():
    command = [*MOSAIC_COMMAND, "code", "-", "--corpus", *ALPHA]
    output = subprocess.run(command, input="Alpha go\n", capture_output=True, text=True, check=True)
    assert output.stdout == "utterance,category\nAlpha go,optional-infinitive\n"


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("rule", RULES)
def test_compare_sweep_and_produce_agree(run_command, tmp_path, rule, scheme):
    wider_scheme_utterances = ["where he go", "he want it", "want it"] * 5
    speech = (generate_utterances(seed) + wider_scheme_utterances for seed in (3, 4))
    (tmp_path / "zed.cha").write_bytes(make_chat(*speech))
    strictness, exposure = RULES[rule].swept_parameters
    model_options = ["--learning", rule, "--seed", "0", "--scheme", scheme]
    parameter_options = [
        f"--{strictness.key}",
        strictness.stops[1],
        f"--{exposure.key}",
        exposure.stops[-1],
    ]
    summary = json.loads(
        run_command("compare", "zed.cha", *model_options, *parameter_options, "--json").out
    )
    counts = Counter(summary["model"]["counts"])
    assert counts.total() == summary["model"]["total"] > 0

    produced = [
        row["utterance"]
        for row in parse_rows(run_command("produce", "zed.cha", *model_options, *parameter_options))
    ]
    (tmp_path / "produced.txt").write_text("\n".join(produced))
    coded = parse_rows(
        run_command("code", "produced.txt", "--corpus", "zed.cha", "--scheme", scheme)
    )
    assert Counter(row["category"] for row in coded if row["category"] in counts) == counts

    sweep_rows = parse_rows(run_command("sweep", "zed.cha", *model_options))
    assert list(sweep_rows[0]) == [strictness.key, exposure.key, "category", "count"]
    rows_at_setting = (
        row
        for row in sweep_rows
        if (row[strictness.key], row[exposure.key])
        == (parameter_options[1], sweep_rows[-1][exposure.key])
    )
    assert {row["category"]: int(row["count"]) for row in rows_at_setting} == counts


def test_figures_use_all_seeds_as_the_api_does(run_command, manchester):
    output = run_command("compare", *ANNE, "--learning", "right-edge", "--json").out
    fit = mosaic.compare(manchester["Anne"], mosaic.Setting.of("right-edge")).fit
    assert json.loads(output)["fit"] == fit
    assert json.loads(output)["setting"]["seed"] == "all"


def test_input_options_do_not_change_child_counts(run_command, tmp_path):
    (tmp_path / "mine.txt").write_text("He goes.\nDoes he go?\n" * 3)
    experiments = (
        [],
        ["--questions", "dropped"],
        ["--input-from", "Beta"],
        ["--input-from", "mine.txt"],
    )
    summaries = [
        json.loads(run_command("compare", *ALPHA, *options, "--json").out)
        for options in experiments
    ]
    assert all(summary["child"] == summaries[0]["child"] for summary in summaries)
    assert len({summary["model"]["total"] for summary in summaries}) == 4
    assert summaries[3]["model"]["total"] == 2


def test_compare_prints_text_report(run_command):
    output = run_command("compare", "demo:manchester", "--child", "anne").out
    assert "Fit (RMSE): 19.6 percentage points" in output
    assert "Optional infinitive or ambiguous" in output


@pytest.mark.slow
def test_save_records_the_choices_and_opens_again(run_command, tmp_path, alpha):
    (tmp_path / "c.csv").write_text(
        f"child,utterance,category\nAlpha,{next(iter(alpha.speech.get_categories()))},agreement\n"
    )
    choices = [
        "--period",
        "whole",
        "--verb-share",
        "80",
        "--remove-verbs",
        "go,want",
        "--corrections",
        "c.csv",
    ]
    run_command("save", *ALPHA, *choices, "-o", "a.mosaic")
    live, saved = (
        run_command("compare", *ALPHA, *choices, "--json"),
        run_command("compare", "a.mosaic", "--json"),
    )
    assert live.out == saved.out
    assert json.loads(saved.out)["child"]["corrections"] == 1
    recorded = mosaic.open_results("a.mosaic")["Alpha"].about.choices
    assert recorded == mosaic.Choices(period="whole", verb_share=80, remove_verbs=("go", "want"))


def test_several_files_keep_their_children_apart_by_directory(run_command, tmp_path):
    for child in "Yan", "Zed":
        (tmp_path / child).mkdir()
        for age in "2;00.00", "2;06.00":
            (tmp_path / child / f"{age[2:4]}.cha").write_bytes(
                make_chat([child + age[3]], name="", age=age)
            )
    files = sorted(tmp_path.glob("*/*.cha"), reverse=True)
    assert run_command("utterances", *files, "--child", "zed").out == "zed0\nzed6\n"


def test_children(run_command):
    output = run_command("children", "demo:manchester")
    assert list(parse_rows(output)[0])[:3] == ["child", "predictor", "fit"]
    assert len(parse_rows(output)) == 12 * 8
    assert "fits significantly worse than" in output.err
    assert "rote output" in output.err


@pytest.mark.parametrize(
    "command, expected",
    [
        (["landscape", "--category", "case"], "generated_share,case"),
        (["landscape", "--unbeaten"], "threshold,amount"),
        (["development", "--learning", "right-edge"], "fifth-5,optional-infinitive"),
        (["predictions"], "case-agreeing,ruled out"),
        (["predictions", "--samples", "1"], "sample 2"),
        (["network", "her"], "\nthat,"),
        (["explain", "her does"], "Category: case-agreeing"),
        (["claims"], "The model makes every kind of error"),
        (["children", "--table", "proportions"], "child_low"),
        (["children", "--table", "development"], "both-edges"),
        (["forms"], "\ngoes,finite,go,"),
        (["verbs"], "verb,child_infinitives"),
        (["languages", "--period", "mlu-2"], "Leo (excerpt),German"),
    ],
)
@pytest.mark.parametrize("corpus", [ALPHA, ANNE])
def test_command_output_contains_expected_text(run_command, command, expected, corpus):
    assert expected in run_command(command[0], *corpus, *command[1:]).out


def test_report_names_a_skipped_file(run_command, tmp_path):
    (tmp_path / "input.txt").unlink()
    output = run_command("report", tmp_path)
    assert "empty.cha" in output.out
    assert "empty.cha" in output.err
    assert "Zed" in output.out


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["compare", "nowhere.zip"], "nowhere.zip"),
        (["dashboard", "nowhere.zip"], "nowhere.zip"),
        (["compare", "empty.cha"], "empty.cha"),
        (["code", "empty.cha"], "empty.cha"),
        (["code", "es.cha"], "line 1 is not an utterance"),
        (["code", "nowhere.txt"], "nowhere.txt"),
        (["compare", "demo:practice", "--child", "Bob"], "no child called 'Bob'"),
        (["compare", "demo:practice"], "several children"),
        (["compare", *ALPHA, "--threshold", "0"], "threshold must be"),
        (["compare", *ALPHA, "--passes", "3"], "not passes"),
        (["compare", *ALPHA, "--verb-share", "0.9"], "percentage"),
        (["compare", *ALPHA, "--input-speaker", "Uncle"], "Uncle"),
        (["compare", *ALPHA, "--period", "soon"], "soon"),
        (["compare", *ALPHA, "--amount", "1"], "nothing to compare"),
        (["compare", "input.txt"], "no child speech"),
        (["compare", "es.cha", "--scheme", "paper"], "cannot code Spanish"),
        (["compare", *ALPHA, "--add-subjects", "I"], "not third person singular"),
        (["compare", *ALPHA, "--input-from", "Bob"], "no child called 'Bob'"),
        (["compare", *ANNE, "--period", "2;0-2;6"], "needs the transcripts"),
        (["compare", *ALPHA, "--for", "Alpha", "period=whole"], "not 'period=whole'"),
        (["network", *ALPHA, "zib"], "'zib' is not a node"),
        (["dashboard", "--port", "0"], "--port must be from 1 to 65535, not 0"),
        (["audit", *ANNE], "needs transcripts"),
        (["save", *ALPHA, "-o", "input.txt"], "input.txt is there already"),
        (["export", *ANNE, "-o", "input.txt"], "input.txt is there already"),
        (["produce", "input.txt", "--learning", "right-edge"], "number of passes"),
        (["produce", "demo:manchester", "--child", "Anne"], "needs transcripts"),
        (
            ["compare", "demo:manchester", "--child", "Anne", "--verb-share", "80"],
            "needs transcripts",
        ),
        (["save", *ALPHA, "-o", "no/folder.mosaic"], "folder.mosaic"),
    ],
)
def test_a_failure_is_one_line(run_command, arguments, cause):
    output = run_command(*arguments, expect_success=False)
    assert output.out == ""
    assert len(output.err.splitlines()) == 1
    assert cause in output.err


def test_audit_lists_each_line_with_location_and_reason(run_command, tmp_path):
    (tmp_path / "zed.cha").write_bytes(make_chat(["he goes"], ["Mummy , he go", "he go [+ imit]"]))
    vocative_row, imitation_row = parse_rows(run_command("audit", "zed.cha"))
    assert (vocative_row["line"], vocative_row["before"], vocative_row["file"]) == (
        "Mummy , he go .",
        "Mother: he goes .",
        "zed.cha",
    )
    assert (vocative_row["category"], imitation_row["category"]) == (
        "optional-infinitive",
        "out-of-scope",
    )
    assert "is a vocative" in vocative_row["reason"]
    assert "imitation" in imitation_row["reason"]
    assert vocative_row["age"]


def test_closed_pipe_is_not_an_error():
    command = [*MOSAIC_COMMAND, "sweep", *ANNE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"rror" not in process.stderr.read()
        assert process.wait() == 0


@pytest.mark.skipif(os.name == "nt" or os.cpu_count() < 2, reason="needs signals and workers")
@pytest.mark.parametrize("name, status", [("SIGINT", 130), ("SIGTERM", 143)])
def test_signal_during_save_startup_leaves_no_files(name, status, tmp_path):
    command = [*MOSAIC_COMMAND, "save", "demo:practice", "-o", tmp_path / "a.mosaic"]
    options = {"stderr": subprocess.PIPE, "start_new_session": True, "preexec_fn": _restore_sigint}
    with subprocess.Popen(command, **options) as process:
        while len(psutil.Process(process.pid).children()) < 3:  # its workers are starting
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.1)
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))
        assert (process.stderr.read(), process.wait()) == (b"", status)
    assert not list(tmp_path.iterdir())


def _restore_sigint():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a job in the background inherits SIG_IGN


def test_dashboard_reports_port_in_use(run_command):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert (
            "in use"
            in run_command(
                "dashboard", "--port", listener.getsockname()[1], expect_success=False
            ).err
        )


@pytest.mark.parametrize(
    "code, excluded_modules",
    [
        ("from mosaic.cli import main; main(['--help'])", {"numpy", "pandas", "numba", "scipy"}),
        ("from mosaic.cli import main; main(['compare', '--help'])", {"pandas", "numba", "scipy"}),
        (
            "from mosaic.cli import main; "
            "assert main(['forms', 'demo:manchester', '--child=Anne']) == 0",
            {"rich", "streamlit"},
        ),
        ("import mosaic; mosaic.compare", {"streamlit", "numba"}),
        (
            "import mosaic as m; m.plot(m.compare(m.open_results(m.MANCHESTER)['Anne']))",
            {"numba", "lemminflect"},
        ),
    ],
)
def test_slow_modules_are_not_imported(code, excluded_modules):
    print_modules = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    output = subprocess.run(
        [sys.executable, "-c", f"{print_modules}; {code}"], capture_output=True, check=True
    )
    assert not excluded_modules & set(output.stdout.decode().split())
