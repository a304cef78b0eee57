"""The ways in which people draw floors, walls, doors, windows and stairs."""

import math
import random
from dataclasses import dataclass

import shapely
from shapely import Geometry, affinity

from layout import Building, Opening
from pen import WHITE, Colour, Pen, between, chance, grey, hue, log_between, mix, parts, pick

# Where a window's lines lie across the wall, from -1 to 1.
PANES: list[list[float]] = [
    [-1, 0, 1],
    [-1, 0, 1],
    [-1, 0, 1],
    [-1, 1],
    [-1, -0.25, 0.25, 1],
    [-1, -0.25, 0.25, 1],
    [-0.25, 0.25],
    [0],
    [0.3, 1],
    [-1, 0.4, 0.7, 1],
]


@dataclass
class Style:
    walls: str
    paper: Colour
    wall: Colour
    # Of the lines that walls are drawn with.
    weight: float
    # Whether the walls are drawn straight through the doors, which only their symbols show.
    unbroken: bool


def floor_colour(kind: str, paper: Colour) -> Colour:
    if kind == "rendered":
        return random.choice([hue((0.2, 0.75), (0.38, 0.92), (0.04, 0.12)), hue((0, 0.12), (0.55, 0.97))])
    return {"pastel": hue((0.03, 0.4), (0.8, 1)), "strong": hue((0.3, 1), (0.55, 1)), "grey": grey(0.7, 0.96)}.get(
        kind, paper
    )


def floors(pen: Pen, building: Building, style: Style) -> bool:
    """Says whether they are in colour."""
    kind = pick(bare=10, pastel=3, strong=1.3, grey=1.3, rendered=3)
    kind = {"gaps": "strong", "sketch": "bare", "stones": "bare"}.get(style.walls, kind)
    colours = [floor_colour(kind, style.paper) for _ in range(random.choice([1, 2, 3, 6]))]
    colours += [style.paper] * (2 if style.walls != "gaps" and chance(0.3) else 0)
    patterned = 0.8 if kind == "rendered" else random.choice([0, 0, 0.12, 0.3])
    for room in building.rooms:
        pieces = [room]
        if chance(0.15) and style.walls != "gaps":
            # Two floors may meet with no wall between them.
            pieces.append(room.intersection(affinity.translate(room.envelope, *random.sample([0, between(1, 3)], 2))))
        for piece in pieces:
            colour = random.choice(colours)
            pen.shape(piece, colour, False)
            if piece is not room and chance(0.5):
                with pen.using(dash=random.choice([0, 0.15]), width=pen.width * 0.7):
                    pen.shape(piece)
            if chance(patterned) and not piece.is_empty:
                pattern(pen, piece, colour, kind == "rendered")
    return kind != "bare"


def pattern(pen: Pen, room: Geometry, colour: Colour, is_rendered: bool) -> None:
    angle = random.choice([0, 0, math.pi / 2, math.pi / 2, math.pi / 4])
    if is_rendered and chance(0.6):
        step, reach = between(0.08, 0.2), math.dist(room.bounds[:2], room.bounds[2:]) / 2
        contrast = between(0.05, 0.3)
        with pen.within(room), pen.at(room.envelope.centroid.coords[0], angle):
            for _ in range(min(500, int(8 * reach * reach))):
                shade = mix(colour, random.choice([WHITE, (0.1, 0.05, 0)]), between(0, contrast))
                pen.box(
                    between(-reach - 1, reach), between(-reach, reach) // step * step, between(1, 3), step, shade, False
                )
        return
    ink = mix(colour, random.choice([pen.ink, pen.ink, WHITE, hue((0.5, 1), (0.5, 1))]), between(0.15, 0.9))
    with pen.using(ink, pen.pixel * between(0.4, 1.1)):
        pen.hatch(
            room, max(log_between(0.1, 0.7), 3 * pen.pixel), *[angle, angle + math.pi / 2][: random.randint(1, 2)]
        )


def stones(pen: Pen, walls: Geometry, style: Style) -> None:
    size, fill = between(0.09, 0.2), random.choice([style.paper, grey(0.6, 0.95)])
    left, top, right, bottom = walls.bounds
    columns, rows = (range(int(side / (1.8 * size)) + 1) for side in (right - left, bottom - top))
    points = [
        (left + (i + between(-0.3, 0.3)) * 1.8 * size, top + (j + between(-0.3, 0.3)) * 1.8 * size)
        for i in columns
        for j in rows
    ]
    for point, is_in in zip(points, shapely.contains_xy(walls, points), strict=True):
        if is_in and chance(0.95):
            with pen.at(point, between(0, 3)):
                pen.oval(0, 0, size * between(0.7, 1.3), size * between(0.6, 1), fill)


def wall_body(pen: Pen, walls: Geometry, kind: str, style: Style) -> None:
    with pen.using(width=style.weight):
        if kind in ("solid", "line", "gaps"):
            pen.shape(walls, style.wall, False)
        elif kind == "sketch":
            with pen.using(style.wall, pen.pixel / 2):
                pen.shape(walls, style.wall)
        elif kind == "stones":
            stones(pen, walls, style)
        elif kind == "filled":
            pen.shape(
                walls.buffer(-style.weight / 2, join_style="mitre"),
                random.choice([grey(0.3, 0.9), hue((0.1, 0.8), (0.5, 1))]),
            )
        else:
            pen.shape(walls.buffer(-style.weight / 2, join_style="mitre"), style.paper)
            with pen.using(width=style.weight * between(0.4, 0.9)):
                if kind == "hatched":
                    pen.hatch(walls, max(between(0.04, 0.16), 2.5 * pen.pixel), *[0.78, -0.78][: random.randint(1, 2)])
                elif chance(0.2):
                    pen.shape(walls.buffer(-between(0.04, 0.1), join_style="mitre"))


def walls(pen: Pen, building: Building, style: Style) -> None:
    whole = building.cut(building.outer.union(building.inner), not style.unbroken)
    if style.unbroken:
        whole = whole - shapely.union_all([door.outline(0.03) for door in building.doors if door.is_arch])
    if chance(0.08):
        for step in (3, 2, 1):
            pen.context.set_source_rgba(0, 0, 0, 0.09)
            pen.trace(affinity.translate(whole, 0.05 * step, 0.05 * step))
            pen.context.fill()
    if style.walls == "mixed":
        wall_body(pen, whole, pick(hollow=3, filled=2, hatched=1), style)
        wall_body(pen, building.cut(building.outer), pick(solid=4, hatched=1, filled=1), style)
    else:
        wall_body(pen, whole, style.walls, style)
    if style.walls in ("hollow", "filled", "hatched") and chance(0.3):
        # What bears the load is often filled in.
        corners = shapely.MultiPoint([random.choice(room.exterior.coords) for room in building.rooms * 2])
        pen.shape(whole & corners.buffer(between(0.25, 1), cap_style="square"), grey(0, 0.3), False)


def leaf(pen: Pen, width: float, kind: str, paper: Colour, looks: random.Random) -> None:
    """Hinged at the origin, and shut along x."""
    sweep = looks.choice([math.pi / 2] * 5 + [looks.uniform(0.4, 1.3)])
    tip, thickness = (width * math.cos(sweep), width * math.sin(sweep)), looks.choice([0, 0, 0.04, 0.05])
    if kind != "leaf":
        with pen.using(
            mix(pen.ink, paper, looks.choice([0, 0, 0.3, 0.55])),
            pen.width * looks.uniform(0.6, 1),
            0.06 * (looks.random() < 0.12),
        ):
            if kind == "sector":
                pen.context.move_to(0, 0)
            if kind == "chord":
                pen.path([(width, 0), tip])
            else:
                pen.context.arc(0, 0, width, 0, sweep)
            pen.finish(looks.choice([paper, paper, mix(paper, pen.ink, 0.2)]) if kind == "sector" else None)
    with pen.at((0, 0), sweep), pen.using(width=pen.width * looks.choice([1, 1, 1, 1.8])):
        pen.box(0, -thickness, width, thickness, looks.choice([paper, paper, pen.ink]))


def door(pen: Pen, opening: Opening, kind: str, style: Style, usual: float, looks: random.Random) -> None:
    """`looks` starts alike for all the doors of a plan."""
    width, half = opening.width, opening.thickness / 2
    sill = looks.choice(["none"] * 5 + ["paper", "lines", "lines", "line", "tint"])
    tint = looks.choice([(0.6, 0.4, 0.2), (0.85, 0.85, 0.85), (0.9, 0.7, 0.4), (0.7, 0.7, 0.7)])
    if kind == "bar" or sill != "none" and not style.unbroken and kind != "gap":
        if sill == "line":
            pen.line((0, half), (width, half))
        else:
            pen.box(0, -half, width, 2 * half, tint if sill == "tint" else style.paper, sill != "paper")
    if looks.random() < 0.25 and kind != "gap":
        for x in (0.0, width - 0.05):
            pen.box(x, -half - 0.01, 0.05, 2 * half + 0.02, style.paper)
    if kind == "sliding":
        pen.box(0, -0.04, 0.55 * width, 0.04, style.paper)
        pen.box(0.45 * width, 0, 0.55 * width, 0.04, style.paper)
    elif kind == "folding":
        for x, way in ((0.0, 1.0), (width, -1.0)):
            pen.line((x, half), (x + way * 0.18 * width, half + 0.25 * width), (x + way * 0.36 * width, half))
    elif kind not in ("gap", "bar"):
        hinges, state = [(0.0, 1.0), (width, -1.0)], looks.getstate()
        hinges = hinges if width > 1.4 * usual else [random.choice(hinges)]
        for x, way in hinges:
            looks.setstate(state)
            with pen.at((x, half * looks.choice([1, 1, 0])), 0, (way, 1)):
                leaf(pen, width / len(hinges), kind, style.paper, looks)


def doors(pen: Pen, building: Building, style: Style, is_bare: bool) -> None:
    usual = pick(
        arc=12, sector=3, chord=1, leaf=1.2, gap=0 if style.unbroken else 2.5, bar=0 if style.unbroken else 0.7
    )
    seed, ink = random.random(), random.choice([pen.ink] * 6 + [hue((0.5, 1), (0.3, 0.9))])
    for opening in building.doors:
        kind = usual if chance(0.85) or style.unbroken or usual == "gap" else pick(sliding=3, folding=1, gap=2, arc=1)
        with pen.at(opening.start, opening.angle, (1, random.choice([1, -1]))), pen.using(ink):
            door(pen, opening, "gap" if opening.is_arch or is_bare else kind, style, building.door, random.Random(seed))


def windows(pen: Pen, building: Building, style: Style) -> None:
    blue = hue((0.15, 0.7), (0.8, 1), (0.5, 0.62))
    fill = random.choice([style.paper] * 5 + [blue, blue, grey(0.65, 0.9)])
    ink = random.choice(
        [pen.ink] * 4 + [style.wall, mix(pen.ink, style.paper, between(0.4, 0.75)), mix(blue, pen.ink, 0.3)]
    )
    lines = random.choice(PANES)
    lines = [] if fill != style.paper and chance(0.3) else lines
    mullion, has_sill, jamb = random.choice([0, 0, 0, 0.6, 1]), chance(0.2), random.choice([0, 0, 0.06])
    side = random.choice([1, -1])
    for window in building.windows:
        width, half = window.width, max(window.thickness / 2 - pen.width / 2, 1.3 * pen.pixel)
        with pen.at(window.start, window.angle, (1, side)), pen.using(ink):
            pen.box(0, -half, width, 2 * half, fill, False)
            for across in lines:
                pen.line((0, across * half), (width, across * half))
            for x in (0, width - jamb):
                pen.box(x, -half, jamb, 2 * half)
            panes = round(width / mullion) if mullion else 0
            for pane in range(1, panes):
                pen.box(width * pane / panes, -half * 0.6, jamb, 1.2 * half)
            if has_sill:
                pen.box(-0.05, half, width + 0.1, 0.07, style.paper)


def stairs(pen: Pen, building: Building, style: Style) -> None:
    for flight in parts(shapely.GeometryCollection(building.stairs)):
        left, top, right, bottom = flight.bounds
        is_upright, (x, y) = bottom - top > right - left, flight.centroid.coords[0]
        pen.shape(flight, style.paper if chance(0.7) else None)
        pen.hatch(flight, between(0.2, 0.3), 0 if is_upright else math.pi / 2)
        with pen.at((x, y), math.pi / 2 * is_upright + math.pi * chance(0.5)):
            reach = 0.4 * max(right - left, bottom - top)
            if chance(0.6):
                pen.line((-reach, 0), (reach, 0), (reach - 0.2, 0.1), (reach - 0.2, -0.1), (reach, 0))
            if chance(0.25):
                pen.line((-0.3, -0.5), (0, -0.1), (-0.15, 0.1), (0.3, 0.5))
