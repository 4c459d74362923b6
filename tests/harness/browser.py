"""Starting the app and working it in Chromium, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

ROOT = Path(__file__).parents[2]
LAPTOP = [sys.executable, "-m", "mosaic", "dashboard"]
PATIENCE = 90_000  # milliseconds
expect.set_options(timeout=PATIENCE)


def hosted(script="app.py", python=sys.executable):
    return [str(python), "-m", "streamlit", "run", str(script)]


def find_chromium():
    names = ["chromium", "chromium-browser", "google-chrome", "chrome"]
    return os.environ.get("MOSAIC_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


class Server(NamedTuple):
    url: str
    process: subprocess.Popen


@contextmanager
def serving(command, cwd=ROOT, port=0, **environment):
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    flag = "--port" if "dashboard" in command else "--server.port"
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
    process = subprocess.Popen(
        [*map(str, command), flag, str(port)], cwd=cwd, env=environment, stdout=subprocess.DEVNULL
    )
    url = f"http://127.0.0.1:{port}"
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not _answers(url):
            assert process.poll() is None, "no server"
            assert time.monotonic() < deadline, "no server"
            time.sleep(0.02)
        yield Server(url, process)
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


def _answers(url):
    try:
        return build_opener(ProxyHandler({})).open(f"{url}/_stcore/health", timeout=5).status == 200
    except OSError:
        return False


DRAWN = """() => document.querySelector('.mosaic[aria-busy="false"] h1')
  && [...document.querySelectorAll('.plot')].every(plot => plot.querySelector('.main-svg'))"""
_PIXEL = """(chart, [x, y]) => {
  const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect();
  return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
}"""
_THUMB = 16  # pixels


class Visit:
    """One visitor, in a browser profile of their own."""

    drawn = DRAWN

    def __init__(self, browser, url, width=1400, height=1000, theme="light", touch=False, tab=None):
        """With `tab`, another visit, this is a second tab in that one's profile."""
        self.url, self.touch = url, touch
        screen = {"viewport": {"width": width, "height": height}, "color_scheme": theme}
        self.context = tab.context if tab else browser.new_context(**screen, has_touch=touch)
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.new_page()
        # A quick run leaves no trace in the page, so finished runs are counted on the wire.
        self.runs, self.received, self.faults = 0, 0, []
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._count))
        self.page.on("pageerror", lambda fault: self.faults.append(fault))
        self.main = self.page.locator(".mosaic > main")
        self.scroller = self.page.get_by_test_id("stMain")

    def open(self, path=""):
        self.page.goto(path if path.startswith("http") else f"{self.url}/{path}")
        self.settle()
        return self

    def _count(self, frame):
        message = ForwardMsg.FromString(frame)
        finished = message.WhichOneof("type") == "script_finished"
        self.runs += finished and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        self.received += len(frame)

    @contextmanager
    def rerun(self):
        """Afterwards, waits until the page shows what was done inside."""
        yield
        self.settle()

    def settle(self):
        for _ in range(2):  # the browser takes up messages in batches
            self.page.evaluate(
                "new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)))"
            )
            self.page.wait_for_function(self.drawn)
        assert not self.faults
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        assert "went wrong in MOSAIC" not in self.text

    @property
    def text(self):
        return self.main.inner_text()

    @property
    def parameters(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def slider(self, label):
        return self.page.get_by_role("slider", name=label)

    def slide(self, label, key):
        self.slider(label).focus()
        with self.rerun():
            self.page.keyboard.press(key)

    def place_of(self, label, stop):
        """Where on the screen a slider's stop is, by its number."""
        slider = self.slider(label)
        box, last = slider.bounding_box(), int(slider.get_attribute("max"))
        return box["x"] + _THUMB / 2 + (box["width"] - _THUMB) * stop / last, box["y"] + box[
            "height"
        ] / 2

    @contextmanager
    def dragging(self, label, stop):
        """Inside, the slider is held at a stop, by mouse or by a finger."""
        start, end = (
            self.place_of(label, at) for at in (int(self.slider(label).input_value()), stop)
        )
        tools = self.context.new_cdp_session(self.page)

        def finger(kind, *points):
            touches = [{"x": x, "y": y} for x, y in points]
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

        if self.touch:
            finger("touchStart", start)
            for part in 0.3, 0.6, 1:
                finger("touchMove", (start[0] + part * (end[0] - start[0]), end[1]))
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=3)
        expect(self.slider(label)).to_have_value(str(stop))
        self.settle()
        yield
        finger("touchEnd") if self.touch else self.page.mouse.up()

    def box(self, label):
        """A box of options. On a phone, the sidebar is opened for it."""
        if self.page.locator("aside details:not([open])").count():
            self.page.locator("aside summary").click()
        return self.page.get_by_role("combobox", name=label, exact=True)

    def chosen(self, label):
        return self.box(label).evaluate("box => box.selectedOptions[0].text")

    def pick(self, label, option):
        """Chooses, and does not wait for the page."""
        self.box(label).select_option(label=option)

    def choose(self, label, option):
        with self.rerun():
            self.pick(label, option)

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label)
        box.fill(text)
        with self.rerun():
            box.blur()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).locator("visible=true").first

    def press(self, name):
        with self.rerun():
            self.button(name).tap() if self.touch else self.button(name).click()

    def go(self, title):
        with self.rerun():
            self.page.get_by_role("link", name=title, exact=True).first.click()

    def chart(self, title):
        return self.page.get_by_role("img", name=title).first

    def trace(self, chart, name):
        return self.chart(chart).evaluate("(c, name) => c.data.find(t => t.name === name)", name)

    def point(self, title, x, y):
        chart = self.chart(title)
        chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
        return chart.evaluate(_PIXEL, [x, y])

    def click_chart(self, title, x, y):
        point = self.point(title, x, y)
        with self.rerun():
            self.page.touchscreen.tap(*point) if self.touch else self.page.mouse.click(*point)

    def download(self, name):
        with self.page.expect_download() as download:
            self.button(name).click()
        return download.value.suggested_filename, Path(download.value.path()).read_bytes()

    def send(self, files, which=0):
        """Files as a dict of names and bytes, or a folder's path."""
        if isinstance(files, dict):
            files = [{"name": n, "mimeType": "", "buffer": data} for n, data in files.items()]
        self.page.locator("input[type=file]").nth(which).set_input_files(files)

    def upload(self, files, which=0):
        """Sends files, and waits until they are read or refused."""
        self.send(files, which)
        self.settle()

    @property
    def toast(self):
        return self.page.locator(".mosaic-status")
