"""The study's two figures and its table."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from cycler import cycler
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from passerby.files import atomically, write_text
from passerby.training import layout
from passerby.training.gates import read_json
from passerby.training.report import det_figure

_SIZE_INCHES = (9, 5)
_COLOURS = [colormaps["tab10"](k) for k in range(10)]
_STYLES = cycler(linestyle=["-", "--", ":"]) * cycler(color=_COLOURS)
_MARKERS = "osD"
_COLUMNS = {
    "miss_rate": ("Missed", "{:.1%}"),
    "reasonable_miss_rate": ("Missed, little hidden", "{:.1%}"),
    "log_average_miss_rate": ("Log-average miss rate", "{:.1%}"),
    "mean_ms": ("Mean time", "{:.1f} ms"),
}


def write_results(folder: Path, titles: Mapping[str, str], fppi: float) -> str:
    """`titles` is by the name of each experiment's folder. Returns the table, in Markdown."""
    table = pd.DataFrame([_row(folder / name, title) for name, title in titles.items()])
    curves = {name: pd.read_csv(folder / name / layout.DEPTH.det_curve.name) for name in titles}
    with rc_context({"axes.prop_cycle": _STYLES}):
        _save(det_figure(curves), titles, folder / "det.png")
    _save(_time_figure(table, fppi), titles, folder / "time.png")
    write_text(folder / "results.csv", table.round(4).to_csv(index=False))
    write_text(folder / "results.md", markdown := _markdown(table))
    return markdown


def _row(folder: Path, title: str) -> dict[str, str | float]:
    accuracy = pd.Series(read_json(folder / layout.DEPTH.accuracy.name), dtype=float)
    return {
        "experiment": folder.name,
        "title": title,
        "miss_rate": 1 - accuracy.recall,
        "reasonable_miss_rate": 1 - accuracy.reasonable_recall,
        "log_average_miss_rate": accuracy.log_average_miss_rate,
        "mean_ms": read_json(folder / layout.DEPTH.timing.name)["mean_ms"],
    }


def _time_figure(table: pd.DataFrame, fppi: float) -> Figure:
    figure = Figure(layout="constrained")
    axes = figure.subplots()
    for number, row in enumerate(table.itertuples()):
        lap, colour = divmod(number, len(_COLOURS))
        marker = _MARKERS[lap % len(_MARKERS)]
        axes.plot(row.mean_ms, row.miss_rate, marker, color=_COLOURS[colour], markersize=8)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(
        xlabel="mean time for a frame on one core, ms",
        ylabel=f"miss rate at {fppi:g} false positives per image",
        xlim=(0, 1.1 * table.mean_ms.max()),
        ylim=(0, 1),
    )
    axes.grid(alpha=0.25)
    return figure


def _save(figure: Figure, titles: Mapping[str, str], path: Path) -> None:
    """The legend goes beside the axes, where a dozen entries hide no curve."""
    axes = figure.axes[0]
    axes.legend(axes.lines, titles.values(), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.set_size_inches(_SIZE_INCHES)
    with atomically(path) as partial:
        figure.savefig(partial, dpi=110)


def _markdown(table: pd.DataFrame) -> str:
    rows = [
        ["Detector", *(head for head, _ in _COLUMNS.values())],
        ["---", *["--:"] * len(_COLUMNS)],
    ]
    for row in table.to_dict("records"):
        rows.append([row["title"], *(form.format(row[key]) for key, (_, form) in _COLUMNS.items())])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
