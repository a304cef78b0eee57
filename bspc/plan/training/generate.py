"""Draws floor plans in many styles, each with its answer: generate.py FOLDER FIRST_SEED COUNT

SEED.npz holds `picture` (RGB), `labels` (one of CLASSES for each pixel) and `door` (in pixels).
"""

import math
import random
import sys
from pathlib import Path

import cairo
import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

import furniture
import layout
import notes
import structure
from pen import WHITE, Pen, between, chance, grey, hue, log_between, pick
from structure import Style

Pixels = NDArray[np.uint8]
CLASSES = ["floor", "wall", "door", "window", "stairs"]


def choose_style(pixel: float) -> tuple[Style, float, float]:
    """With the thickness of inner and of outer walls."""
    kind = pick(solid=36, hollow=20, filled=9, hatched=6, mixed=9, line=11, sketch=5, stones=1.5, gaps=1.5)
    paper = random.choice([WHITE] * 6 + [hue((0, 0.18), (0.8, 1))])
    wall = random.choice([grey(0, 0.1)] * 5 + [grey(0.1, 0.45), grey(0.3, 0.68), hue((0.3, 1), (0.2, 0.75))])
    weight = pixel * log_between(0.3, 1.5) if chance(0.7) else max(pixel, between(0.02, 0.05))
    thin = log_between(0.08, 0.2) if chance(0.85) else between(0.2, 0.55)
    if kind in ("line", "sketch", "gaps"):
        thin = max(pixel * between(0.6, 2), log_between(0.015, 0.08))
        wall = paper if kind == "gaps" else wall
    elif kind != "solid":
        thin = between(0.4, 0.7) if kind == "stones" else max(thin, 2 * weight + between(0.8, 2) * pixel)
    thin = max(thin, 1.3 * pixel) if kind == "solid" else thin
    thick = thin if kind in ("sketch", "stones", "gaps") or chance(0.25) else min(thin * between(1.2, 3.4), 0.75)
    unbroken = (
        kind in ("line", "hollow", "sketch", "solid", "filled")
        and thin < 0.16
        and chance(0.25 if kind == "line" else 0.08)
    )
    return Style(kind, paper, wall, weight, unbroken), thin, thick


def canvas(size: tuple[int, int], pixel: float, middle: shapely.Point, angle: float) -> tuple[Pixels, Pen]:
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    context = cairo.Context(cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_RGB24, *size))
    context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
    context.translate(size[0] / 2, size[1] / 2)
    context.scale(1 / pixel, 1 / pixel)
    context.rotate(angle)
    context.translate(-middle.x, -middle.y)
    return pixels, Pen(context, pixel)


def draw(pen: Pen, building: layout.Building, style: Style, page: shapely.Geometry, thin: float, is_bare: bool) -> None:
    pen.context.set_source_rgb(*(hue((0, 0.5), (0.25, 1)) if chance(0.07) else style.paper))
    pen.context.paint()
    pen.ink = random.choice(
        [grey(0, 0.15)] * 4
        + [grey(0.15, 0.5)]
        + [style.wall] * (style.walls != "gaps")
        + [hue((0.3, 1), (0.3, 0.9))] * chance(0.5)
    )
    pen.width = min(max(pen.pixel * between(0.5, 1.2), log_between(0.008, 0.03)), 0.7 * thin)
    if style.weight < 0.7 * pen.pixel:
        pen.width = style.weight * between(0.7, 1.1)
    pen.shake = between(0.005, 0.02) if style.walls == "sketch" else 0
    if is_bare and chance(0.15):
        pen.shape(
            page.buffer(9) - building.footprint,
            style.wall if style.walls == "solid" and chance(0.3) else style.paper,
            False,
        )
    in_colour = False
    if not is_bare:
        notes.garden(pen, building, style.paper)
        in_colour = structure.floors(pen, building, style)
    if chance(0.4 if style.walls == "sketch" else 0.04):
        notes.ruling(pen, page.buffer(5), style.paper)
    if not is_bare:
        furniture.furnish(pen, building, style.paper, in_colour, thin)
    structure.stairs(pen, building, style)
    structure.walls(pen, building, style)
    structure.windows(pen, building, style)
    structure.doors(pen, building, style, is_bare)
    if not is_bare or chance(0.6):
        notes.labels(pen, building, style.paper)
        notes.margins(pen, building, page)
    if not is_bare:
        notes.dimensions(pen, building)
        notes.signs(pen, building)
        notes.panels(pen, building, page, style.paper)


def answer(pen: Pen, building: layout.Building, thin: float) -> None:
    """A hairline is given some width, so that it cannot fall between pixels."""
    pen.context.set_antialias(cairo.ANTIALIAS_NONE)
    extra = max(0, 2.6 * pen.pixel - thin) / 2
    walls = building.outer.union(building.inner).buffer(extra, join_style="mitre")
    shapes = [
        ("stairs", building.stairs),
        ("wall", [walls]),
        ("window", [window.outline(extra + 0.03) & walls.buffer(0.001) for window in building.windows]),
        ("door", [door.outline(extra + 0.03) for door in building.doors]),
    ]
    for name, group in shapes:
        for shape in group:
            pen.shape(shape, (0, 0, CLASSES.index(name) / 255), False)


def worn(picture: Pixels, door: float) -> Pixels:
    """As after a scanner, a camera, a thumbnail or a web site."""
    height, width = picture.shape[:2]
    image: NDArray = picture.astype(np.float32)
    if chance(0.35):
        share = between(max(0.3, 11 / door), 1) if door > 11 else 1
        small = cv2.resize(image, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
        image = cv2.resize(
            jpeg(small) if chance(0.5) else small,
            (width, height),
            interpolation=random.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC]),
        )
    image = image.astype(np.float32)
    if chance(0.15):
        image = cv2.GaussianBlur(image, (0, 0), between(0.4, 0.9))
    if chance(0.1):
        image = 2 * image - cv2.GaussianBlur(image, (0, 0), 1.2)
    if chance(0.15):
        light = np.random.uniform(between(0.45, 0.9), 1, (random.randint(2, 6), random.randint(2, 6))).astype(
            np.float32
        )
        image = image * cv2.resize(light, (width, height), interpolation=cv2.INTER_CUBIC)[..., None]
        image += np.random.normal(0, between(0, 7), (height, width, 1))
    elif chance(0.04):
        image = np.where(image.mean(2, keepdims=True) > between(170, 215), 255, 0 * image)
    return jpeg(image) if chance(0.35) else image.clip(0, 255).astype(np.uint8)


def jpeg(image: NDArray) -> Pixels:
    _, data = cv2.imencode(
        ".jpg", image.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, random.randint(35, 90)]
    )
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.uint8)


def clouds() -> tuple[Pixels, Pixels, float]:
    """Blotches and edges, as in a photograph: no plan at all."""
    image = np.zeros((384, 384, 3), np.float32)
    for side in (3, 6, 12, 24, 48, 96, 192):
        noise = cv2.resize(
            np.random.normal(0, 1, (side, side, 3)).astype(np.float32), (384, 384), interpolation=cv2.INTER_CUBIC
        )
        noise = 0.3 * noise + noise[..., :1]
        image += (np.tanh(8 * noise) if chance(0.3) else noise) * between(0, 90) / side**0.5
    return jpeg(image + between(60, 190)), np.zeros((384, 384), np.uint8), 0


def plan() -> tuple[Pixels, Pixels, float]:
    door = log_between(16, 36) if chance(0.7) else log_between(7, 80)
    pixel = 0.85 / door
    style, thin, thick = choose_style(pixel)
    span = min(max(between(400, 720) * pixel, 8), 48)
    is_bare = style.walls == "stones" or chance(0.5 if thin > 0.3 else 0.06) and style.walls != "gaps"
    style.unbroken &= not is_bare
    building = layout.building(
        span, thin, thick, span > 14 and chance(0.7), is_bare and thin > 0.2, chance(0.2 if is_bare else 0.85)
    )
    if style.walls == "gaps":
        building.windows = []
    margin, angle = (
        log_between(0.2, 6),
        random.choice([0] * 7 + [between(-0.03, 0.03), between(-0.03, 0.03), between(0, math.pi)]),
    )
    page = building.outer.envelope.buffer(margin, join_style="mitre")
    left, top, right, bottom = page.bounds
    size = (max(256, int((right - left) / pixel)), max(256, int((bottom - top) / pixel)))
    (picture, pen), (labels, marker) = (canvas(size, pixel, page.centroid, angle) for _ in range(2))
    draw(pen, building, style, page, thin, is_bare)
    answer(marker, building, thin)
    return worn(picture[..., 2::-1], door), labels[..., 0], building.door / pixel


def main(folder: Path, first: int, count: int) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(exist_ok=True, parents=True)
    for seed in range(first, first + count):
        random.seed(seed)
        np.random.seed(seed)
        try:
            picture, labels, door = clouds() if chance(0.015) else plan()
        except (shapely.errors.GEOSException, IndexError, ValueError) as error:
            # Now and then the dice give rooms that have no area.
            print(f"{seed} is left out: {error}")
            continue
        np.savez(folder / f"{seed}.npz", picture=picture, labels=labels, door=door)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
