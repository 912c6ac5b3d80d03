"""A page of overlays and rejections, for a person to look over."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np

from pageimprover.evaluating.overlays import GREEN, overlay
from pageimprover.parallel import map_in_order
from pageimprover.recovering.recovery import Outcome

STYLE = (
    "body{font:15px system-ui}figure{display:inline-block;width:36rem;margin:.5rem}img{width:100%}"
)


def write_report(folder: Path, shots: Mapping[str, Path], outcomes: Sequence[Outcome]) -> Path:
    found: dict[str, list[Outcome]] = {name: [] for name in shots}
    for each in outcomes:
        found.get(each.photograph, []).append(each)

    def figure(numbered: tuple[int, str]) -> str:
        number, name = numbered
        outlines = [(np.array(each.corners), GREEN) for each in found[name]]
        (folder / f"overlay-{number}.jpg").write_bytes(overlay(shots[name], outlines))
        pages = (
            f"{o.side}: {o.page}, {o.inliers} inliers, {o.residual_px} px" for o in found[name]
        )
        caption = "<br>".join(map(escape, [name, *pages]))
        image = f'<img loading="lazy" src="overlay-{number}.jpg" alt="">'
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"

    rejected = [
        f"<li>{escape(each.page)}: {escape(each.reason)}" for each in outcomes if each.reason
    ]
    figures = map_in_order(figure, ((n, name) for n, name in enumerate(shots, 1) if found[name]))
    path = folder / "index.html"
    path.write_text(
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Recovered crops</title>'
        f"<style>{STYLE}</style>"
        f"<h1>{len(outcomes) - len(rejected)} of {len(outcomes)} pages recovered</h1>"
        f"<ul>{''.join(rejected)}</ul>{''.join(figures)}",
        "utf-8",
        "replace",
    )
    return path
