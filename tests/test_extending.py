"""A researcher's own rule or scheme, as an object or as a file."""

import random
import re
import runpy
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

import mosaic
from mosaic import Choices, MosaicError, Parameter, Rule, Setting, plugin_loader
from mosaic.cli import main
from mosaic.coding.schemes import SCHEMES
from mosaic.model import RULES
from mosaic.paths import PROJECT_DIRECTORY
from mosaic.views.pages import PAGES
from tests.harness import manual
from tests.harness.browser import LAPTOP, Visit, serving
from tests.samples import generate_utterances, make_chat, make_study
from tests.views.shown import Shown, text_of

PLUGINS = ["last_three.py", "forgetful.py", "negation.py"]


@pytest.fixture
def plugin_directory(tmp_path, monkeypatch):
    """With the manual's files and a transcript. What is registered here is forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(RULES, "_by_name", dict(RULES))
    monkeypatch.setattr(SCHEMES, "_by_name", dict(SCHEMES))
    monkeypatch.setattr(plugin_loader, "loaded_files", [])
    manual.write_files(tmp_path)
    (tmp_path / "zed.cha").write_bytes(
        make_chat(generate_utterances(0) * 2, generate_utterances(1))
    )
    return tmp_path


def build_study(seed=0, **choices):
    return make_study(
        generate_utterances(seed) * 2, generate_utterances(seed + 1), Choices(**choices)
    )


def test_objects_go_wherever_names_do_and_into_other_processes(plugin_directory):
    rule, scheme = runpy.run_path("forgetful.py")["RULE"], runpy.run_path("negation.py")["SCHEME"]
    setting = Setting.of(rule, times=1).but(keep=3)
    one, two = (
        [
            make_study(
                generate_utterances(n), generate_utterances(1), Choices(scheme=scheme), name=name
            )
            for n, name in enumerate(["Al", "Bo"])
        ]
        for _ in range(2)
    )
    fits = mosaic.children(one, setting, jobs=2)
    assert fits.equals(mosaic.children(two, setting))
    assert fits["coverage"].max() > 0

    mosaic.save(
        one, "r.mosaic", rules=[rule], schemes=[scheme], settings=[setting], credit="Us", jobs=2
    )
    saved = mosaic.open_results("r.mosaic", scheme)["Al"]
    assert mosaic.compare(saved, setting).table().equals(mosaic.compare(one[0], setting).table())
    assert (saved.about.credit, saved.scheme.code_utterance("not go")) == ("Us", "outside")
    assert (
        "not go"
        in saved.utterance_source.sample_child_utterances("whole")["utterance"]
        .str.removesuffix(" …")
        .tolist()
    )
    with pytest.raises(MosaicError, match=r"no results for every-word.*forgetful and negation"):
        mosaic.compare(saved)
    mosaic.export(saved, "page.html", setting)
    assert "forgetful" not in RULES
    assert "negation" not in SCHEMES
    assert mosaic.code(["no go"], scheme)["category"].tolist() == ["outside"]


def test_a_rule_that_is_defined_again_is_counted_again(plugin_directory):
    rule, child = runpy.run_path("forgetful.py")["RULE"], build_study()
    again = replace(rule, speak=lambda heard, **_: {"he go": "rote"})
    sizes = [
        mosaic.compare(child, Setting.of(each)).get_grid_counts().output_size.max()
        for each in (rule, again)
    ]
    assert sizes[0] > sizes[1] == 1
    with pytest.raises(MosaicError, match="'every-word' is taken"):
        Setting.of(replace(rule, name="every-word"))


@pytest.mark.parametrize("stops", [("1", "2", "4"), ("4", "2", "1"), ("low", "-1", "off")])
def test_any_rule_is_counted_as_it_speaks(stops, tmp_path):
    child = build_study()
    said = child.speech.get_categories()

    def speak(heard, whim, mood):
        rng = random.Random(f"{whim} {mood}")
        return {each: rng.choice(["rote", "generated"]) for each in said if rng.random() < 0.5}

    whim, mood = (Parameter(key, key, "", stops, stops[0]) for key in ("whim", "mood"))
    rule = Rule("erratic", "Erratic", "", whim, mood, speak)
    mosaic.save([build_study()], tmp_path / "r.mosaic", rules=[rule])
    for results in child, mosaic.open_results(tmp_path / "r.mosaic")["Zed"]:
        for first, second in product(stops, stops):
            setting = Setting.of(rule, whim=first, mood=second)
            output = speak(None, whim.parse_value(first), mood.parse_value(second))
            routes = Counter(output.values())
            expected = [len(output), len(output) / len(said), routes["rote"] / len(said)]
            names = ["output_size", "coverage", "rote_coverage"]
            assert list(map(mosaic.compare(build_study(), setting).get_measure, names)) == expected
            table = mosaic.landscape(mosaic.compare(results, setting)).set_index(["whim", "mood"])
            assert table.loc[(first, second), names].tolist() == pytest.approx(expected)
            assert mosaic.explain(results, "he go", setting).route == output.get("he go")
    assert set(mosaic.sweep(child, setting)["mood"]) == set(map(mood.parse_value, stops))


@pytest.mark.slow
def test_plugins_reach_every_page_and_its_commands(plugin_directory, monkeypatch):
    flags = [*("--plugin", file) for file in PLUGINS]
    assert main(["save", "zed.cha", "-o", "zed.mosaic", *flags]) == 0
    monkeypatch.setattr("mosaic.dashboard.host.DATA_DIRECTORY", plugin_directory)
    pages = ""
    for page in (each for each in PAGES if each not in ("languages", "verbs")):
        shown = Shown(page, data="zed.mosaic", learning="forgetful", times="1", scheme="negation")
        assert not [each for each in shown.warnings if "Small sample" not in each], page
        pages += shown.text + text_of(shown.side)
    for words in (
        "Times heard1",
        "Words kept",
        "Outside, by times",
        "--keep 3",
        "--plugin negation.py",
    ):
        assert words in pages


def test_the_dashboard_takes_a_plugin_and_a_link_cannot(browser, plugin_directory):
    command = [*LAPTOP, "demo:practice", "--plugin", plugin_directory / "last_three.py"]
    with serving(command) as server:
        page = Visit(browser, server.url).open(
            f"?plugin={plugin_directory}/negation.py&scheme=negation"
        )
        page.sees("wh, subjects, not 'negation'")
        page.choose("Learning rule", "last-three")
        page.sees("--learning last-three")
        page.context.close()


@pytest.mark.parametrize(
    "file, old, new, message",
    [
        ("forgetful.py", "output = {}", "output = {", r"forgetful.py, line \d+: "),
        ("forgetful.py", "from random", "from randum", "forgetful.py, line 2: ModuleNotFoundError"),
        ("forgetful.py", "count >= times", "count >= tims", "forgetful.py, line 12: NameError"),
        (
            "forgetful.py",
            '"rote" if',
            '"heard" if',
            "forgetful.py, line 7: speak must return a dict",
        ),
        (
            "forgetful.py",
            "keep: int, ",
            "",
            "line 7: speak must take the input, and then times, amount",
        ),
        ("forgetful.py", '("2", "3")', "(2, 3)", "forgetful.py: the stops of keep must be text"),
        ("forgetful.py", 'Parameter("keep"', 'Parameter("child"', "cannot be called 'child'"),
        ("forgetful.py", "RULE =", "MINE =", "forgetful.py: it defines neither RULE nor SCHEME"),
        ("negation.py", "= Negation", "= 3", "negation.py: a scheme must be a subclass"),
        ("negation.py", "def step", "def stop", "negation.py: the scheme Negation lacks step"),
        ("negation.py", "else OUT_OF_SCOPE", 'else "none"', r"line \d+: 'none' is not one of"),
        ("negation.py", '["negatives"]', '["nos"]', r"negation.py, line \d+: KeyError: 'nos'"),
    ],
)
def test_a_fault_gets_its_file_line_and_cause(plugin_directory, capsys, file, old, new, message):
    assert old in manual.FILES[file]
    (plugin_directory / file).write_text(manual.FILES[file].replace(old, new))
    choice = ["--learning", "forgetful"] if file == "forgetful.py" else ["--scheme", "negation"]
    assert main(["compare", "zed.cha", "--plugin", file, *choice]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert re.search(message, line), line


def test_a_scheme_with_endless_states_is_stopped(plugin_directory):
    class Endless(runpy.run_path("negation.py")["SCHEME"]):
        start = 0

        def step(self, state, word):
            return state + 1

        def category(self, state):
            return "inside"

    with pytest.raises(MosaicError, match=r"test_extending.py, line \d+: the scheme reaches over"):
        mosaic.compare(build_study(scheme=Endless))


@pytest.mark.slow
def test_a_fault_in_another_process_gets_its_line_too(plugin_directory):
    (plugin_directory / "forgetful.py").write_text(
        manual.FILES["forgetful.py"].replace(">= times", ">= tims")
    )
    command = ["children", "demo:practice", "--plugin", "forgetful.py", "--learning", "forgetful"]
    run = subprocess.run([sys.executable, "-m", "mosaic", *command], capture_output=True, text=True)
    assert re.fullmatch(r"mosaic: forgetful.py, line 12: NameError: .*\n", run.stderr)


def test_only_the_model_imports_its_kernels():
    outside = (
        p
        for p in (PROJECT_DIRECTORY / "mosaic").rglob("*.py")
        if PROJECT_DIRECTORY / "mosaic" / "model" not in p.parents
    )
    assert [path.name for path in outside if "model.fast" in path.read_text()] == []
