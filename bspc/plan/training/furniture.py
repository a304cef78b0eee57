"""What stands in rooms and is no wall. Each piece has its back on the x axis."""

import math
import random

import shapely
from shapely import affinity

from layout import Building, straights
from pen import Colour, Pen, between, chance, grey, hue, log_between, mix, pick

SIZES = {
    "bed": (1.5, 2), "sofa": (2, 0.85), "counter": (3, 0.6), "wardrobe": (1.6, 0.6), "bath": (1.6, 0.72),
    "toilet": (0.42, 0.7), "basin": (0.55, 0.45), "shower": (0.9, 0.9), "table": (1.8, 1.7), "desk": (1.4, 1.2),
    "plant": (0.6, 0.6), "rug": (2.2, 1.6), "box": (0.9, 0.6), "screen": (1.2, 0.4), "seats": (3.5, 3),
}  # fmt: skip


def rounded(pen: Pen, x: float, y: float, w: float, h: float, radius: float, fill: Colour | None) -> None:
    radius = min(radius, 0.45 * w, 0.45 * h)
    pen.shape(shapely.box(x + radius, y + radius, x + w - radius, y + h - radius).buffer(radius, 3), fill)


def chair(pen: Pen, x: float, y: float, angle: float, fill: Colour | None) -> None:
    with pen.at((x, y), angle):
        rounded(pen, -0.2, -0.2, 0.4, 0.4, 0.08, fill)
        pen.box(-0.2, -0.24, 0.4, 0.06, fill)


def piece(pen: Pen, kind: str, w: float, h: float, fill: Colour | None, trim: Colour | None) -> None:
    if kind in ("bed", "counter", "wardrobe", "bath", "shower", "rug", "box", "screen", "sofa"):
        rounded(pen, 0, 0, w, h, random.choice([0.005, 0.005, 0.08]), fill)
    match kind:
        case "bed":
            for x in (0.08, 0.54):
                rounded(pen, x * w, 0.1, 0.38 * w, 0.18 * h, 0.08, trim)
            pen.box(0, 0.3 * h, w, between(0.1, 0.7) * h, trim)
            pen.line((0, 0.3 * h), (0.4 * w, 0.5 * h))
        case "sofa":
            for seat in range(3):
                rounded(pen, 0.15 + seat * (w - 0.3) / 3, 0.2, (w - 0.3) / 3, h - 0.2, 0.05, trim)
        case "counter":
            for x, y in ((0.2, 0.17), (0.2, 0.43), (0.47, 0.17), (0.47, 0.43)):
                pen.oval(x, y, 0.09, 0.09, random.choice([trim, pen.ink]))
            rounded(pen, 0.55 * w, 0.1, 0.2 * w, 0.4, 0.05, trim)
            with pen.using(dash=random.choice([0, 0.08])):
                pen.line((0, h * 0.55), (w, h * 0.55)) if chance(0.4) else pen.box(w - 0.6, 0, 0.6, h)
        case "wardrobe" if chance(0.5):
            pen.line((0, h / 2), (w, h / 2))
            for x in range(1, int(w / 0.13)):
                pen.line((x * 0.13, 0.1), (x * 0.13 + between(-0.05, 0.05), h - 0.1))
        case "wardrobe" | "shower":
            pen.line((0, 0), (w, h))
            pen.line((0, h), (w, 0)) if chance(0.7) else pen.oval(w / 2, h / 2, 0.05, 0.05)
        case "bath":
            rounded(pen, 0.07, 0.07, w - 0.14, h - 0.14, 0.25, trim)
            pen.oval(0.25, h / 2, 0.03, 0.03)
        case "toilet":
            pen.oval(w / 2, 0.6 * h, 0.42 * w, 0.4 * h, fill)
            pen.box(0, 0, w, 0.28 * h, fill)
        case "basin":
            rounded(pen, 0, 0, w, h, 0.1, fill)
            pen.oval(w / 2, 0.55 * h, 0.38 * w, 0.32 * h, trim)
        case "table":
            count = max(1, int(w / 0.6))
            for seat in range(count):
                chair(pen, (seat + 0.5) * w / count, 0.25, 0, trim)
                chair(pen, (seat + 0.5) * w / count, h - 0.25, math.pi, trim)
            rounded(pen, 0, 0.38, w, h - 0.76, random.choice([0.005, 0.005, 1]), fill)
        case "desk":
            chair(pen, w / 2, 0.75 * h, math.pi, trim)
            pen.box(0, 0, w, 0.58 * h, fill)
        case "plant":
            points = [
                (w / 2 + between(0.1, 0.6) * w * math.cos(k / 4), h / 2 + between(0.1, 0.6) * w * math.sin(k / 4))
                for k in range(25)
            ]
            pen.line(*points, fill=fill and hue((0.4, 0.9), (0.3, 0.7), (0.22, 0.38)))
        case "rug":
            pen.box(0.12, 0.12, w - 0.24, h - 0.24, trim) if chance(0.5) else pen.oval(w / 2, h / 2, 0.4, 0.3, trim)
        case "screen":
            pen.box(0.15 * w, 0.12, 0.7 * w, 0.06, pen.ink)
        case "seats":
            for column in range(int(w / 0.6)):
                for row in range(int(h / 0.95)):
                    chair(pen, 0.3 + 0.6 * column, 0.3 + 0.95 * row, 0, fill)


def furnish(pen: Pen, building: Building, paper: Colour, in_colour: bool, thin: float) -> None:
    density = random.choice([0, 0, 0.15, 0.3, 0.6, 1, 2])
    look = pick(outline=2 if in_colour else 6, paper=4, grey=1, colour=6 if in_colour else 0.7)
    keep_clear = shapely.union_all(
        [door.outline(0.75) for door in building.doors] + building.stairs + [building.outer.buffer(-0.02)]
    )
    shapely.prepare(keep_clear)
    ink = random.choice([pen.ink, pen.ink, mix(pen.ink, paper, between(0.2, 0.6)), hue((0.3, 1), (0.3, 0.9))])

    def fill() -> Colour | None:
        coloured = random.choice(
            [hue((0, 0.6), (0.3, 1)), hue((0.3, 0.7), (0.25, 0.8), (0.04, 0.11)), grey(0.85, 1), grey(0.15, 1)]
        )
        return {"paper": paper, "grey": grey(0.55, 0.95), "colour": coloured}.get(look)

    for room in building.rooms:
        floor = room.buffer(-thin / 2, join_style="mitre")
        edges = straights(floor.boundary)
        taken: list[shapely.Geometry] = []
        for _ in range(min(25, int(density * (3 + 0.6 * room.area))) if edges else 0):
            kind = random.choice(list(SIZES))
            w, h = SIZES[kind][0] * log_between(0.7, 1.4), SIZES[kind][1] * between(0.85, 1.15)
            start, end = random.choice(edges)
            angle, length = math.atan2(end[1] - start[1], end[0] - start[0]), math.dist(start, end)
            w = length - 0.02 if kind in ("counter", "wardrobe") and 1 < length < 5 and chance(0.5) else w
            along = random.choice([0.01, between(0, max(0, length - w))])
            out = between(0.5, 2.5) if kind in ("table", "rug", "seats") or chance(0.12) else 0.01
            outline = affinity.rotate(shapely.box(along, -out - h, along + w, -out), angle, (0, 0), True)
            outline = affinity.translate(outline, *start)
            if (
                floor.contains(outline)
                and not keep_clear.intersects(outline)
                and not any(outline.intersects(it) for it in taken)
            ):
                taken += [outline] * (kind != "rug")
                with pen.at(start, angle, (1, -1)), pen.at((along, out)), pen.using(ink, pen.width * between(0.7, 1.1)):
                    piece(pen, kind, w, h, fill(), fill())
