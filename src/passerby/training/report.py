"""One HTML file with the curves, the timing, the verdicts and the worst mistakes."""

import base64
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter

from passerby.files import write_text
from passerby.training import layout
from passerby.training.gates import Verdict, read_json


def write_report(task: str, verdicts: Sequence[Verdict], fppi: float) -> None:
    files, curve = layout.of(task), None
    own = files.evaluation / "own"
    if task != "places":
        figure = det_figure({"this model": pd.read_csv(files.det_curve)})
        curve = _data_uri("svg+xml", _svg(figure))
    pages = Environment(
        loader=PackageLoader("passerby.training"), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["percent"] = lambda share: "none" if share is None else f"{share:.1%}"
    page = pages.get_template("report.html.j2").render(
        task=task,
        verdicts=verdicts,
        fppi=fppi,
        curve=curve,
        timing=read_json(files.timing),
        steps=read_json(files.step_times)["steps"],
        simulated=_details(files.evaluation),
        own=_details(own) if own.exists() else None,
    )
    write_text(files.report, page)


def _details(folder: Path) -> Any:
    details = read_json(folder / "details.json")
    for pictures in details["pictures"].values():
        for picture in pictures:
            picture["uri"] = _data_uri("webp", (folder / picture["file"]).read_bytes())
    return details


def det_figure(curves: Mapping[str, pd.DataFrame]) -> Figure:
    figure = Figure(figsize=(6.4, 4.4), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.loglog(curve.fppi, curve.miss_rate.clip(lower=1e-3), label=name)
    axes.set_yticks([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set(xlabel="false positives per image", ylabel="miss rate", ylim=(0.01, 1))
    axes.grid(which="both", alpha=0.25)
    if len(curves) > 1:
        axes.legend(fontsize="small")
    return figure


def _svg(figure: Figure) -> bytes:
    content = io.BytesIO()
    with rc_context({"svg.hashsalt": "passerby"}):
        figure.savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
