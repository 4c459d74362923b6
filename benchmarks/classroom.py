"""Latency for thirty concurrent users doing the lab on a public server, relative to one user.

Thirty browsers would saturate this machine, whereas students have their own. So each client
sends the browser's WebSocket messages itself, and is timed until the server's last response.
"""

import json
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import Any
from urllib.parse import parse_qsl

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from benchmarks.measurement import Measurement, build_ratio
from mosaic import MANCHESTER, open_results
from tests.harness.browser import ROOT, hosted, serving

USER_COUNT = 30
MAX_PAUSE_S = 20  # a real class is about five times slower
SINGLE_USER_RUN_COUNT = 3


class WebSocketClient:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._message_number = 0
        self._cached_keys: set[str] = set()
        self._request_component_id = ""
        self._run_script(BackMsg(rerun_script=ClientState()))

    def time_view_request(self, page: str, query: str) -> float:
        """Request `page` with `query`, and return the seconds until the view is complete."""
        start = time.perf_counter()
        view = {"page": page, "parameters": dict(parse_qsl(query)), "kept": {}}
        while (response := self._request_view(view))["progress"]:
            pass
        if not response["main"]:
            raise RuntimeError(f"the server returned an empty view for {page}?{query}")
        return time.perf_counter() - start

    def _request_view(self, view: object) -> Any:
        self._message_number += 1
        message = {"number": self._message_number, "view": view, "has": list(self._cached_keys)}
        state = json.dumps({"message": message | {"requests": [], "upload": None}})
        request = BackMsg()
        request.rerun_script.widget_states.widgets.add(
            id=self._request_component_id, json_value=state
        )
        response = self._run_script(request)["view"]
        self._cached_keys.update(response["packed"])
        return response

    def _run_script(self, request: BackMsg) -> Any:
        self._connection.send(request.SerializeToString())
        components = {}
        while True:
            reply = ForwardMsg.FromString(self._connection.recv(decode=False))
            if reply.HasField("script_finished"):
                break
            component = reply.delta.new_element.bidi_component
            components[component.component_name] = component
        self._request_component_id = components["mosaic_asking"].id
        return json.loads(components["mosaic_hearing"].json)


def read_lab_views() -> list[tuple[str, str]]:
    """Return the page and query of each link in docs/lab.md, in order of first use."""
    text = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8")
    links = re.findall(r"^\[(.+)\]: http://[^/]+/(\w+)\?(.*)", text, re.MULTILINE)
    links.sort(key=lambda link: text.index(f"][{link[0]}]"))
    return [(page, query) for _, page, query in links]


def run_lab(url: str, children: list[str], max_pause_s: float, seed: int) -> list[float]:
    """Return the seconds for each lab view, and then for a comparison of one of `children`."""
    rng = Random(seed)
    child = rng.choice(children)
    stream_url = f"{url.replace('http', 'ws')}/_stcore/stream"
    durations = []
    with connect(stream_url, max_size=None, proxy=None, compression=None) as connection:
        client = WebSocketClient(connection)
        for page, query in [*read_lab_views(), ("compare", f"child={child}")]:
            time.sleep(rng.uniform(0, max_pause_s))
            durations.append(client.time_view_request(page, query))
    return durations


def run_labs_concurrently(seeds: range, max_pause_s: float) -> list[float]:
    """Return the request durations of one user per seed, all on one new server."""
    with serving(hosted()) as server, ThreadPoolExecutor(len(seeds)) as executor:
        run_user = partial(run_lab, server.url, list(open_results(MANCHESTER)), max_pause_s)
        return [*durations for durations in executor.map(run_user, seeds)]


def get_90th_percentile(durations: list[float]) -> float:
    return quantiles(durations, n=10)[-1]


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    single_user_durations = [
        *run_labs_concurrently(range(seed, seed + 1), 2) for seed in range(SINGLE_USER_RUN_COUNT)
    ]
    concurrent_durations = run_labs_concurrently(range(USER_COUNT), MAX_PAUSE_S)
    description = "Thirty visitors doing the lab, their slowest tenth of clicks / one visitor's"
    measurement = build_ratio(
        description,
        get_90th_percentile(concurrent_durations),
        get_90th_percentile(single_user_durations),
        3,
    )
    max_concurrent_s, max_single_s = max(concurrent_durations), max(single_user_durations)
    max_detail = f"the very slowest took {max_concurrent_s:.1f} s and {max_single_s:.1f} s"
    yield measurement._replace(detail=f"{measurement.detail}; {max_detail}")
