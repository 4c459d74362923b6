"""What a visitor has chosen: the address and the browser's storage, resolved against some data."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self

from mosaic.analysis.rivals import Rival
from mosaic.cache import ComputeCache
from mosaic.coding.choices import PER_CHILD_OPTIONS, Choices
from mosaic.coding.scheme import OUT_OF_SCOPE, Scheme
from mosaic.coding.schemes import SCHEMES
from mosaic.corpus import Child, Corpus
from mosaic.corpus.language import get_language_name
from mosaic.corpus.periods import normalize_period
from mosaic.errors import MosaicError
from mosaic.model import ALL_SEEDS, DEFAULT_RULE, MATCH, RULES, Parameter, Setting
from mosaic.plotting.live import build_lookup
from mosaic.results import Results
from mosaic.results.corrections import Corrections, build_spelling_map, resolve_spellings
from mosaic.results.dataset import Dataset
from mosaic.results.study import Study
from mosaic.views.address import EARLIER, Address
from mosaic.views.kept import Record, Storage
from mosaic.views.sources import Source

OF_THE_DATA = ["child", "input-from", "group-by", "pin", "verb", "scheme", "category", "credit"]
OF_THE_DATA += ["recording", "from-row", *PER_CHILD_OPTIONS]
"""The parameters that make no sense for another corpus."""


def other_data(data: str) -> dict[str, str | None]:
    """The changes to the address that turn to other data."""
    return {**dict.fromkeys(OF_THE_DATA), "data": data}


@dataclass
class Selection:
    dataset: Dataset
    address: Address
    data: str = ""
    """The key of the dataset's source."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    """All that this visitor can choose from."""
    group_by: str = "auto"
    kept: Storage = field(default_factory=lambda: Storage({}))
    memory: ComputeCache = field(default_factory=lambda: ComputeCache(8))
    """For packed views. Visitors share one only for saved results that the host offers."""
    jobs: int = 1
    rivals: Mapping[str, Rival] = field(default_factory=dict)
    """Those that the visitor has uploaded, by their keys."""
    takes_uploads: bool = False
    live: bool = True
    """False while the sweep is yet to come: views then show the one setting."""
    offline: dict[str, tuple[list[str], str]] | None = None
    """For a page with no server, gathers the options that the browser must switch between."""

    def but(self, changes: Mapping[str, str]) -> Self:
        """The same with some parameters changed."""
        parameters = {**self.address.parameters, **changes}
        return replace(self, address=Address(parameters, self.address.defaults))

    def for_option(
        self, name: str, options: Collection[str], chosen: str, make: Callable[[str], Any]
    ) -> Any:
        """What is made for the chosen option. With no server, a look-up of it for every option."""
        if self.offline is None:
            return make(chosen)
        self.offline[name] = list(options), chosen
        return build_lookup({name: len(options)}, list(map(make, options)))

    @cached_property
    def child(self) -> str:
        return self.address.read(
            "child", self.dataset.resolve_child_name, self.dataset.child_names[0]
        )

    @cached_property
    def period(self) -> str:
        return self.address.read(
            "period", normalize_period, self.dataset.get_default_period(self.child)
        )

    @property
    def language(self) -> str:
        if self.dataset.corpus:
            return self.dataset.corpus.children[self.child].language
        return self.dataset.saved_results[self.child].about.language

    @cached_property
    def inputs(self) -> dict[str, Corpus]:
        """The visitor's other uploads, which the model can be given to hear."""
        uploads = {key: source for key, source in self.sources.items() if source.uploaded}
        corpora = {key: upload.last_opened.corpus for key, upload in uploads.items()}
        return {key: corpus for key, corpus in corpora.items() if corpus and key != self.data}

    @cached_property
    def input_from(self) -> Child | Corpus | None:
        def parse(name: str) -> Child | Corpus | None:
            if not name:
                return None
            source = self.inputs.get(name) or self.dataset.require_corpus().child(name)
            return None if source is self.dataset.require_corpus().children[self.child] else source

        return self.address.read("input-from", parse, "")

    @cached_property
    def records(self) -> dict[str, Record]:
        """What the browser keeps for each child. Saved results cannot be changed, so have none."""
        children = self.dataset.corpus.children if self.dataset.corpus else {}
        return {name: self.kept.record(child, self.group_by) for name, child in children.items()}

    @cached_property
    def corrections(self) -> Corrections:
        """Those of the kept corrections that apply to the recordings that are here."""
        by_child = {}
        for name, record in self.records.items():
            if record.corrected:
                child = self.dataset.require_corpus().children[name]
                key = "corrections", child, *record.entries.items()
                by_child[name] = self.memory(key, partial(_corrections_that_apply, record, child))
        return {name: by_scheme for name, by_scheme in by_child.items() if by_scheme}

    @cached_property
    def scheme_name(self) -> str:
        def parse(text: str) -> str:
            name = Choices.from_options({"scheme": text}).get_scheme(self.language).name
            if not SCHEMES[name].suits(self.language):
                raise MosaicError(
                    f"the {name} scheme cannot code {get_language_name(self.language)}"
                )
            return name

        if not self.dataset.corpus:
            return self.address.read(
                "scheme", parse, self.dataset.saved_results[self.child].scheme_name
            )
        stored_name = Address(self.records[self.child].choices).read("scheme", parse, "")
        return self.address.read("scheme", parse, stored_name)

    @cached_property
    def scheme(self) -> type[Scheme]:
        return SCHEMES[self.scheme_name]

    @cached_property
    def choice_texts(self) -> Address:
        """The choices of the child that is shown, as they were typed or linked."""
        return self._choice_texts(self.child, self.input_from)

    @cached_property
    def choices(self) -> Choices:
        return self._read_choices(self.child, self.choice_texts, self.input_from)

    @cached_property
    def results(self) -> Results:
        results = self.dataset.get_results(
            self.child, self.choices, self.corrections, self.input_from
        )
        return results.under(self.scheme_name)

    @property
    def has_whole_words(self) -> bool:
        """Whether there are whole utterances to show, and not only their openings."""
        return self.dataset.corpus is not None

    @property
    def study(self) -> Study:
        """For what needs transcripts."""
        return self.study_of(self.child, self.input_from)

    def choices_of(self, child: str, input_from: Child | Corpus | None = None) -> Choices:
        return self._read_choices(child, self._choice_texts(child, input_from), input_from)

    def study_of(self, child: str, input_from: Child | Corpus | None = None) -> Study:
        choices = self.choices_of(child, input_from)
        study = self.dataset.get_study(child, choices, self.corrections, input_from)
        return study.under(self.scheme_name)

    def results_of(self, child: str, input_from: Child | Corpus | None = None) -> Results:
        """Any child of the data, with its own choices; and by default with its own input."""
        choices = self.choices_of(child, input_from)
        results = self.dataset.get_results(child, choices, self.corrections, input_from)
        return results.under(self.scheme_name)

    @cached_property
    def asked(self) -> Setting:
        """Its exposure may be `match`."""
        rule = RULES[self.address.choice("learning", RULES, DEFAULT_RULE)]
        values = {
            parameter.key: self.address.choice(parameter.key, parameter.stops, parameter.default)
            for parameter in rule.retraining_parameters
        }

        def with_seed(text: str) -> Setting:
            setting = Setting.of(rule.name, text, **values)
            if not (self.dataset.corpus or set(setting.seeds) <= set(rule.seeds)):
                raise MosaicError(f"seed {setting.seed} needs transcripts")
            return setting

        setting = self.address.read("seed", with_seed, ALL_SEEDS)
        stops = {slider.key: self._stop(slider, setting) for slider in rule.swept_parameters}
        return setting.but(**stops)

    @cached_property
    def setting(self) -> Setting:
        """With a stop for its exposure: the last, where there is no child speech to match."""
        if self.asked.exposure == MATCH and not self.results.get_period(self.period).mlu:
            return replace(self.asked, exposure=self.asked.rule.exposure.stops[-1])
        return self.results.resolve_exposure(self.asked, self.period)

    @cached_property
    def kind(self) -> str:
        scheme = self.scheme
        return self.address.choice("category", scheme.get_kinds(), scheme.headline)

    @property
    def sliders(self) -> dict[str, tuple[str, ...]]:
        """The stops of those that the view's figures must follow."""
        if not self.live:
            return {}
        return {slider.key: slider.stops for slider in self.asked.rule.swept_parameters}

    def between_stops(self) -> dict[str, str]:
        """For each slider whose value in the address is not one of its stops, the nearest stop."""
        nearest = {}
        setting = self.asked
        for slider in setting.rule.swept_parameters:
            text = self.address.get(slider.key).strip().lower()
            stop = setting.to_options()[slider.key]
            if text not in ("", stop) and slider.key not in self.address.refusals:
                size = self.results.get_input_size(setting)
                if slider.get_position(text, size) != slider.get_position(stop, size):
                    nearest[slider.key] = stop
        return nearest

    def cached(self, key: Hashable, make: Callable[[], str]) -> str:
        """For a part of a view. If it differs between positions of the sliders, so must its key."""
        fixed = replace(self.asked, strictness="", exposure="") if self.live else self.asked
        every_childs_choices = tuple(map(self.choices_of, self.records))
        choices = every_childs_choices, self.choices, repr(self.corrections)
        source = self.sources.get(self.data), self.group_by
        whose = source, self.child, self.scheme_name, self.input_from, self.period
        return self.memory((key, whose, choices, fixed, self.live, *self.rivals), make)

    def _choice_texts(self, child: str, input_from: Child | Corpus | None) -> Address:
        """A link's choices are for every child, as a command's are, and lie over the kept ones."""
        texts = self.records[child].choices if self.records else {}
        if input_from:  # the speaker is one of those in the recordings that are heard
            texts = {
                name: text for name, text in texts.items() if not name.startswith("input-speaker")
            }
        for name in PER_CHILD_OPTIONS:
            if name in self.address.parameters and (name != "child-name" or child == self.child):
                texts.pop(name + EARLIER, None)
                texts[name] = self.address.parameters[name]
        return Address(texts)

    def _read_choices(
        self, child: str, texts: Address, input_from: Child | Corpus | None
    ) -> Choices:
        def parse(name: str, text: str) -> str:
            choices = Choices.from_options({name: text})
            if not self.dataset.corpus:
                self.dataset.get_results(child, choices)  # saved results refuse any other choice
            elif name == "input-speaker" and text:
                heard = input_from or self.dataset.corpus.children[child]
                sources = heard.children.values() if isinstance(heard, Corpus) else [heard]
                labels = {source.resolve_speaker(text) for source in sources}
                return labels.pop() if len(labels) == 1 else text
            return text

        names = (name for name in PER_CHILD_OPTIONS if name in texts.parameters)
        return Choices.from_options(
            {name: texts.read(name, partial(parse, name), "") for name in names}
        )

    def _stop(self, slider: Parameter, setting: Setting) -> str:
        def parse(text: str) -> str:
            text = text.strip().lower()
            if text in slider.stops or (text == MATCH and slider is setting.rule.exposure):
                return text
            size = self.results.get_input_size(setting)
            return slider.find_nearest_grid_value(slider.get_position(text, size), size)

        return self.address.read(slider.key, parse, slider.default)


def _corrections_that_apply(record: Record, child: Child) -> dict[str, dict[str, str]]:
    """By scheme, the corrections of utterances that the child says, to categories that exist."""
    said = build_spelling_map(child)
    by_scheme = {}
    for name, scheme in SCHEMES.items():
        stored = record.corrections(name).items()
        categories = [*scheme.categories, OUT_OF_SCOPE]
        valid = {text: category for text, category in stored if category in categories}
        if corrections := resolve_spellings(valid, said):
            by_scheme[name] = corrections
    return by_scheme
