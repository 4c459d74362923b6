"""Streamlit's part: it serves the page, and carries messages and their answers.

No Streamlit widget, page or query parameter is ever set, since a slow run would then write an older
view back over a newer one.
"""

from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mosaic.dashboard import room
from mosaic.dashboard.answering import answer
from mosaic.dashboard.messages import Message, Place
from mosaic.dashboard.visitor import Visitor
from mosaic.views import bundle

_BROWSER = Path(__file__).with_name("browser")
_ASKING = bundle.script(_BROWSER / "asking.js")
_HEARING = (_BROWSER / "hearing.js").read_text(encoding="utf-8")
_STYLE = bundle.STYLE + (_BROWSER / "frame.css").read_text(encoding="utf-8")


def serve() -> None:
    """One run of the app: take the browser's latest message, and answer it."""
    # Declaring a folder as a component is the way to serve a file that every host supports.
    folder = declare_component("plotly", str(bundle.PLOTLY.parent))  # type: ignore[attr-defined]
    start = {"plotly": f"component/{folder.name}/{bundle.PLOTLY.name}", "style": _STYLE}
    asking = st.components.v2.component("mosaic_asking", js=_ASKING, isolate_styles=False)
    said = asking(key="asking", data=start, on_message_change=lambda: None).get("message")
    # Streamlit would keep it, with any piece of an upload, long after the visitor has gone.
    del st.session_state["asking"]
    hearing = st.components.v2.component("mosaic_hearing", js=_HEARING, isolate_styles=False)
    hearing(key="hearing", data=answer(_visitor(), Message.of(said) if said else _first_message()))


def _first_message() -> Message:
    """The browser has said nothing yet, but its address has come with the page."""
    _, _, page = urlsplit(st.context.url or "").path.rpartition("/")
    return Message(0, Place.of({"page": page, "parameters": st.query_params.to_dict()}))


def _visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    visitor: Visitor = st.session_state["visitor"]
    if context := get_script_run_ctx():
        room.watch(context.session_id, visitor)
    return visitor
