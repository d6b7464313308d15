"""Fills the page's template from the warehouse, and writes the file."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import vl_convert

from kotokura.report import candidates, evidence, findings, runs, wording
from kotokura.report.figures import fonts, gallery
from kotokura.report.steps import step_lines
from kotokura.warehouse import Warehouse, catalogue, sharing
from kotokura.warehouse.catalogue import Filters
from kotokura.warehouse.destinations import exporting
from kotokura.warehouse.errors import counted

_TITLE = "Word vectors, grammar and people"
# The font is cut down to the page's characters, so it goes in last, in this place.
_FONT_PLACE = "/* font */"


def export_page(
    warehouse: Warehouse, to: Path, filters: Filters = Filters(), *, replace: bool = False
) -> list[str]:
    """Returns notes for the user."""
    html = _template().render(
        css=_FONT_PLACE + _source("page.css"), script=_script(), **_contents(warehouse, filters)
    )
    html = html.replace(_FONT_PLACE, fonts.font_face(html), 1)
    with exporting(warehouse, to.parent, replace=replace) as drafts:
        drafts.add(to).write_text(html, "utf-8")
    return [f"Wrote {to}."]


def _contents(warehouse: Warehouse, filters: Filters) -> dict[str, Any]:
    run = runs.to_draw(warehouse, filters)
    run_figures = gallery.run_figures(warehouse, run) if run else []
    steps = sharing.steps(warehouse, filters.study)
    return {
        "name": f"Study {filters.study}" if filters.study else _TITLE,
        "notice": catalogue.generated_notice(warehouse, filters.study),
        "corpora": sharing.records(warehouse, "corpora"),
        "sections": findings.sections(warehouse, filters),
        "run": run,
        "candidates": candidates.of_run(warehouse, run.model, run.pair_set) if run else None,
        "remarks": findings.remarks(warehouse, filters),
        "run_figures": {each.name: each for each in run_figures},
        "pairs": evidence.explain_run(warehouse, run) if run else [],
        "experiments": gallery.experiment_figures(warehouse, filters),
        "comparisons": gallery.comparison_figures(warehouse, filters),
        "studies": gallery.study_figures(warehouse, filters),
        "retrieval": sharing.records(warehouse, "retrieval_scores", filters),
        "steps": step_lines(steps),
        "versions": _versions(steps),
    }


def _versions(steps: list[dict[str, Any]]) -> list[str]:
    """Each library that a step used, with its version."""
    found = []
    for step in steps:
        versions = json.loads(step["versions"])
        found += [f"{name} {version}" for name, version in versions.items() if name != "rules"]
    return list(dict.fromkeys(found))


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"number": wording.number, "counted": counted}
    environment.globals["interval"] = wording.with_interval
    return environment.from_string(_source("page.html"))


def _script() -> str:
    vega = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    return vega.replace("</script", r"<\/script") + "\n" + _source("page.js")


def _source(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")
