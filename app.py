"""The dashboard."""

import ctypes
from contextlib import suppress

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mosaic.dashboard import wire

_MMAP_THRESHOLD = -3  # the C library's number for this option
_LARGE_BLOCK = 128 * 1024  # bytes

# On Linux, large blocks then go back to the system when freed. Otherwise each thread keeps its own.
with suppress(OSError):
    ctypes.CDLL("libc.so.6").mallopt(_MMAP_THRESHOLD, _LARGE_BLOCK)


def main() -> None:
    st.set_page_config("MOSAIC", layout="wide")
    wire.serve()


def refuse_puts(inner: ASGIApp) -> ASGIApp:
    """Files come by the page's own connection, so Streamlit's route for them can stay shut."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = PlainTextResponse("Upload refused", 413) if scope.get("method") == "PUT" else inner
        await answer(scope, receive, send)

    return guarded


# With a plain script, Streamlit would run the files in pages/ by themselves, and write the address.
app = st.App(main, middleware=[Middleware(refuse_puts)])
