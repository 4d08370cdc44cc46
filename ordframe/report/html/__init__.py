"""Results as HTML: a self-contained page, or a fragment for a notebook."""

import base64
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

import jinja2

from ordframe import __version__
from ordframe.analysis import Analysis
from ordframe.analysis.explain import Explanation
from ordframe.analysis.regress import Regression
from ordframe.detection import Detection
from ordframe.evaluation.comparison import Comparison
from ordframe.evaluation.result import Evaluation
from ordframe.report import analysis as findings
from ordframe.report import comparison_tables as tables
from ordframe.report import detection, explanation, regression
from ordframe.report.console import literal
from ordframe.report.plots import pictures, render
from ordframe.report.plots.style import Picture
from ordframe.report.prose import Section, score_text
from ordframe.runtime.files import FilePath, atomic_write

_PIXELS_PER_INCH = 96


def fragment(result: object) -> str:
    """Return a result as one `div`, whose styles touch nothing outside it."""
    return _templates().get_template("report.html").render(_contents(result))


def save_page(result: object, path: FilePath, command: str | None = None) -> None:
    """Write a page that needs no other file and runs no script. `command` repeats the run."""
    page = _templates().get_template("page.html").render(_contents(result), command=command)
    with atomic_write(path) as file:
        file.write(page.encode())


def _contents(result: object) -> dict[str, Any]:
    drawn = pictures(result)
    if isinstance(result, Analysis):
        return _analysis(result, drawn)
    if isinstance(result, Explanation):
        summary = " ".join([f"An explanation of {result.model}.", *result.notes])
        return {"title": result.dataset, "summary": summary, "parts": _explained(result)}
    if isinstance(result, Regression):
        first, *others = regression.sections(result)
        parts = [(first, list(drawn.values())), *((section, []) for section in others)]
        return {"title": first.title, "parts": parts}
    section = _section(result)
    return {"title": section.title, "parts": [(section, list(drawn.values()))]}


def _analysis(analysis: Analysis, drawn: Mapping[str, Picture]) -> dict[str, Any]:
    def chosen(*kinds: str) -> list[Picture]:
        return [drawn[kind] for kind in kinds if kind in drawn]

    settings = {"target": analysis.target, **asdict(analysis.settings)}
    if found := analysis.detection:
        settings |= {"measure": found.measure, "scale": found.scale, "resamples": found.resamples}
    return {
        "title": analysis.dataset,
        "summary": findings.summary(analysis),
        "parts": [
            *((section, []) for section in findings.warning_sections(analysis)),
            (findings.order_section(analysis), chosen("order", "matrix")),
            (findings.models_section(analysis), chosen("comparison")),
            (findings.classes_section(analysis), chosen("confusion")),
            (findings.benefit_section(analysis), []),
            *(_explained(analysis.explanation) if analysis.explanation else ()),
        ],
        "method": findings.method(analysis),
        "settings": {
            name: ", ".join(value) if isinstance(value, list) else value
            for name, value in {**settings, "ordframe": __version__}.items()
            if value not in (None, [])
        },
    }


def _explained(found: Explanation) -> list[tuple[Section, list[Picture]]]:
    *columns, calibration = pictures(found).values()
    return [
        (explanation.columns_section(found), columns),
        (explanation.calibration_section(found), [calibration]),
    ]


def _section(result: object) -> Section:
    if isinstance(result, Detection):
        headline, *sentences = detection.sentences(result)
        notes = [*detection.definition(result), *result.notes]
        return Section(findings.ORDER_QUESTION, headline, sentences, notes=notes)
    if isinstance(result, Evaluation):
        scores = [[name, score_text(score, name)] for name, score in result.scores().items()]
        return Section(
            f"{result.model} on {result.dataset}",
            f"Accuracy: {score_text(result.accuracy, 'accuracy')}.",
            table=[["metric", "score"], *scores],
            notes=result.notes,
        )
    assert isinstance(result, Comparison)
    grid = tables.grid_of(tables.View(result, "accuracy", result.models[0], 0.05))
    rows = [grid.header, *grid.rows, *grid.totals]
    return Section("Models compared", grid.title, table=rows, notes=grid.notes)


def _data_url(picture: Picture) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(render([picture], 'svg')).decode()}"


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=literal,
    )
    templates.filters["data_url"] = _data_url
    templates.globals["pixels_per_inch"] = _PIXELS_PER_INCH
    return templates
