"""An open or closed book seen from straight above: boards, the stack of leaves and the top leaf."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from pageimprover.arrays import Array, Outlines, Pixels
from pageimprover.crops import LEFT, PAGE, RIGHT, mirror
from pageimprover.rendering import paint
from pageimprover.rendering.leaves import Print, paint_face, paper_colour
from pageimprover.rendering.paint import chance


@dataclass(frozen=True)
class FlatBook:
    pixels: Pixels
    alpha: Array
    outlines: Outlines


@dataclass(frozen=True)
class Binding:
    """What stays the same through one book. Lengths are in pixels."""

    leaf_size: tuple[int, int]
    paper: Array
    edge_colour: Array
    board_colour: Array
    thickness: float
    overhang: float
    raggedness: float
    gutter_depth: float
    gutter_reach: float
    seed: int

    @property
    def pad(self) -> int:
        return round(self.leaf_size[1] * 0.08)


def choose_binding(rng: Generator, leaf_height: int) -> Binding:
    aspect = rng.uniform(0.56, 0.82) if chance(rng, 0.93) else rng.uniform(0.45, 1.25)
    paper = paper_colour(rng)
    edge_colour = paper * rng.uniform(0.72, 1.03) * (rng.uniform(0.8, 1), rng.uniform(0.92, 1), 1)
    if chance(rng, 0.18):
        edge_colour = paint.hsv(rng.uniform(-5, 50), rng.uniform(0.3, 0.8), rng.uniform(0.3, 0.8))
    boards = (
        paint.any_colour(rng) * 0.7,
        paint.hsv(rng.normal(25, 8), rng.uniform(0.4, 0.8), rng.uniform(0.12, 0.6)),
        paper * rng.uniform(0.7, 1.02),
    )
    return Binding(
        leaf_size=(round(leaf_height * aspect), leaf_height),
        paper=paper,
        edge_colour=edge_colour,
        board_colour=boards[rng.integers(len(boards))],
        thickness=leaf_height * rng.uniform(0.003, rng.choice([0.03, 0.06, 0.12, 0.22])),
        overhang=leaf_height * rng.uniform(0.004, 0.04) * chance(rng, 0.75),
        raggedness=leaf_height * rng.uniform(0, 1) ** 2 * 0.005,
        gutter_depth=rng.uniform(0.03, 0.75) * rng.uniform(0.3, 1),
        gutter_reach=leaf_height * rng.uniform(0.08, 0.32) ** 2,
        seed=int(rng.integers(2**63)),
    )


def open_book(
    binding: Binding, pages: tuple[Print, Print], progress: float, shot: Generator
) -> FlatBook:
    """`progress` is the share of the leaves that lie on the left."""
    left = _half(binding, pages[0], progress, shot, flipped=True)
    right = _half(binding, pages[1], 1 - progress, shot, flipped=False)
    gutter = left.alpha.shape[1]
    pixels = np.hstack([cv2.flip(left.pixels, 1), right.pixels])
    outlines = {
        LEFT: mirror(left.outlines[PAGE], gutter),
        RIGHT: right.outlines[PAGE] + (gutter, 0),
    }
    if chance(shot, 0.05):
        ribbon = np.array(
            [(gutter, binding.pad), (gutter + shot.normal(0, 0.02) * gutter, len(pixels))]
        )
        paint.stroke(pixels, ribbon, paint.any_colour(shot), gutter * shot.uniform(0.01, 0.03))
    return FlatBook(pixels, np.hstack([left.alpha[:, ::-1], right.alpha]), outlines)


def single_leaf(binding: Binding, page: Print, shot: Generator) -> FlatBook:
    return _half(binding, page, shot.uniform(0, 0.5), shot, flipped=False)


def closed_book(binding: Binding, page: Print, shot: Generator) -> FlatBook:
    width, height = binding.leaf_size
    colour = binding.board_colour if chance(shot, 0.6) else paint.any_colour(shot)
    cover = paint.to_bytes(paint.flat((height, width), colour))
    if chance(shot, 0.35):
        ornament = 1 - cv2.resize(page.ink[..., 1], (width, height)) * np.float32(1 / 255)
        gilt = paint.to_bytes(paint.flat((height, width), paint.any_colour(shot)))
        cover = paint.over(cover, gilt, ornament)
    if chance(shot, 0.4):
        inset = shot.uniform(0.03, 0.12) * width
        tooling = paint.box(inset, inset, width - inset, height - inset)
        paint.frame(cover, tooling, paint.any_colour(shot), shot.uniform(1, 4))
    if chance(shot, 0.5):
        spine = paint.box(0, 0, width * shot.uniform(0.02, 0.2), height)
        paint.fill(cover, spine, colour * shot.uniform(0.4, 1.2))
    if chance(shot, 0.6):
        left, top = (shot.uniform(0.04, (0.7, 0.3)) * (width, height)).astype(int)
        across, down = (shot.uniform(0.12, (0.4, 0.65)) * (width, height)).astype(int)
        label = cover[top : top + down, left : left + across]
        label[:] = cv2.resize(page.ink, label.shape[1::-1]) * (binding.paper / 255)
    pixels = paint.shade(cover.astype(np.float32), paint.mottle(shot, cover.shape, 0.09))
    alpha = np.ones((height, width), np.float32)
    return FlatBook(pixels, alpha, {PAGE: paint.box(0, 0, width, height)})


def _half(binding: Binding, page: Print, share: float, shot: Generator, flipped: bool) -> FlatBook:
    """One half of an open book, with its gutter on the left."""
    book = np.random.default_rng(binding.seed)
    width, height = binding.leaf_size
    width = round(width * (1 + shot.normal(0, 0.02)))
    stack, pad = binding.thickness * share, binding.pad
    shape = (height + 2 * pad, round(width + stack + pad))
    leaf = paint.box(0, pad, width, pad + height)
    leaf[1:3] += shot.normal(0, height * 0.003, (2, 2))

    pixels, alpha = _beneath(binding, shape, leaf, stack, paint.fork(book), shot)
    if chance(shot, 0.025):
        # A short leaf, or one that lifts, shows the margin of the leaf beneath it.
        lower = paint_face(page, (width, height), binding.paper * shot.uniform(0.85, 1), shot, shot)
        pixels[pad : pad + height, :width] = lower
        leaf[1:3, 0] -= width * shot.uniform(0.02, 0.12)
        width = round(leaf[1:3, 0].mean())
    leaf_alpha = paint.coverage(shape, _ragged(leaf, binding.raggedness, shot))
    depth = book.uniform(0.08, 0.6) * shot.uniform(0.5, 1)
    shift = shot.uniform((0, -1), (2, 1)) * height / 400
    pixels = paint.shade(pixels, paint.cast_shadow(leaf_alpha, shift, shot.uniform(0, 2), depth))

    if flipped:
        page = Print(cv2.flip(page.scan, 1), cv2.flip(page.ink, 1))
    paper = binding.paper * shot.uniform(0.95, 1.02)
    face = paint_face(page, (width, height), paper, paint.fork(book), shot)
    face = cv2.copyMakeBorder(face, pad, pad, 0, shape[1] - width, cv2.BORDER_REFLECT)
    pixels = paint.shade(paint.over(pixels, face, leaf_alpha), _gutter_light(binding, shape, shot))
    return FlatBook(pixels, np.maximum(alpha, leaf_alpha), {PAGE: leaf})


def _beneath(
    binding: Binding,
    shape: tuple[int, int],
    leaf: Array,
    stack: float,
    book: Generator,
    shot: Generator,
) -> tuple[Pixels, Array]:
    """The board, and the fanned edges of the leaves that lie on it."""
    height, overhang = binding.leaf_size[1], binding.overhang
    canvas = paint.to_bytes(paint.flat(shape, binding.edge_colour))
    covered = np.zeros(shape, np.uint8)

    def lay(points: Array, colour: Array) -> None:
        paint.fill(canvas, points, colour)
        paint.fill(covered, points, 255)

    # Lower leaves are farther from the lens, so they look shorter, and may slide up or down.
    shrink, slide = stack * book.uniform(-0.12, 0.3), height * book.normal(0, 0.007)
    fan = np.array([[0, slide], [stack, slide + shrink], [stack, slide - shrink], [0, slide]])
    fan[:, 1] += np.array([-1, -1, 1, 1]) * height * book.uniform(0, 0.015) * chance(book, 0.4)
    if overhang:
        outwards = np.array([[0, -1], [1, -1], [1, 1], [0, 1]])
        reach = (overhang * shot.uniform(0.5, 1.9), overhang)
        board = leaf + (fan * (1, 0.3)) + outwards * reach
        lay(_ragged(board, binding.raggedness, shot), binding.board_colour)
        if chance(book, 0.45):
            pastedown = binding.paper * 0.92 if chance(book, 0.7) else paint.any_colour(book)
            lay(board - outwards * reach * book.uniform(0.2, 0.7), pastedown)

    contrast, untidiness = book.uniform(0.06, 0.5), book.uniform(0, 1) ** 2 * 0.004 * height
    count = int(np.clip(stack / height * book.uniform(60, 320), 1, 24))
    for depth in np.sort(np.append(shot.uniform(0, 1, count - 1), 1))[::-1]:
        sheet = leaf + fan * depth
        sheet[1:3] += shot.normal(0, untidiness, (2, 2))
        edge = _ragged(sheet, binding.raggedness, shot)
        colour = binding.edge_colour * (1 + shot.normal(0, contrast / 5))
        lay(edge, colour)
        paint.stroke(canvas, edge, colour * (1 - contrast * shot.uniform(0.3, 1.5)))
    for _ in range(book.integers(1, 4) * chance(book, 0.1)):
        top, reach, tall = book.uniform((0.1, 0.01, 0.03), (0.9, 0.07, 0.2)) * height
        tab = paint.box(leaf[1, 0] - 2, top, leaf[1, 0] + stack + reach, top + tall)
        lay(tab, binding.paper if chance(book, 0.5) else paint.any_colour(book))
    grain = paint.mottle(shot, shape, book.uniform(0.01, 0.07))
    # The edges of the leaves face sideways, so they catch more or less light than the page does.
    beyond = np.clip((np.arange(shape[1]) - leaf[1, 0]) / max(stack, 1), 0, 1)
    grain *= 1 + beyond * book.normal(-0.08, 0.13)
    grain += paint.noise(shot, shape, (shape[1] // 2, 6)) * book.uniform(0, 0.07) * (beyond > 0)
    return paint.shade(canvas.astype(np.float32), grain), covered * np.float32(1 / 255)


def _ragged(corners: Array, raggedness: float, rng: Generator) -> Array:
    """The three free edges of a sheet, uneven and with worn corners."""
    knots = np.linspace(0, 3, 49)
    points = np.column_stack([np.interp(knots, range(4), axis) for axis in corners.T])
    wobble = rng.normal(0, raggedness, (len(knots) + 2, 2))
    points[1:-1] += ((wobble[2:] + wobble[1:-1] + wobble[:-2]) / 2)[1:-1]
    for corner in (16, 32):
        chamfer = (points[corner - 1] + points[corner + 1]) / 2 - points[corner]
        points[corner] += chamfer * rng.uniform(0, 1) ** 3
    points[[0, -1], 0] -= 1
    return points


def _gutter_light(binding: Binding, shape: tuple[int, int], shot: Generator) -> Array:
    across = np.arange(shape[1], dtype=np.float32)
    reach, height = binding.gutter_reach * shot.uniform(0.6, 1.5), binding.leaf_size[1]
    light = 1 - binding.gutter_depth * shot.uniform(0.2, 1.2) * np.exp(-across / reach)
    light *= 1 - shot.uniform(0.05, 0.6) * np.exp(-across / (height * shot.uniform(0.001, 0.005)))
    crest = (across / height - shot.uniform(0.04, 0.25)) / shot.uniform(0.03, 0.1)
    light *= 1 + shot.uniform(-0.05, 0.08) * np.exp(-(crest**2))
    return np.broadcast_to(light, shape)
