"""The command, at the foot of a page, that gives the same figures as the page."""

from collections.abc import Mapping

from mosaic import plugin_loader
from mosaic.analysis.provenance import Provenance
from mosaic.coding.choices import PER_CHILD_OPTIONS
from mosaic.corpus import Child
from mosaic.corpus.child_metadata import get_directory_name
from mosaic.views.selection import Selection
from mosaic.views.shell_words import command_line

CORRECTIONS_FILE = "mosaic-corrections.csv"
_OF_TRANSCRIPTS = ("input-from", *PER_CHILD_OPTIONS)


def build_command(selection: Selection, name: str, provenance: Provenance, *more: str) -> str:
    """Return the command line `name` that reproduces what `provenance` describes."""
    options = {}
    if provenance.child and len(selection.dataset.child_names) > 1:
        options["child"] = selection.child
    for option, value in provenance.options.items():
        if option not in _OF_TRANSCRIPTS:
            options[option] = value
    flags = as_flags(options)
    if selection.dataset.corpus:  # saved results were made with their choices, and take no others
        flags += flags_of_transcripts(selection, provenance)
    data = selection.sources[selection.data].arguments
    return mosaic_command(name, *data, *more, *flags)


def mosaic_command(*words: str) -> str:
    """A command needs the plugins that this server was started with."""
    line = ["mosaic", *words]
    for file in plugin_loader.loaded_files:
        line += ["--plugin", file]
    return command_line(line)


def as_flags(options: Mapping[str, str]) -> list[str]:
    flags = []
    for name, value in options.items():
        flags += [f"--{name}", value]
    return flags


def flags_of_transcripts(selection: Selection, provenance: Provenance) -> list[str]:
    """The options that read and code the transcripts as they are here."""
    with_other_input = "input-from" in provenance.options
    if provenance.child:
        child = selection.dataset.require_corpus().children[selection.child]
        flags = as_flags(_naming(child) | selection.choices.to_options())
    else:
        flags = _flags_of_every_child(selection, with_other_input)
    if with_other_input and selection.input_from:
        upload = selection.sources.get(selection.address.get("input-from"))
        arguments = upload.arguments if upload else [selection.input_from.name]
        for argument in arguments:
            flags += ["--input-from", argument]
    if selection.group_by != "auto":
        flags += ["--group-by", selection.group_by]
    if provenance.corrections:
        flags += ["--corrections", CORRECTIONS_FILE]
    return flags


def _flags_of_every_child(selection: Selection, with_other_input: bool) -> list[str]:
    """A choice that all the children share is given once, and any other with `--for`."""
    by_child = {
        child: selection.choices_of(child).to_options() for child in selection.dataset.child_names
    }
    if with_other_input:
        for options in by_child.values():
            options.pop("input-speaker", None)
    shared = by_child[selection.child]
    for options in by_child.values():
        shared = {name: value for name, value in shared.items() if options.get(name) == value}
    if len(by_child) > 1:
        shared.pop("child-name", None)
    flags = as_flags(shared)
    for child, options in by_child.items():
        for name, value in options.items():
            if name not in shared:
                flags += ["--for", child, f"{name}={value}"]
    return flags


def _naming(child: Child) -> dict[str, str]:
    """On disk, the folder of a nameless child's files would name it."""
    is_named = (
        child.stated_name or child.first_name or get_directory_name(child.recordings[0].location)
    )
    return {} if is_named else {"child-name": "unknown"}
