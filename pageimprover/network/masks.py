"""From the decoder's masks of a view and of its mirror image to a prediction."""

import numpy as np

from pageimprover.arrays import Array, Corners, softmax
from pageimprover.crops import (
    FACING,
    MOST_SKEW,
    PAGE,
    Quadrilateral,
    Rectangle,
    mirror,
    whole_side,
)
from pageimprover.framing import View
from pageimprover.network.outlines import edge_blur, find_outline
from pageimprover.network.tile import SIDEWAYS, SURROUND, Layout
from pageimprover.predictions import SIDES_OF_KIND, SINGLE, SPREAD, Prediction, Side


def read_masks(logits: Array, layout: Layout, view: View) -> Prediction:
    shares = softmax(logits, axis=1).swapaxes(0, 1)
    masks = dict(zip(layout.classes, shares, strict=True))
    paper = 1 - masks[SURROUND]
    # A book that lies sideways is kept whole, as one page, until a person turns it.
    sideways = masks.get(SIDEWAYS, np.zeros(1))
    masks[PAGE] = masks[PAGE] + sideways
    # The kind is judged on the paper that both passes see. A pass that takes the table for a second
    # page would otherwise outvote the other by its area.
    agreed = paper[::-1, :, ::-1]
    area = max(float((paper * agreed).sum()), 1)
    single_share = float((masks[PAGE] * agreed).sum()) / area
    names = SIDES_OF_KIND[SINGLE if single_share > 0.5 else SPREAD]
    if single_share > 0.5:
        # What both passes take for one of two pages is the table beside a closed book.
        alone = 2 * masks[PAGE] > paper
        paper = paper * (alone | alone[::-1, :, ::-1])
    # Once the kind is settled, all the paper belongs to it.
    to_paper = paper / np.maximum(sum(masks[name] for name in names), 1e-12)
    sides = {
        name: _read_side(
            name, masks[name][0] * to_paper[0], masks[FACING[name]][1] * to_paper[1], view
        )
        for name in names
    }
    return Prediction(
        sides,
        kind_doubt=min(single_share, 1 - single_share),
        sideways=float((sideways * agreed).sum()) / area > 0.5,
        window=None if view.is_whole else view.window,
    )


def _read_side(name: str, direct: Array, flipped: Array, view: View) -> Side:
    cells = direct.shape[::-1]
    outlines: list[Corners] = []
    for mask in (direct, flipped):
        if (outline := find_outline(mask)) is not None:
            upright = outline if mask is direct else mirror(outline, cells[0])
            placed = upright * view.window[2:] / cells + view.window[:2]
            if (fitted := Rectangle.fit(placed)).is_upright_page and fitted.lies_on(view.size):
                outlines.append(placed)
    if not outlines:
        whole = whole_side(name, view.size)
        return Side(whole, whole, found=False)
    mean = np.mean(outlines, axis=0)
    skew = np.clip(Quadrilateral.fit(mean).skew, -MOST_SKEW, MOST_SKEW)
    passes = (Rectangle.fit(outlines[0]), Rectangle.fit(outlines[-1]))
    side = Side(*passes, found=len(outlines) == 2, skew=tuple(skew.round(5).tolist()))
    in_cells = (mean - view.window[:2]) * cells / view.window[2:]
    return side.with_signals(blur=edge_blur((direct + flipped[:, ::-1]) / 2, in_cells))
