import re
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from kotokura.etl.analogy.run import run_analogies
from kotokura.report.figures.files import export_figures
from kotokura.report.page.writing import export_page
from kotokura.warehouse.catalogue import Filters
from tests.samples import add_model, add_pairs

HOSTILE = "</script><b>"
# What a figure's marks of one type were drawn from, and where.
MARKS = """([name, type]) => {
    const found = [];
    const walk = (mark) => (mark.items || []).forEach((item) => {
        if (mark.marktype === type && mark.role === "mark")
            found.push({...item.datum, px: item.x, py: item.y});
        (item.items || []).forEach(walk);
    });
    walk(document.querySelector(`[data-figure="${name}"]`).view.scenegraph().root);
    return JSON.parse(JSON.stringify(found));
}"""


@contextmanager
def browsing(path, width=1200):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": width, "height": 900}
        )
        faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on(
            "request",
            lambda each: each.url.startswith(("file:", "data:")) or faults.append(each.url),
        )
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]", timeout=120_000)
        yield page
        assert faults == []


def test_the_page_plots_the_views_numbers_offline(demo, demo_file):
    run = "WHERE method = '3cosadd'"
    with browsing(demo_file.with_suffix(".html")) as page:
        for figure, mark, columns, source in (
            ("matrix", "rect", "a, c, points", f"analogy_results {run}"),
            ("frequency", "symbol", "word, answer_occurrences, score_sum", f"entanglement {run}"),
            ("intersection", "symbol", "word, intersection, score_sum", f"entanglement {run}"),
            (
                "top-pairs",
                "rect",
                "word, intersection",
                f"entanglement {run} AND answer_rank <= 30",
            ),
            ("scores", "symbol", "mean_points, mean_points_low", f"analogy_scores {run}"),
            (
                "relevancy",
                "symbol",
                "relation, recollection, mean_share",
                "relevancy_by_recollection",
            ),
            (
                "precision",
                "symbol",
                "retriever, recall, precision",
                "precision_recall WHERE relation = 'synonymy'",
            ),
        ):
            marks = [
                each
                for each in page.evaluate(MARKS, [figure, mark])
                if figure != "top-pairs" or "answer" in each
            ]
            plotted = {tuple(each[column] for column in columns.split(", ")) for each in marks}
            assert plotted == set(demo.rows(f"SELECT {columns} FROM {source}")), figure
        assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
        dots = page.evaluate(MARKS, ["intersection", "symbol"])
        for pixel, column, slope in (("px", "intersection", 1), ("py", "score_sum", -1)):
            assert np.corrcoef([[each[key] for each in dots] for key in (pixel, column)])[
                0, 1
            ] == pytest.approx(slope)
        page.select_option("#pair", label="落ちる → 落ちない")
        assert "腑 に" in page.inner_text("[data-pair]:visible")
        page.locator('[data-figure="frequency"] .mark-symbol path').last.dispatch_event("click")
        assert dots[-1]["answer"] in page.inner_text("[data-pair]:visible")


def test_hostile_words_stay_text_and_a_phone_needs_no_sideways_scroll(warehouse, tmp_path):
    words = [HOSTILE + letter for letter in "abcd"]
    add_model(warehouse, HOSTILE, words, np.eye(4) + 1)
    add_pairs(warehouse, HOSTILE, [words[:2], words[2:]])
    run_analogies(warehouse)
    export_page(warehouse, tmp_path / "a.html")
    with browsing(tmp_path / "a.html", width=390) as page:
        assert f"{HOSTILE} on {HOSTILE}" in page.inner_text("#findings")
        [cell, _] = page.evaluate(MARKS, ["matrix", "rect"])
        x, y = page.evaluate("document.querySelector('[data-figure=matrix]').view.origin()")
        page.hover(
            "[data-figure=matrix] canvas",
            position={"x": x + cell["px"] + 9, "y": y + cell["py"] + 9},
        )
        assert f"top ten\t\n{cell['d']}" in page.inner_text("#vg-tooltip-element")
        assert page.locator("b").count() == page.locator("#people").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_figures_export_with_their_own_font_and_label(demo, tmp_path):
    for form in ("svg", "pdf", "png"):
        export_figures(demo, ["top-pairs"], tmp_path, Filters(), form)
    svg = (tmp_path / "top-pairs.svg").read_text()
    assert "Generated data" in svg and "@font-face" in svg
    assert len(re.findall(">[ぁ-鿿]+</text>", svg)) == 30
    assert b"NotoSansJP" in (tmp_path / "top-pairs.pdf").read_bytes()
    assert (tmp_path / "top-pairs.png").read_bytes().startswith(b"\x89PNG")
