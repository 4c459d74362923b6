"""After any actions, at any speed, everything shows the last choices."""

import csv
import random
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

import mosaic
from mosaic.corpus.periods import PERIODS
from mosaic.model import RULES
from mosaic.views.pages import PAGES
from tests.harness.browser import serving

DATA = {"manchester": "Manchester (saved)", "practice": "Practice (synthetic)"}
CHILDREN = {"manchester": ["Anne", "Becky", "Liz", "Ruth"], "practice": ["Alpha", "Beta"]}
BOXES = {
    "period": ("Period", {name: PERIODS[name] for name in ("whole", "first-half", "latter-half")}),
    "learning": ("Learning rule", {n: RULES[n].title for n in ("every-word", "first-word")}),
    "questions": ("Questions in the input", {"heard": "Heard", "dropped": "Dropped"}),
}
START = {
    "page": "compare",
    "data": "manchester",
    "child": "Anne",
    "period": "latter-half",
    "learning": "every-word",
    "threshold": "15",
    "amount": "100%",
    "questions": "heard",
    "pin": None,
}
OF_THE_MODEL = ["child", "period", "learning", "threshold", "amount", "questions"]


class Careless:
    """Acts without waiting, and keeps a plain record of what has been chosen."""

    def __init__(self, visit, dice):
        self.visit, self.dice, self.history = visit, dice, [START]
        self.asked_for, self.arrived = [], []
        visit.page.on("download", lambda download: self.arrived.append(download))

    @property
    def now(self):
        return self.history[-1]

    def chose(self, **changes):
        self.history.append(self.now | changes)

    def another(self, key, values):
        return self.dice.choice([each for each in values if each != self.now[key]])

    def data(self):
        data = self.another("data", DATA)
        self.visit.pick("Data", DATA[data])
        self.chose(data=data, child=CHILDREN[data][0], pin=None)

    def child(self):
        self.visit.pick("Child", child := self.another("child", CHILDREN[self.now["data"]]))
        self.chose(child=child)

    def box(self):
        key, (label, titles) = self.dice.choice(list(BOXES.items()))
        self.visit.pick(label, titles[value := self.another(key, titles)])
        self.chose(**{key: value})

    def tab(self):
        page = self.another("page", ["compare"] * 5 + ["landscape", "explain", "predictions"])
        self.visit.page.get_by_role("link", name=PAGES[page].title, exact=True).first.click()
        self.chose(page=page)

    def slider(self):
        slider = self.dice.choice(RULES["every-word"].swept_parameters)
        at = slider.stops.index(self.now[slider.key])
        step = -1 if at == len(slider.stops) - 1 else self.dice.choice([-1, 1]) if at else 1
        self.visit.slider(slider.label).press("ArrowRight" if step > 0 else "ArrowLeft")
        self.chose(**{slider.key: slider.stops[at + step]})

    def pin(self):
        model = {key: self.now[key] for key in OF_THE_MODEL}
        if self.now["page"] == "compare" and model != self.now["pin"]:
            self.visit.button("Pin").click()
            self.chose(pin=model)

    def download(self):
        if self.now["page"] == "compare":
            self.visit.button("Download the shares and measures").click()
            self.asked_for.append(sorted((key, self.now[key]) for key in OF_THE_MODEL))

    def back(self):
        if len(self.history) > 1:
            self.visit.page.go_back(wait_until="commit")
            self.history.pop()

    def act(self):
        usual = [self.child, self.box, self.tab, self.slider, self.pin, self.download]
        self.dice.choice([*usual * 3, self.data, self.back])()


def with_defaults(parameters, data):
    defaults = START | {"child": CHILDREN[data][0]}
    return {key: parameters.get(key) or defaults[key] for key in OF_THE_MODEL}


def check(user, results):
    visit, now = user.visit, user.now
    visit.settle()
    chosen, address = {key: now[key] for key in OF_THE_MODEL}, visit.parameters
    assert (urlsplit(visit.page.url).path[1:] or "compare") == now["page"]
    assert (address["data"], with_defaults(address, now["data"])) == (now["data"], chosen)
    pin = address.get("pin") and with_defaults(dict(parse_qsl(address["pin"])), now["data"])
    assert pin == now["pin"]

    assert (visit.chosen("Data"), visit.chosen("Child")) == (DATA[now["data"]], now["child"])
    for key, (label, titles) in BOXES.items():
        assert visit.chosen(label) == titles[now[key]]

    assert PAGES[now["page"]].question in visit.text
    assert now["child"] in visit.text
    command = visit.main.locator("pre").inner_text().splitlines()[0]
    flags = ["child", "learning", "questions"]
    if now["page"] != "landscape":
        flags += ["threshold", "amount"]
    assert all(f"--{key} {now[key]}" in command for key in flags), command
    if now["page"] == "compare":
        setting = mosaic.Setting.of(**{key: now[key] for key in OF_THE_MODEL[2:]})
        assert (
            mosaic.compare(results[now["child"]], setting, now["period"]).sentence() in visit.text
        )


def settings_of(download):
    row = next(csv.DictReader(Path(download.path()).read_text("utf-8-sig").splitlines()))
    return sorted((key, row[f"setting:{key}"]) for key in OF_THE_MODEL)


@pytest.mark.parametrize("seed", [0, 1])
def test_random_actions_on_a_slow_server(visit, manchester, practice, seed):
    results = manchester | {name: mosaic.Study(practice.child(name)) for name in ("Alpha", "Beta")}
    with serving([sys.executable, "-m", "tests.browser.slowed", "run", "app.py"]) as server:
        user = Careless(visit("", server), dice := random.Random(seed))
        for _ in range(20):
            for _ in range(dice.randint(4, 20)):
                user.act()
            check(user, results)
        while len(user.arrived) < len(user.asked_for):
            user.visit.page.wait_for_event("download")
        assert sorted(map(settings_of, user.arrived)) == sorted(user.asked_for) != []
