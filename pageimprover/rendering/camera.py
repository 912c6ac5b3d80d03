"""Photographs a flat book: bowed leaves, perspective, the table and the light."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Corners, Outlines, Pixels
from pageimprover.crops import LEFT, PAGE, RIGHT
from pageimprover.rendering import paint, props
from pageimprover.rendering.binding import Binding, FlatBook
from pageimprover.rendering.paint import chance


@dataclass(frozen=True)
class Bow:
    """Columns of an open book grow where the leaves rise towards the lens."""

    centre_y: float
    growth: Array

    def scale(self, x: Array) -> Array:
        return 1 + self.growth[np.clip(x, 0, len(self.growth) - 1).astype(np.int32)]

    def outline(self, corners: Corners) -> Corners:
        """The straight edges that best follow a bowed leaf."""
        bowed = corners.copy()
        for ends in ([0, 1], [3, 2]):
            x, y = np.linspace(corners[ends[0]], corners[ends[1]], 24).T
            line = np.polyfit(x, self.centre_y + (y - self.centre_y) * self.scale(x), 1)
            bowed[ends, 1] = np.polyval(line, corners[ends, 0])
        return bowed


def photograph(
    flat: FlatBook, binding: Binding, rig: Generator, shot: Generator
) -> tuple[Pixels, Outlines]:
    """`rig` decides what stays put through a book, and `shot` what changes."""
    handheld = chance(rig, 0.3)
    bow = _choose_bow(flat, handheld, paint.fork(rig), shot)
    size, view = _choose_view(flat, binding, handheld, paint.fork(rig), shot)
    outlines = {
        side: cv2.perspectiveTransform(bow.outline(corners)[None], view)[0]
        for side, corners in flat.outlines.items()
    }
    sources = _source_maps(size, view, bow)
    book = cv2.remap(flat.pixels, *sources, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    alpha = cv2.remap(flat.alpha, *sources, cv2.INTER_LINEAR)

    leaves = np.vstack(list(outlines.values()))
    gutter_x = outlines[RIGHT][[0, 3], 0].mean() if RIGHT in outlines else size[0] / 2
    table = paint.to_bytes(props.surround(size[::-1], gutter_x, paint.fork(rig)))
    props.add_scales(table, leaves, paint.fork(rig))
    unit = size[1] / 100
    shadow = paint.cast_shadow(
        alpha, rig.normal(0, unit, 2), rig.uniform(0, 2) * unit, rig.uniform(0, 0.7)
    )
    scene = paint.to_bytes(paint.over(paint.shade(table.astype(np.float32), shadow), book, alpha))
    props.add_holders(scene, outlines, paint.fork(rig), shot)
    light = _light(alpha.shape, handheld, paint.fork(rig))
    return paint.to_bytes(paint.shade(scene.astype(np.float32), light)), outlines


def _choose_bow(flat: FlatBook, handheld: bool, rig: Generator, shot: Generator) -> Bow:
    height, width = flat.alpha.shape
    growth = np.zeros(width, np.float32)
    rise, reach = rig.uniform(0, 1) ** 2 * (0.09 if handheld else 0.045), rig.uniform(0.06, 0.3)
    tilt, centre = rig.normal(0, 0.035 if handheld else 0.012), rig.normal(0.5, 0.15)
    if PAGE not in flat.outlines:
        gutter, leaf_width = flat.outlines[RIGHT][0, 0], np.ptp(flat.outlines[LEFT][:, 0])
        distance = (np.arange(width) - gutter) / leaf_width
        for half in (distance < 0, distance >= 0):
            out = np.abs(distance[half])
            arch = 1 - np.exp(-out / reach) - out**2 * shot.uniform(0.2, 1)
            growth[half] = rise * shot.uniform(0.5, 1.2) * arch + tilt * out
    return Bow(centre * height, growth - growth.mean())


def _choose_view(
    flat: FlatBook, binding: Binding, handheld: bool, rig: Generator, shot: Generator
) -> tuple[tuple[int, int], Array]:
    """The photograph's size, and the homography from the flat book into it."""
    leaf_width, leaf_height = binding.leaf_size
    extent = np.array([2 * leaf_width + binding.thickness, leaf_height]) + 2 * binding.overhang
    loosest = rig.choice([0.06, 0.25, 0.55, 1.3], p=(0.27, 0.43, 0.24, 0.06))
    room = np.maximum(
        rig.uniform(0.15, 1) * loosest + rig.normal(0, 0.2 * loosest + 0.015, 2), -0.03
    )
    centring, is_single = rig.normal(0, 0.16, 2), PAGE in flat.outlines
    wander = shot.normal(0, 0.1 if handheld else 0.04, 2)
    frame = extent * (1 + room)
    if is_single:
        extent[0] /= 2
        frame[0] /= 2 if chance(shot, 0.4) else 1
        wander[0] = shot.normal(0, 0.25)
    centre = frame / 2 + np.clip(centring + wander, -0.5, 0.5) * (frame - extent)

    angle = rig.normal(0, 1.8 if handheld else 0.5) + shot.normal(0, 1.5 if handheld else 0.4)
    source = paint.box(0, 0, *flat.alpha.shape[::-1])
    turned = (source - source.mean(axis=0)) @ cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2]
    turned += rig.normal(0, leaf_height * (0.015 if handheld else 0.002), (4, 2))
    turned[:2, 0] *= 1 - rig.uniform(0, 0.08) * handheld
    # A wide surround is drawn smaller, so that every picture costs about the same.
    zoom = min(1, 1.15 * leaf_height / frame[1])
    target = ((turned + centre) * zoom).astype(np.float32)
    width, height = np.rint(frame * zoom).astype(int).tolist()
    return (width, height), cv2.getPerspectiveTransform(source.astype(np.float32), target)


def _source_maps(size: tuple[int, int], view: Array, bow: Bow) -> tuple[Array, Array]:
    x = np.arange(size[0], dtype=np.float32) + 0.5
    y = np.arange(size[1], dtype=np.float32)[:, None] + 0.5
    across, down, depth = (a * x + (b * y + c) for a, b, c in np.linalg.inv(view).tolist())
    across, down = across / depth, down / depth
    return across - 0.5, (down - bow.centre_y) / bow.scale(across) + (bow.centre_y - 0.5)


def _light(shape: tuple[int, ...], handheld: bool, rng: Generator) -> Array:
    light = 1 + paint.noise(rng, shape, (3, 2)) * rng.uniform(0, 0.14 if handheld else 0.05)
    if chance(rng, 0.4 if handheld else 0.05):
        blot = paint.noise(rng, shape, (4, 3)) - 0.7
        light *= 1 - np.clip(blot * rng.uniform(1, 8), 0, 1) * rng.uniform(0.1, 0.45)
    return light
