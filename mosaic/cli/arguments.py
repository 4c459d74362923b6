"""The commands' arguments and options, with their help."""

import argparse
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NoReturn

# Imported only for the selected command, by which time Ctrl+C is handled.
lazy from mosaic.coding.choices import Choices
lazy from mosaic.coding.schemes import BUILT_IN_SCHEME_NAMES, SCHEMES
lazy from mosaic.corpus.child_grouping import GROUPINGS
lazy from mosaic.model import DEFAULT_RULE, RULES, Parameter, Rule, group_parameters_by_key

CHILDREN_TABLES = {
    "fits": "each child's fit under the model and each baseline",
    "proportions": "each child's proportion of each category",
    "rules": "fits under each learning rule",
    "development": "fits across the fifths of the recordings",
    "standings": "every rule and baseline under every scheme",
    "case": "Pine et al.'s test of pronoun case and agreement",
}
_CORPUS_HELP = (
    "CHAT (.cha) files, a directory, a zip, a childes-db CSV, plain text or saved results; "
    "or the shipped demo:manchester, demo:languages or demo:practice (synthetic)."
)
_CHOICES_SECTION = "input and coding options"
_MODEL_SECTION = "model options"


class Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line, and whose options state their defaults."""

    def __init__(self, **parser_options: Any) -> None:
        super().__init__(**parser_options)
        self.default_help_overrides: Mapping[str, str] = {}
        """By flag, the description of each default that is specific to this command."""
        self._sections: dict[str, argparse._ArgumentGroup] = {}

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")

    def add_option(
        self, *flags: str, help: str, default_help: str = "", section: str = "", **options: Any
    ) -> None:
        """Call `add_argument` with `flags` and `options`, under the heading `section` if given.

        `help` is literal text. `default_help` describes the default, and is appended to it.
        """
        if default_help := self.default_help_overrides.get(flags[-1], default_help):
            help = f"{help.removesuffix('.')} (default: {default_help})."
        if section and section not in self._sections:
            self._sections[section] = self.add_argument_group(section)
        container = self._sections.get(section, self)
        container.add_argument(*flags, help=help.replace("%", "%%"), **options)


def add_plugin_option(parser: Parser) -> None:
    parser.add_option(
        "--plugin",
        action="append",
        default=[],
        metavar="FILE.py",
        help="Load the learning RULE or coding SCHEME that this Python file defines. Repeatable.",
    )


def add_corpus_arguments(parser: Parser, nargs: str = "+") -> None:
    parser.add_option("corpus", nargs=nargs, metavar="CORPUS", help=_CORPUS_HELP)
    _add_child_options(parser)
    _add_choice_options(parser)


def _add_child_options(parser: Parser) -> None:
    parser.add_option(
        "--child",
        metavar="NAME",
        help="Select the child with this name.",
        default_help="the only child; required if there are several",
    )
    groupings = "; ".join(f"{name}: {label.lower()}" for name, label in GROUPINGS.items())
    parser.add_option(
        "--group-by",
        choices=GROUPINGS,
        default="auto",
        metavar="METHOD",
        help=f"Assign recordings to children by METHOD. {groupings}.",
        default_help="auto",
    )


def _add_choice_options(parser: Parser) -> None:
    plugin_schemes = [name for name in SCHEMES if name not in BUILT_IN_SCHEME_NAMES]
    for choice in fields(Choices):
        help = choice.metadata["help"]
        if choice.name == "scheme" and plugin_schemes:
            help += f" From plugins: {', '.join(plugin_schemes)}."
        parser.add_option(
            f"--{choice.name.replace('_', '-')}",
            action="append" if choice.default == () else "store",
            metavar=choice.metadata["kind"],
            help=help,
            default_help=str(choice.default or ""),
            section=_CHOICES_SECTION,
        )
    parser.add_option(
        "--corrections",
        metavar="FILE",
        help="Override the automatic coding with a CSV of child,utterance,category.",
        section=_CHOICES_SECTION,
    )
    parser.add_option(
        "--input-from",
        action="append",
        metavar="SOURCE",
        help="Train the model on the input of another child in the corpus, or on the transcripts "
        "or text at this path. Repeatable, for several files.",
        default_help="the child's own input",
        section=_CHOICES_SECTION,
    )
    parser.add_option(
        "--for",
        dest="child_choices",
        action="append",
        default=[],
        nargs=2,
        metavar=("CHILD", "CHOICE=VALUE"),
        help="Set an input or coding option, other than the period and the scheme, for one child "
        "only, as in --for Adam input-speaker=Father. Repeatable.",
        section=_CHOICES_SECTION,
    )


def add_model_options(parser: Parser) -> None:
    parser.add_option(
        "--learning",
        metavar="RULE",
        help=f"Use this learning rule: {', '.join(RULES)}.",
        default_help=DEFAULT_RULE,
        section=_MODEL_SECTION,
    )
    parser.add_option(
        "--seed",
        default="all",
        help="Seed a stochastic rule with this whole number, or use all for the mean over its "
        "seeds. Listed utterances come from the first seed.",
        default_help="all",
        section=_MODEL_SECTION,
    )
    for key, declarations in group_parameters_by_key().items():
        parser.add_option(
            f"--{key}", metavar="VALUE", help=_describe_key(declarations), section=_MODEL_SECTION
        )


def _describe_key(declarations: list[tuple[Rule, Parameter]]) -> str:
    """Return the help for one parameter key: its meaning, and its values and default by rule."""
    rule_names_by_values: dict[str, list[str]] = {}
    for rule, parameter in declarations:
        values = f"{parameter.allowed_values} (default: {parameter.default})"
        rule_names_by_values.setdefault(values, []).append(rule.name)
    sentences = list(dict.fromkeys(parameter.help for _, parameter in declarations))
    for values, rule_names in rule_names_by_values.items():
        sentences.append(f"For {', '.join(rule_names)}: {values}.")
    return " ".join(sentences)


def add_rival_option(parser: Parser) -> None:
    parser.add_option(
        "--rival",
        action="append",
        default=[],
        metavar="FILE",
        help="Also score another model's output: a text file with one utterance per line, or a "
        "directory with a file for each child. Repeatable.",
    )


def add_output_options(parser: Parser) -> None:
    parser.add_option(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="Write to FILE. An existing file is replaced only if it is of the same kind.",
    )
    parser.add_option(
        "--credit",
        default="",
        metavar="TEXT",
        help="Record TEXT as the corpus's citation and licence.",
    )


def add_dashboard_arguments(parser: Parser) -> None:
    parser.add_option(
        "corpus", nargs="*", metavar="CORPUS", help=_CORPUS_HELP, default_help="demo:manchester"
    )
    _add_child_options(parser)
    parser.add_option(
        "--port",
        type=int,
        help="Listen on this port, from 1 to 65535.",
        default_help="8501, or the next free port",
    )


def add_compare_options(parser: Parser) -> None:
    parser.add_option("--json", action="store_true", help="Print JSON instead of tables.")


def add_landscape_options(parser: Parser) -> None:
    parser.add_option(
        "--category",
        metavar="NAME",
        help="Add a column for the model's proportion of this category or group of categories, "
        "such as optional-infinitive.",
    )
    parser.add_option(
        "--unbeaten",
        action="store_true",
        help="List only the settings that are Pareto-optimal in fit, coverage and output size.",
    )


def add_predictions_options(parser: Parser) -> None:
    parser.add_option(
        "--samples",
        type=int,
        metavar="SEED",
        help="Instead, draw the paper's two random samples of the model's output, each of the "
        "child's sample size. SEED is a whole number.",
    )


def add_children_options(parser: Parser) -> None:
    tables = "; ".join(f"{name}: {summary}" for name, summary in CHILDREN_TABLES.items())
    parser.add_option(
        "--table",
        choices=CHILDREN_TABLES,
        default="fits",
        metavar="TABLE",
        help=f"Print TABLE. {tables}.",
        default_help="fits",
    )


def add_languages_arguments(parser: Parser) -> None:
    add_corpus_arguments(parser, nargs="*")


def add_verbs_options(parser: Parser) -> None:
    parser.add_option(
        "--pool",
        action="store_true",
        help="Pool all the children who share the language of --child, or else of the first child.",
    )


def add_explain_arguments(parser: Parser) -> None:
    parser.add_option(
        "utterance", metavar="UTTERANCE", help='The utterance to explain, such as "her does".'
    )


def add_network_arguments(parser: Parser) -> None:
    parser.add_option("phrase", metavar="PHRASE", help="The word or phrase to look up.")


def add_produce_options(parser: Parser) -> None:
    parser.add_option(
        "--starting-with",
        action="append",
        default=[],
        metavar="WORD",
        help="List only the utterances whose first word is WORD. Repeatable.",
        default_help="all utterances",
    )


def add_code_arguments(parser: Parser) -> None:
    parser.add_option(
        "file", metavar="FILE", help="Text with one utterance per line; - reads standard input."
    )
    parser.add_option(
        "--corpus",
        nargs=1,
        metavar="CORPUS",
        help="Take the subjects and verbs from this corpus.",
        default_help="pronouns, parents' names and the shipped English verbs",
    )
    _add_child_options(parser)
    _add_choice_options(parser)


def add_audit_options(parser: Parser) -> None:
    parser.add_option(
        "--everything",
        action="store_true",
        help="Also list the utterances that the scheme does not analyse.",
    )


def add_utterances_options(parser: Parser) -> None:
    parser.add_option(
        "--speaker",
        choices=["input", "child"],
        default="input",
        help="Print the model's input, or the child's speech.",
        default_help="input",
    )
    parser.add_option(
        "--question-marks", action="store_true", help="End each question with a question mark."
    )


def add_save_options(parser: Parser) -> None:
    for flag, noun, names in (
        ("--rules", "learning rules", RULES),
        ("--schemes", "coding schemes", SCHEMES),
    ):
        parser.add_option(
            flag,
            metavar="NAMES",
            help=f"Save results for these {noun}, separated by commas: {', '.join(names)}.",
            default_help="all",
        )
