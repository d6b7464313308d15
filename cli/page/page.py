"""The illustrated report: one file that works offline."""

import json
from importlib.resources import files
from pathlib import Path

import jinja2
import vl_convert

from kotokura.cli import explanation, findings, printing, status
from kotokura.cli.findings import records
from kotokura.cli.page import gallery, style
from kotokura.cli.page.figure import Record
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.destinations import exporting
from kotokura.warehouse.quoting import literal

_TITLE = "Word vectors, grammar and people"
_EXPOSE = "window.vegaEmbed = vegaEmbed;"
_FONT_PLACE = "/* font */"


def export_page(
    warehouse: Warehouse, to: Path, filters: Filters = Filters(), *, replace: bool = False
) -> list[str]:
    run = gallery.focus(warehouse, filters)
    steps = sharing.steps(warehouse, filters.study)
    sources = {
        name: (files(__package__) / f"page.{name}").read_text("utf-8")
        for name in ("html", "css", "js")
    }
    pages = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    pages.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    pages.filters |= {"number": printing.number, "bigram": explanation.bigram}
    html = pages.from_string(sources["html"]).render(
        name=f"Study {filters.study}" if filters.study else _TITLE,
        notice=catalogue.generated_notice(warehouse, filters.study),
        corpora=records(warehouse, "corpora"),
        sections=findings.sections(warehouse, filters),
        run=run,
        run_figures={each.name: each for each in gallery.run_figures(warehouse, run)}
        if run
        else {},
        pairs=_explanations(warehouse, run) if run else [],
        comparisons=gallery.comparison_figures(warehouse, filters),
        studies=gallery.study_figures(warehouse, filters),
        retrieval=records(warehouse, "retrieval_scores", filters),
        steps=status.summary(steps),
        versions=list(
            dict.fromkeys(
                f"{k} {v}"
                for step in steps
                for k, v in json.loads(step["versions"]).items()
                if k != "rules"
            )
        ),
        interval=printing.with_interval,
        css=_FONT_PLACE + sources["css"],
        script=vl_convert.javascript_bundle(_EXPOSE).replace("</script", r"<\/script")
        + "\n"
        + sources["js"],
    )
    with exporting(warehouse, to.parent, replace=replace) as drafts:
        drafts.add(to).write_text(html.replace(_FONT_PLACE, style.font_face(html), 1), "utf-8")
    return [f"Wrote {to}."]


def _explanations(warehouse: Warehouse, run: Filters) -> list[Record]:
    chosen = f"WITH chosen AS (FROM word_pairs WHERE pair_set = {literal(str(run.pair_set))})"
    where = f"WHERE model = {literal(str(run.model))} AND method = {literal(str(run.method))}"
    pairs: dict[int, Record] = {
        row["pair_id"]: row
        | {
            "sentences": [explanation.diagnosis(row), *explanation.evidence(row)],
            "wrong": [],
            "contexts": [],
        }
        for row in warehouse.records(
            f"{chosen} FROM diagnoses_for('chosen') {where} ORDER BY pair_id"
        )
    }
    for row in warehouse.records(
        f"{chosen} FROM wrong_answers_for('chosen') {where} ORDER BY wins DESC, wrong_answer"
    ):
        pairs[row["pair_id"]]["wrong"].append(row)
    for row in warehouse.records(
        f"{chosen} FROM compared_contexts('chosen') JOIN chosen USING (word, answer) ORDER BY rank"
    ):
        if row["pair_id"] in pairs:
            pairs[row["pair_id"]]["contexts"].append(row)
    return list(pairs.values())
