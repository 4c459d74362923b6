"""From a place in the app to all that the browser draws there, or to one of its downloads."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

from mosaic.corpus.child_grouping import GROUPINGS
from mosaic.dashboard.host import HOST
from mosaic.dashboard.messages import Place
from mosaic.dashboard.visitor import Visitor
from mosaic.dashboard.work import one_line
from mosaic.errors import MosaicError
from mosaic.paths import PROJECT_DIRECTORY
from mosaic.plugins import wrap_plugin_errors
from mosaic.results.transcripts.precompute import precompute_grids
from mosaic.views import frame, notices
from mosaic.views.address import EARLIER, Address
from mosaic.views.controls import button
from mosaic.views.corpus import page as corpus
from mosaic.views.document import Node, View, pack, warning
from mosaic.views.kept import Edits, Storage
from mosaic.views.pages import FIRST_PAGE, FIRST_PAGE_ALSO, PAGES
from mosaic.views.selection import Selection, other_data
from mosaic.views.sidebar import sidebar

UPLOAD = "upload-"
"""Starts the key of each upload."""


@dataclass
class Screen:
    side: str
    main: list[str]
    """Packed parts, in order."""
    view: View = field(default_factory=View)
    tidy: dict[str, str | None] = field(default_factory=dict)
    """Changes that leave the view as it is. The browser makes them only if it is still there."""
    edits: Edits = field(default_factory=dict)


def page_of(place: Place) -> str:
    return place.page if place.page in PAGES else FIRST_PAGE


def data_of(place: Place) -> str:
    """A page that has no data of the visitor's choosing is always about the shipped results."""
    if not PAGES[page_of(place)].controls:
        return HOST.shipped_data
    return dict(place.parameters).get("data") or HOST.first_data


def select(visitor: Visitor, place: Place) -> Selection:
    sources, data = visitor.sources, data_of(place)
    if data not in sources:
        raise MosaicError(_not_here(data))
    page = PAGES[page_of(place)]
    source = sources[data]
    first_choices = HOST.first_choices if data == HOST.first_data else {}
    defaults = {**page.defaults, **first_choices}
    parameters = dict(place.parameters) if page.controls else {}
    if source.saved and "one-seed" in page.controls:  # only the first seed's words are saved
        parameters.pop("seed", None)
    address = Address(parameters, defaults)
    group_by = address.choice("group-by", GROUPINGS, "auto")
    dataset = replace(source.open(group_by), session_study_cache=visitor.bench)
    if source.uploaded:
        dataset = replace(dataset, study_cache=visitor.bench)
    is_shared = source.saved and not visitor.uploads
    memory = HOST.views if is_shared else visitor.views
    kept = Storage(dict(place.kept or ()))
    selection = Selection(dataset, address, data, sources, group_by, kept, memory, HOST.jobs)
    return replace(selection, rivals=visitor.rivals, takes_uploads=bool(HOST.upload_limits))


def draw(visitor: Visitor, place: Place, meanwhile: Callable[[Screen], None]) -> Screen:
    """A page that needs every setting counted is first drawn for the current one."""
    try:
        selection = select(visitor, place)
    except MosaicError as error:
        return _without_data(visitor, place, one_line(error))
    if PAGES[page_of(place)].swept and not _is_swept(selection):
        screen = _screen(place, replace(selection, live=False))
        if not screen.view.parts:
            return screen
        meanwhile(screen)
        precompute_grids([selection.results], [selection.asked])
    return _screen(place, selection)


def download(visitor: Visitor, place: Place, key: str) -> tuple[str, bytes]:
    view = _view_of(page_of(place))(select(visitor, place))
    if key not in view.downloads:
        raise MosaicError("the view that you had chosen by then has no such file")
    return view.downloads[key].make()


def waiting(visitor: Visitor, place: Place) -> Screen:
    """For a browser that has nothing else to show yet."""
    page = page_of(place)
    side = sidebar(data_of(place), visitor.sources, None, PAGES[page].controls.split())
    return Screen(side, [frame.top(page)])


def _is_swept(selection: Selection) -> bool:
    try:
        return selection.results.is_precomputed(selection.asked)
    except MosaicError:
        return True  # there is nothing to sweep, and the page will say why


def _screen(place: Place, selection: Selection) -> Screen:
    page = page_of(place)
    controls = PAGES[page].controls.split()
    head = []
    view = View()
    faults: list[Node] = []
    if page == "corpus":
        head = [corpus.uploaders(HOST.upload_limits), corpus.head(selection, HOST.upload_limits)]
    try:
        with wrap_plugin_errors():
            view = _view_of(page)(selection)
    except Exception as error:
        faults.append(warning(one_line(error)))
    side = sidebar(selection.data, selection.sources, selection, controls)
    if place.page not in (*PAGES, *FIRST_PAGE_ALSO):
        faults.append(warning(f"There is no page called “{place.page[:60]}”."))
    is_report = page == "corpus" and corpus.section_of(selection) == "report"
    cautions = list(notices.of_the_data(selection, controls, with_cautions=not is_report))
    link = frame.link_with_choices(selection) if "child" in controls else None
    above = [*notices.of_the_link(selection), *cautions]
    if head:  # on the Corpus page, a fault is in one section
        parts = [pack(*above), *head, pack(*faults), *view.parts]
    else:
        parts = [pack(*above, *faults), *view.parts]
    main = [frame.top(page), *parts, frame.foot(view, link)]
    return Screen(side, main, view, _tidy(selection) if controls else {}, _claims(selection))


def _without_data(visitor: Visitor, place: Place, reason: str) -> Screen:
    """Other data is never shown in place of what was asked for."""
    screen = waiting(visitor, place)
    offer = button(f"Show {visitor.sources[HOST.first_data].label}", **other_data(HOST.first_data))
    screen.main += [pack(warning(reason, offer)), corpus.uploaders(HOST.upload_limits), pack()]
    return screen


def _tidy(selection: Selection) -> dict[str, str | None]:
    """The address names the data and the child, and drops what it no longer needs."""
    address = selection.address
    tidy: dict[str, str | None] = {"data": selection.data, "child": selection.child}
    for parameter in address.parameters:
        if parameter.endswith(EARLIER):
            tidy[parameter] = None
            name = parameter.removesuffix(EARLIER)
            if not address.get(name):
                tidy[name] = None
    return {
        parameter: value
        for parameter, value in tidy.items()
        if parameter.removesuffix(EARLIER) not in address.refusals
    }


def _claims(selection: Selection) -> Edits:
    """A record learns of each set of recordings that its child is seen with."""
    edits = Edits()
    for record in selection.records.values():
        if not record.is_empty:
            edits |= record.claim()
    return edits


@cache
def _view_of(page: str) -> Callable[[Selection], View]:
    view: Callable[[Selection], View] = runpy.run_path(
        str(PROJECT_DIRECTORY / "pages" / f"{page}.py")
    )["view"]
    return view


def _not_here(data: str) -> str:
    if data.startswith(UPLOAD):
        return (
            "This address is for an upload that is not here. An upload is seen only in the tab "
            "that sent it, and has been freed if that tab was reloaded or lost the server for "
            "long. Send it again, and any corrections and choices that this browser kept will apply"
        )
    return (
        f"This link is to data that is not here (“{data[:60]}”). "
        "Ask the sender for the transcripts or their saved results, and add them here"
    )
