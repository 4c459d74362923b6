"""Every sentence of an explanation is checked against the plain rule."""

import random
import re
from collections import defaultdict
from dataclasses import replace

import pytest

import mosaic
from mosaic import Setting
from mosaic.model import RULES
from mosaic.model.network import Network
from mosaic.model.rules import both_edges, right_edge
from tests.samples import (
    compute_reference_output,
    generate_setting,
    generate_utterances,
    make_study,
)

Q = "“([^”]+)”"


class ExplanationOracle:
    """What the plain rule says of one utterance at one setting. Each method checks a sentence."""

    def __init__(self, zed, setting, utterance, outputs):
        self.zed, self.setting, self.utterance, self.outputs = zed, setting, utterance, outputs
        self.rule, self.heard = setting.rule, zed.get_input(setting)
        [self.strictness], [self.exposure] = zed.results.get_positions(setting)
        self.route = self.get_output().get(utterance)

    def get_output(self, **changes):
        setting = replace(self.setting, **changes)
        if setting not in self.outputs:
            self.outputs[setting] = compute_reference_output(self.zed, setting)
        return self.outputs[setting]

    def find_producing_values(self):
        return [
            stop
            for stop in self.get_grid_values()
            if self.utterance in self.get_output(strictness=stop)
        ]

    def get_grid_values(self):
        stops = self.rule.strictness.stops
        return [*stops[:25], "off"] if self.rule.learn else stops

    def get_known_ngrams(self):
        """The nodes or endings, as text."""
        if self.rule.learn:
            return set(
                Network.from_utterances(
                    self.rule.learn, self.heard.utterances[: self.exposure]
                ).get_images()
            )
        return set(map(" ".join, self.run_learning()[0]))

    def run_learning(self):
        if self.rule.others:
            statements = [tuple(each.split()) for each in self.heard.utterances]
            return both_edges.learn(statements, self.exposure, 1, 0)
        return right_edge.learn(self.heard.utterances, self.exposure, 0), None

    def check_default_form(self, form, default_form, share):
        said = self.get_output(strictness="off")
        window = both_edges.get_window_size(len(" ".join(said).split()) / len(said))
        found = both_edges.compute_defaults(self.heard, window)[form]
        assert (found[0], f"{found[1]:.0f}") == (default_form, share)
        return found[1]

    def check_link(self, verb, node, partner, overlap):
        known, after = self.get_known_ngrams(), defaultdict(set)
        for image in known:
            after[image.rpartition(" ")[0]].add(image.split()[-1])
        assert len(after[node] & after[partner]) == int(overlap)
        assert self.utterance.startswith(f"{node} ")
        assert partner + self.utterance[len(node) :] in known
        assert (verb == "comes from") == (self.route == "generated")

    def check_crossing(self, node, partner, tail):
        assert f"{node} {tail}" == self.utterance
        assert f"{partner} {tail}" in self.get_known_ngrams()

    def check_swap(self, verb, new, old, source, overlap):
        assert source in self.get_known_ngrams()
        assert [
            (a, b) for a, b in zip(self.utterance.split(), source.split(), strict=True) if a != b
        ] == [(new, old)]
        linked = [
            new in right_edge.find_links(self.run_learning()[0], float(overlap) + by)[old]
            for by in (-1e-3, 1e-3)
        ]
        assert linked == [True, False]
        assert (verb == "comes") == (self.route == "generated")

    def check_rote(self, heard):
        assert self.get_output(strictness="off")[self.utterance] == "rote"
        assert heard in self.heard.utterances
        assert f" {self.utterance} " in f" {heard} "

    def check_join(self, first, rest, heard):
        assert (first, *rest.split()) in self.run_learning()[1]
        assert f"{first} {rest}" == self.utterance
        assert heard in self.heard.utterances
        assert re.fullmatch(rf"{first} \S+ {rest}", heard)

    def check_defaulting(self, verb, form, default_form, share, source):
        self.check_default_form(form, default_form, share)
        assert source in self.get_output(strictness="off")
        assert form in source.split()
        assert (verb == "comes") == (self.route == "generated")

    def check_replacement(self, form, default_form, share):
        assert self.check_default_form(form, default_form, share) >= self.strictness
        assert self.route is None

    def check_never_produced(self):
        assert self.find_producing_values() == []

    def check_unheard_words(self, words):
        heard = " ".join(self.heard.utterances).split()
        assert not set(re.findall(Q, words)) & set(heard)

    def check_longest_ngram(self, kind, piece):
        words = self.utterance.split()
        pieces = [words[:n] if kind == "start" else words[-n:] for n in range(1, len(words) + 1)]
        assert (
            piece == [each for each in map(" ".join, pieces) if each in self.get_known_ngrams()][-1]
        )

    def check_always_produced(self):
        assert self.find_producing_values() == list(self.get_grid_values())

    def check_upper_bound(self, edge, bound):
        values = {stop: float(stop) for stop in self.get_grid_values()[:-1]}
        expected = [
            s
            for s, v in values.items()
            if (v <= float(bound) if edge == "up to" else v < float(bound))
        ]
        assert self.find_producing_values() == expected

    def check_ranges(self, text):
        stops, runs = (
            self.get_grid_values(),
            [run.split(" to ") for run in re.split(", | and ", text)],
        )
        assert self.find_producing_values() == [
            s for run in runs for s in stops[stops.index(run[0]) : stops.index(run[-1]) + 1]
        ]

    def check_unanchored(self, word):
        assert self.utterance in self.get_known_ngrams()
        assert not any(each.split()[0] == word for each in self.heard.utterances)

    def check_first_appearance(self, exposure, how, later):
        assert bool(later) == (self.route == "rote" != how)
        assert self.get_output(exposure=exposure)[self.utterance] == (
            "rote" if how == "rote" else "generated"
        )
        assert all(
            self.utterance not in self.get_output(exposure=str(each))
            for each in range(1, int(exposure))
        )


SENTENCES = {
    rf"It (comes from|would need) the link from {Q} to {Q}, whose overlap is (\d+)\b.*": (
        ExplanationOracle.check_link
    ),
    rf"The model starts with {Q}, crosses to {Q}, and follows {Q} from there.": (
        ExplanationOracle.check_crossing
    ),
    rf"It (comes|would come) from putting {Q} for {Q} in .* {Q}.* by (\d\.\d+).*": (
        ExplanationOracle.check_swap
    ),
    rf"The model learned it by rote, as it heard {Q}.": ExplanationOracle.check_rote,
    rf"The model learned to join the beginning {Q} to the ending {Q}, as it heard {Q}.": (
        ExplanationOracle.check_join
    ),
    rf"It (comes|would come) by defaulting.*? {Q} gives way to {Q}\D+(\d+)%.* {Q}.": (
        ExplanationOracle.check_defaulting
    ),
    rf"But {Q} gives way to its default {Q}, which has (\d+)% .*": (
        ExplanationOracle.check_replacement
    ),
    r"At this \w+ the model does not say it, at any [\w ]+ on the slider.": (
        ExplanationOracle.check_never_produced
    ),
    r"The input that it learns from never has (.*)\.": ExplanationOracle.check_unheard_words,
    rf"The longest (start|ending) of it that the model knows is {Q}.": (
        ExplanationOracle.check_longest_ngram
    ),
    r"At this \w+ it appears at every [\w ]+, even off.": (ExplanationOracle.check_always_produced),
    r"At this \w+ it appears at every \w+ (up to|below) ([\d.]+)\.": (
        ExplanationOracle.check_upper_bound
    ),
    r"At this \w+ it appears at defaulting threshold (.*)\.": ExplanationOracle.check_ranges,
    r"With .* it first appears at \w+ (\d+), by (?:a )?(\w+)(, and later by rote)?\.": (
        ExplanationOracle.check_first_appearance
    ),
    rf"It knows this ending, but its output is anchored: .* starts with {Q}\.": (
        ExplanationOracle.check_unanchored
    ),
}


def test_every_sentence_is_true_of_the_plain_rule():
    checked = set()
    for seed, rule in ((seed, rule) for seed in range(3) for rule in RULES.values()):
        rng, outputs = random.Random(seed), {}
        zed = make_study(
            [*generate_utterances(seed)[:40], "it goes", "we hop up", *["he go", "we go"] * 6],
            ["he go"],
        )
        for _ in range(3):
            setting = generate_setting(rng, rule, seed=0)
            loosest, strictest = (
                compute_reference_output(zed, replace(setting, strictness=at))
                for at in (rule.strictness.stops[0], "off")
            )
            changed = sorted(loosest.keys() ^ strictest.keys())
            pools = changed, changed, sorted(strictest), ["he zib", "goes goes goes he"], ["up"]
            for utterance in (
                each for pool in pools for each in rng.sample(pool, min(2, len(pool)))
            ):
                found, oracle = (
                    mosaic.explain(zed, utterance, setting),
                    ExplanationOracle(zed, setting, utterance, outputs),
                )
                assert found.route == oracle.route
                for sentence in found.story + found.limits:
                    [(match, check)] = [
                        (m, c) for p, c in SENTENCES.items() if (m := re.fullmatch(p, sentence))
                    ]
                    check(oracle, *match.groups())
                    checked.add(check)
    assert checked == set(SENTENCES.values())


def test_a_link_its_lessons_and_the_child():
    zed = make_study(["he goes", "he can", "she goes", "she can", "she want"] * 2, ["he want"])
    found = mosaic.explain(zed, "He want!", Setting.of(threshold=2))
    assert (found.category, found.route, found.strength) == ("optional-infinitive", "generated", 2)
    assert [lesson.ngram for lesson in found.lessons] == ["he", "she want"]
    assert (found.least_exposure, found.child) == (10, "Zed said it once.")
    assert "a link needs 15" in mosaic.explain(zed, "he want").story[0]


def test_words_are_joined_as_the_transcripts_join_them():
    found = mosaic.explain(make_study(["thank_you"] * 2, ["thank_you"]), "Thank you")
    assert (found.utterance, found.route, found.child) == ("thank_you", "rote", "Zed said it once.")


def test_her_does_on_saved_results_follows_both_sliders(manchester):
    settings = Setting.of(threshold=88), Setting.of(threshold=89), Setting.of(amount="2%")
    at, above, early = (mosaic.explain(manchester["Anne"], "her does", each) for each in settings)
    assert (at.route, at.strength, above.route, early.route) == ("generated", 88, None, None)


def test_saved_results_explain_a_longer_utterance_by_its_opening(manchester):
    found = mosaic.explain(manchester["Anne"], "her does it")
    assert (found.answered, found.route, found.opening.route) == (False, None, "generated")


def test_a_saved_example_never_opens_under_another_category(manchester):
    becky = manchester["Becky"]
    examples, _ = mosaic.compare(becky, period="whole").sample_examples("overtensing", 50)
    assert len(examples)
    assert {mosaic.explain(becky, each).category for each in examples["utterance"]} <= {
        "overtensing",
        None,
    }
    assert "overtensing" in mosaic.explain(becky, "she didn't …").child


@pytest.mark.parametrize("text", ["", "?!", "go " * 51])
def test_an_utterance_has_1_to_50_words(text, alpha):
    with pytest.raises(mosaic.MosaicError, match="1 to 50 words"):
        mosaic.explain(alpha, text)
