"""The charts follow the sliders in the browser, by mouse, touch and keyboard."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import mosaic
from mosaic import Setting
from tests.harness.browser import Visit

THRESHOLD, AMOUNT, BARS = "Link threshold", "Amount of input", "Model and child"
PHONE = {"width": 390, "height": 760, "touch": True}


def shows(page, found):
    page.sees(f"Fit{found.fit:.1f}")
    page.sees(found.sentence())
    shares = found.table()["model"].tolist()
    assert page.trace(BARS, "Model")["x"] == pytest.approx(shares, abs=1e-4)


def in_view(page, element):
    box = element.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.page.viewport_size["height"]


@pytest.mark.core
@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "touch"])
def test_in_mid_drag_the_charts_are_what_the_command_gives_and_the_server_is_idle(visit, screen):
    command = "-m mosaic compare demo:manchester --child Anne --threshold 40 --json"
    summary = json.loads(subprocess.check_output([sys.executable, *command.split()]))
    counts, total = summary["model"]["counts"], summary["model"]["total"]
    shares = [sum(counts[each] for each in group) / total for group in mosaic.GROUPS.values()]
    page = visit(**screen)
    page.chart(BARS).evaluate("chart => chart.scrollIntoView({block: 'center'})")
    runs = page.runs
    with page.rerun(), page.dragging(THRESHOLD, 39):
        assert page.trace(BARS, "Model")["x"] == pytest.approx(shares, abs=1e-4)
        page.sees(f"Fit{summary['fit']:.1f}")
        page.sees(f"(n = {total:,})")
        assert in_view(page, page.slider(THRESHOLD))
        assert in_view(page, page.chart(BARS))
        assert page.runs == runs
        assert "threshold" not in page.parameters
    assert page.parameters["threshold"] == "40"
    page.sees("--threshold 40")


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "touch"])
def test_a_scheme_with_contexts_follows_a_drag(visit, manchester, screen):
    page = visit("compare?scheme=omissions", **screen)
    anne = manchester["Anne"].under("omissions")
    with page.rerun(), page.dragging(THRESHOLD, 39):
        shows(page, mosaic.compare(anne, Setting.of(threshold=40)))


def test_a_phones_first_screen_has_the_sliders_and_the_bars(visit):
    page = visit(**PHONE)
    assert in_view(page, page.slider(THRESHOLD))
    assert in_view(page, page.chart(BARS))


def test_the_other_live_views_follow_a_drag(visit, manchester):
    page, setting = visit("landscape"), Setting.of(threshold=40)
    with page.rerun(), page.dragging(THRESHOLD, 39):
        page.sees(f"Fit{mosaic.compare(manchester['Anne'], setting).fit:.1f}")
        assert page.chart("Fit").evaluate("chart => chart.layout.shapes[0].xanchor") == 39

    page.go("Development")
    table = mosaic.development(
        manchester["Anne"], setting.but(threshold=5), ["optional-infinitive"]
    )
    with page.rerun(), page.dragging(THRESHOLD, 4):
        drawn = page.trace("Optional infinitive, by age", "Model")["y"]
        assert drawn == pytest.approx(table["model"].tolist(), abs=1e-4)

    page.go("Children")
    there = (
        mosaic.compare(each, Setting.of(threshold=5, amount="20%")) for each in manchester.values()
    )
    with page.rerun(), page.dragging(AMOUNT, 9):
        drawn = page.trace("Optional infinitive", "Model")["x"]
        assert drawn == pytest.approx(
            [e.get_measure("optional-infinitive") for e in there], abs=1e-3
        )


def test_a_held_key_moves_the_charts_and_the_server_hears_once(visit, manchester):
    page = visit()
    page.slider(THRESHOLD).focus()
    runs = page.runs
    for _ in range(5):
        page.page.keyboard.down("ArrowRight")
    shows(page, mosaic.compare(manchester["Anne"], Setting.of(threshold=20)))
    assert page.runs == runs
    assert page.slider(THRESHOLD).get_attribute("aria-valuetext") == "20"
    with page.rerun():
        page.page.keyboard.up("ArrowRight")
    assert page.parameters["threshold"] == "20"
    with page.rerun():
        page.page.go_back()
    shows(page, mosaic.compare(manchester["Anne"]))


def playing(page, start="?amount=2%25"):
    page.open(start).button("Play").click()
    page.page.wait_for_function("s => s.value > 3", arg=page.slider(AMOUNT).element_handle())


def test_play_sweeps_the_input_and_can_be_paused(visit):
    playing(page := visit())
    page.press("Pause")
    assert 6 < int(page.parameters["amount"][:-1]) < 100
    page.open("?amount=90%25").button("Play").click()
    page.sees("--amount 100%")


def test_any_other_control_ends_play_where_it_is(visit, manchester):
    page = visit()
    for action in (
        lambda: page.slide(AMOUNT, "ArrowRight"),
        lambda: page.slide(THRESHOLD, "ArrowRight"),
        lambda: page.click_chart("Optional infinitive, by threshold", 40, 0.3),
        lambda: page.choose("Learning rule", "First word (2000)"),
    ):
        playing(page)
        action()
        page.button("Play").wait_for()
        asked = {k: v for k, v in page.parameters.items() if k not in ("data", "child")}
        assert page.slider(AMOUNT).get_attribute("aria-valuetext") == asked["amount"] != "2%"
        shows(page, mosaic.compare(manchester["Anne"], Setting.of(**asked)))
    playing(page)
    page.choose("Learning rule", "Both edges (2015)")
    shows(page, mosaic.compare(manchester["Anne"], Setting.of("both-edges")))


def test_a_pin_keeps_a_model_while_setting_rule_and_child_change(visit, manchester):
    page, pinned = (
        visit("?threshold=30"),
        mosaic.compare(manchester["Anne"], Setting.of(threshold=30)),
    )
    page.press("Pin")
    page.slide(THRESHOLD, "End")
    off = mosaic.compare(manchester["Anne"], Setting.of(threshold="off"))
    page.sees(f"Change in fit{off.fit - pinned.fit:+.1f}")
    page.choose("Child", "Ruth")
    page.choose("Learning rule", "Both edges (2015)")
    other = visit(page.page.url)
    assert other.trace(BARS, "Pinned")["x"] == pytest.approx(
        pinned.table()["model"].tolist(), abs=1e-4
    )
    other.press("Unpin")
    assert other.trace(BARS, "Pinned") is None


def test_on_a_phone_the_sliders_stay_in_view(visit):
    page = visit(**PHONE)
    page.choose("Period", "Whole period")
    page.scroller.evaluate("main => main.scrollTo(0, 1300)")
    assert 0 < page.slider("Link threshold").bounding_box()["y"] < 120


def test_the_legend_of_a_pinned_model_is_not_cut_off(visit):
    chart = visit("?pin=threshold%3Doff", width=1366, height=768).chart("Model and child")
    assert chart.locator(".legend").bounding_box()["y"] >= chart.bounding_box()["y"]


def test_compare_fits_one_screen(visit):
    page = visit(width=1366, height=768)
    charts, sliders = page.page.locator(".plot").all(), page.page.get_by_role("slider").all()
    assert (len(charts), len(sliders)) == (3, 2)
    assert all(in_view(page, each) for each in charts + sliders)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "touch"])
def test_a_row_picks_its_category_at_once_and_a_curve_moves_its_slider(visit, manchester, screen):
    page = visit(**screen)
    for row, category in (2, "case"), (3, "other"), (2, "case"):
        page.click_chart(BARS, 0.9, row)  # far from its short bar
        assert page.parameters["category"] == category
    page.sees("Examples: case")
    page.click_chart("Case, by amount", 24, 0.02)
    shows(page, mosaic.compare(manchester["Anne"], Setting.of(amount="50%")))


def test_a_double_click_is_a_click(visit):
    page = visit()
    with page.rerun():
        page.page.mouse.dblclick(*page.point(BARS, 0.5, 2))
    page.sees("Case, by threshold")


def test_a_cell_of_the_landscape_or_a_row_of_its_table_moves_both_sliders(visit, manchester):
    page = visit("landscape")
    page.click_chart("Fit", 39, 19)
    assert (page.parameters["threshold"], page.parameters["amount"]) == ("40", "40%")
    box = page.chart("Fit").bounding_box()
    page.page.mouse.click(box["x"] + box["width"] - 50, box["y"] + 200)  # on the colour bar
    assert (page.parameters["threshold"], page.parameters["amount"]) == ("40", "40%")
    star = page.trace("Fit", "Best")
    x, y = page.point("Fit", star["x"][0], star["y"][0])
    page.page.mouse.click(x + 9, y - 7)
    by_star = page.parameters
    page.click_chart("Fit", 39, 19)
    page.press("Go there")
    assert page.parameters == by_star
    best = mosaic.unbeaten(mosaic.landscape(mosaic.compare(manchester["Anne"]))).iloc[0]
    assert all(page.parameters[key] == best[key] for key in ("threshold", "amount"))
    page.sees(f"Fit{best['fit']:.1f}")


def test_the_exported_page_works_offline_and_keeps_its_view(visit, browser, manchester, tmp_path):
    name, data = visit("?child=Liz&threshold=30").download("Download a page that needs no server")
    (tmp_path / name).write_bytes(data)
    page, asked = Visit(browser, ""), []
    page.context.set_offline(True)
    page.page.on("request", lambda request: asked.append(request.url.partition(":")[0]))
    page.page.goto((tmp_path / name).as_uri())
    page.settle()
    with page.dragging(AMOUNT, 24):
        shows(
            page, found := mosaic.compare(manchester["Liz"], Setting.of(threshold=30, amount="50%"))
        )
    page.page.mouse.click(*page.point(BARS, 0.9, 2))
    page.page.reload()
    page.settle()
    shows(page, found)
    page.sees("Case, by threshold")
    page.sees("Pareto-optimal settings")
    expect(page.page.get_by_role("link", name="CC BY-NC-SA 3.0")).to_be_visible()
    assert set(asked) <= {"file", "blob"}
    page.context.close()


def test_the_exported_page_has_the_pin_and_only_controls_that_work(visit, manchester, tmp_path):
    page = visit("?child=Ruth&learning=both-edges&passes=33&period=fifth-1&pin=threshold%3D9")
    name, data = page.download("Download a page that needs no server")
    (tmp_path / name).write_bytes(data)
    page.page.goto((tmp_path / name).as_uri())
    page.press("Match the child")
    shows(page, mosaic.compare(manchester["Ruth"], Setting.of("both-edges"), "fifth-1"))
    assert page.trace(BARS, "Pinned")
    assert "the child has only" in page.text
    assert "Use the whole period" not in page.text
    assert "Pin keeps" not in page.text
