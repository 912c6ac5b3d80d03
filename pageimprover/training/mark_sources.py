"""Pages and real stamps for the mark model, and their labels."""

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover import photographs
from pageimprover.arrays import Array, Pixels
from pageimprover.paper import density, paper_of
from pageimprover.rendering import marks, paint
from pageimprover.rendering.leaves import paper_colour
from pageimprover.rendering.typesetting import SCRIPTS, typeset
from pageimprover.retouching.labels import IGNORE, KEEP, LABEL_SUFFIX, REMOVE
from pageimprover.retouching.proposing import PAGE_LONGEST
from pageimprover.training.sources import Picture

MOST_PRINT_AROUND = 0.04
VISIBLE, FAINT, PRINTED = 0.16, 0.06, 0.3


def typeset_page(script: str, rng: Generator) -> tuple[Pixels, Array]:
    """The page, and the share of each pixel that is inked."""
    inked, _ = typeset(SCRIPTS[script], rng, (1240, 1800), int(rng.integers(26, 46)))
    paper = paint.shade(
        paint.flat(inked.shape, paper_colour(rng)), paint.mottle(rng, inked.shape, 0.02)
    )
    return marks.lay_on(paper, inked[..., None] * np.float32(rng.uniform(1.1, 2.5))), inked


def label_of(laid: Array) -> Array:
    strength = laid.max(axis=2)
    near = cv2.dilate(strength, np.ones((3, 3), np.uint8))
    return np.select([strength > VISIBLE, near > FAINT], [REMOVE, IGNORE], KEEP).astype(np.uint8)


def lift_stamps(picture: Picture) -> list[Array]:
    """Each outlined stamp's own density. Black ones that lie on print cannot be lifted."""
    if not picture.labels:
        return []
    page = photographs.read(picture.path).in_srgb().pixels
    inks, lifted = density(page, paper_of(page)), []
    for label in picture.labels:
        left, top, width, height = cv2.boundingRect(
            np.maximum(label["polygon"], 0).astype(np.int32)
        )
        stamp = np.maximum(inks[top : top + height, left : left + width] - FAINT, 0)
        y, x = np.ogrid[-1 : 1 : len(stamp) * 1j, -1 : 1 : stamp.shape[1] * 1j]
        strong = stamp.max(axis=2) > 2 * VISIBLE
        is_neutral = stamp.min(axis=2) > 0.65 * stamp.max(axis=2)
        outside = np.hypot(x, y) > 1.05
        if strong.any() and is_neutral[strong].mean() < 0.8:
            stamp[cv2.dilate((is_neutral & strong).view(np.uint8), np.ones((3, 3))) > 0] = 0
        elif strong[outside].mean() > MOST_PRINT_AROUND:
            continue
        stamp[outside] = 0
        lifted.append(stamp)
    return lifted


def labelled_page(picture: Picture) -> tuple[Pixels, Array] | None:
    """From an operator's mask beside the page, or else from the outlines of its stamps."""
    painted = picture.path.with_suffix(LABEL_SUFFIX)
    if picture.path.name.endswith(LABEL_SUFFIX) or not (picture.labels or painted.exists()):
        return None
    full = photographs.read(picture.path).in_srgb().pixels
    page = reduced(full)
    if painted.exists():
        labels = photographs.read(painted).pixels[..., 0]
        return page, cv2.resize(labels, page.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    outlined = np.zeros(page.shape[:2], np.uint8)
    for label in picture.labels or ():
        paint.fill(outlined, np.multiply(label["polygon"], len(page) / len(full)), 255)
    inks = density(page, paper_of(page))
    labels = label_of(inks * (outlined > 0)[..., None] * 0.8)
    # Dark ink that runs out of the outline may be print.
    _, pieces = cv2.connectedComponents(
        cv2.dilate((inks.min(axis=2) > PRINTED).view(np.uint8), np.ones((1, 5), np.uint8))
    )
    crossing = np.setdiff1d(pieces[cv2.dilate(outlined, np.ones((13, 13), np.uint8)) == 0], 0)
    labels[np.isin(pieces, crossing) & (outlined > 0)] = IGNORE
    rim = cv2.dilate(outlined, np.ones((7, 7), np.uint8)) > cv2.erode(
        outlined, np.ones((3, 3), np.uint8)
    )
    return page, np.where(rim, IGNORE, labels).astype(np.uint8)


def reduced(page: Pixels) -> Pixels:
    return photographs.Photograph.from_array(page).reduced(PAGE_LONGEST).pixels
