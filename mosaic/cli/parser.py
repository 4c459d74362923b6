"""The entry point of the `mosaic` command, and its table of subcommands."""

import argparse
import gc
import io
import signal
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NoReturn

from mosaic import __version__, plugin_loader
from mosaic.cli import arguments
from mosaic.cli.arguments import (
    Parser,
    add_corpus_arguments,
    add_model_options,
    add_output_options,
    add_plugin_option,
    add_rival_option,
)
from mosaic.errors import MosaicError
lazy from mosaic.cli.terminal import execute_command

_SIGNAL_EXIT_OFFSET = 128  # by convention, a signal's exit status is this plus its number
_DESCRIPTION = """\
MOSAIC, a model of children's acquisition of syntax. It learns from the input
in CHILDES transcripts, and its output is compared with the child's speech."""
_EPILOG = """\
Run "mosaic COMMAND --help" for a command's options. For example:
  mosaic compare demo:manchester --child Anne"""


@dataclass(frozen=True)
class Command:
    """A subcommand, implemented by `run_<name>` in `mosaic.cli.<module>_commands`.

    Attributes:
        argument_adders: The functions that add its arguments to a parser, in order.
        default_help_overrides: By flag, the description of each default that is specific to it.
    """

    name: str
    module: str
    summary: str
    argument_adders: Sequence[Callable[[Parser], None]]
    default_help_overrides: Mapping[str, str] = frozendict()


_CORPUS_AND_MODEL = add_corpus_arguments, add_model_options
_ALL_CHILDREN = frozendict({"--child": "all children"})

COMMANDS_BY_TASK = {
    "explore interactively": [
        Command(
            "dashboard",
            "corpus",
            "Serve the dashboard on 127.0.0.1.",
            [arguments.add_dashboard_arguments],
            {"--child": "choose in the dashboard"},
        ),
    ],
    "compare the model with one child": [
        Command(
            "compare",
            "comparison",
            "Compare the child's error rates with the model and baselines.",
            [*_CORPUS_AND_MODEL, add_rival_option, arguments.add_compare_options],
        ),
        Command(
            "development",
            "comparison",
            "Compare error rates in each fifth of the recordings (CSV).",
            [*_CORPUS_AND_MODEL, add_rival_option],
        ),
        Command(
            "predictions",
            "comparison",
            "List Wexler's predictions with the observed counts (CSV).",
            [*_CORPUS_AND_MODEL, arguments.add_predictions_options],
        ),
        Command(
            "landscape",
            "comparison",
            "List fit (RMSE) and coverage over the parameter grid (CSV).",
            [*_CORPUS_AND_MODEL, arguments.add_landscape_options],
        ),
        Command(
            "sweep",
            "comparison",
            "Count each category over the parameter grid (CSV).",
            _CORPUS_AND_MODEL,
        ),
    ],
    "compare across children, languages and verbs": [
        Command(
            "children",
            "children",
            "List each child's fit under the model and baselines (CSV).",
            [*_CORPUS_AND_MODEL, arguments.add_children_options, add_rival_option],
            _ALL_CHILDREN,
        ),
        Command(
            "claims",
            "comparison",
            "Test the claims of Croker, Pine & Gobet's 2000 paper (CSV).",
            [add_corpus_arguments],
            {"--child": "the first child, beside a summary of all"},
        ),
        Command(
            "languages",
            "comparison",
            "Compare rates of non-finite utterances by language (CSV).",
            [arguments.add_languages_arguments, add_model_options],
            {
                **_ALL_CHILDREN,
                "corpus": "only the shipped children",
                "--learning": "both-edges",
                "--period": "each MLU stage",
            },
        ),
        Command(
            "verbs",
            "comparison",
            "Relate each verb's error rate to its use in the input (CSV).",
            [*_CORPUS_AND_MODEL, arguments.add_verbs_options],
            {"--learning": "both-edges", "--period": "whole"},
        ),
    ],
    "inspect the model": [
        Command(
            "explain",
            "utterance",
            "Explain how the model produces an utterance, or why it cannot.",
            [*_CORPUS_AND_MODEL, arguments.add_explain_arguments],
        ),
        Command(
            "network",
            "utterance",
            "List a node's overlaps and generative links (CSV).",
            [*_CORPUS_AND_MODEL, arguments.add_network_arguments],
        ),
        Command(
            "produce",
            "utterance",
            "List every utterance that the model produces (CSV).",
            [*_CORPUS_AND_MODEL, arguments.add_produce_options],
        ),
    ],
    "check the transcripts and their coding": [
        Command(
            "report",
            "corpus",
            "Summarise a corpus, and check its coding.",
            [add_corpus_arguments],
            _ALL_CHILDREN,
        ),
        Command(
            "utterances",
            "corpus",
            "Print the cleaned utterances, one per line.",
            [add_corpus_arguments, arguments.add_utterances_options],
        ),
        Command(
            "audit",
            "utterance",
            "List the child's coded utterances, with reasons (CSV).",
            [add_corpus_arguments, arguments.add_audit_options],
        ),
        Command(
            "forms",
            "utterance",
            "List each verb form with its finiteness class (CSV).",
            [add_corpus_arguments],
        ),
        Command(
            "code",
            "utterance",
            "Code each utterance in a text file (CSV).",
            [arguments.add_code_arguments],
        ),
    ],
    "save and share": [
        Command(
            "save",
            "corpus",
            "Save results that can be used without the transcripts.",
            [*_CORPUS_AND_MODEL, add_output_options, arguments.add_save_options],
            _ALL_CHILDREN,
        ),
        Command(
            "export",
            "comparison",
            "Write an interactive HTML page that needs no server.",
            [*_CORPUS_AND_MODEL, add_output_options],
        ),
    ],
}
COMMANDS = {command.name: command for group in COMMANDS_BY_TASK.values() for command in group}


class _CommandParser(Parser):
    """Adds its arguments only if selected, so that `mosaic --help` imports no rule or scheme."""

    def __init__(self, command: Command, **parser_options: Any) -> None:
        super().__init__(description=command.summary, **parser_options)
        self._command = command
        self.default_help_overrides = command.default_help_overrides

    def parse_known_args(self, *args: Any, **kwargs: Any) -> Any:
        for add_arguments in *self._command.argument_adders, add_plugin_option:
            add_arguments(self)
        return super().parse_known_args(*args, **kwargs)


def _parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = Parser(
        prog="mosaic",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description=f"{_DESCRIPTION}\n\n{_format_command_list()}",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"mosaic {__version__}")
    subparsers = parser.add_subparsers(
        prog="mosaic",
        dest="command_name",
        required=True,
        metavar="COMMAND",
        help=argparse.SUPPRESS,  # argparse cannot group subcommands, so the description lists them
        parser_class=_CommandParser,
    )
    for name, command in COMMANDS.items():
        subparsers.add_parser(name, command=command)
    return parser.parse_args(argv)


def _format_command_list() -> str:
    name_width = max(map(len, COMMANDS))
    blocks = []
    for task, commands in COMMANDS_BY_TASK.items():
        lines = [f"  {command.name:{name_width}}  {command.summary}" for command in commands]
        blocks.append("\n".join([f"{task}:", *lines]))
    return "\n\n".join(blocks)


def _load_plugins(argv: Sequence[str] | None) -> None:
    """Load each `--plugin` before the other options are parsed, since a rule adds options."""
    parser = Parser(prog="mosaic", add_help=False, allow_abbrev=False)
    add_plugin_option(parser)
    options, _ = parser.parse_known_args(argv)
    for path in options.plugin:
        plugin_loader.load_plugin_file(path)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv` (by default, `sys.argv[1:]`), and return its exit status."""
    try:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")
        _load_plugins(argv)
        options = _parse_arguments(argv)
        command = COMMANDS[options.command_name]
        module = import_module(f"mosaic.cli.{command.module}_commands")
        execute_command(getattr(module, f"run_{command.name}"), options)
    except MosaicError as error:
        print("mosaic:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _SIGNAL_EXIT_OFFSET + signal.SIGINT
    return 0


def script() -> NoReturn:
    """The console script: configure the process, run `main`, and exit with its status."""
    # SystemExit, unlike the default handler, removes temporary files and stops worker processes.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(_SIGNAL_EXIT_OFFSET + number))
    # Garbage collection during imports and at exit would take a fifth of a short run.
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    sys.exit(status)
