"""What is on a plan but not in the building: lettering, dimensions, signs, ruling and the garden."""

import math
import random
import string

import cairo
import shapely

from furniture import piece
from layout import Building
from pen import WHITE, Colour, Pen, Point, between, chance, grey, hue, log_between, mix, pick

FONTS = [
    "Liberation Sans", "Liberation Sans", "Liberation Serif", "DejaVu Sans", "Roboto", "Roboto Condensed", "Open Sans",
    "Comic Neue", "Humor Sans", "EB Garamond", "League Spartan", "Routed Gothic", "Liberation Mono",
]  # fmt: skip
NAMES = "Bedroom Kitchen Hall Living Room Bath WC Office Lab Lift Store Dining Utility Landing Lobby Toilet Closet Up Library".split()


def words(kind: str) -> list[str]:
    number = (
        f"{random.choice(['', '', 'L', 'B1-', 'T'])}{random.randint(1, 2999)}{random.choice(['', '', '', 'A', 'E'])}"
    )
    name = " ".join(random.sample(NAMES, random.choice([1, 1, 2])))
    size = random.choice(
        [
            f"{between(1, 30):.1f} m²",
            f"{random.randint(5, 19)}'1\" x 11'{random.randint(0, 11)}\"",
            f"{between(2, 6):.2f} x {between(2, 6):.2f}m",
        ]
    )
    if kind == "ideographs":
        return [
            "".join(
                random.choices("洋室和玄関廊下浴台所収納面帖田日中工ロトイレリビング卧厅厨房", k=random.randint(1, 4))
            ),
            size,
        ][: random.randint(1, 2)]
    return {"number": [number], "name": [name], "capitals": [name.upper(), size], "sized": [name, size, size]}.get(
        kind, [random.choice(string.ascii_letters)]
    )


def labels(pen: Pen, building: Building, paper: Colour) -> None:
    kind = pick(number=3, name=3, capitals=3, sized=2, ideographs=1.2, letter=0.5, none=1)
    slant = cairo.FONT_SLANT_ITALIC if chance(0.1) else cairo.FONT_SLANT_NORMAL
    weight = cairo.FONT_WEIGHT_BOLD if chance(0.4) else cairo.FONT_WEIGHT_NORMAL
    pen.context.select_font_face("IPAGothic" if kind == "ideographs" else random.choice(FONTS), slant, weight)
    size, is_boxed = max(log_between(0.18, 0.9), 5 * pen.pixel), chance(0.08)
    with pen.using(random.choice([pen.ink, grey(0, 0.1), grey(0, 0.1), hue((0.6, 1), (0.3, 0.9))])):
        for room in building.rooms * (kind != "none"):
            (x, y), (left, top, right, bottom) = room.representative_point().coords[0], room.bounds
            lines, is_turned = words(kind), bottom - top > 1.6 * (right - left) and chance(0.5)
            fitting = min(
                size, (bottom - top if is_turned else right - left) * between(1.3, 1.9) / max(map(len, lines))
            )
            if is_boxed:
                pen.box(x - 1.6 * fitting, y - 0.7 * fitting, 3.2 * fitting, 1.4 * fitting, paper)
            pen.text((x + between(-0.2, 0.2), y + between(-0.3, 0.3)), lines, fitting, -math.pi / 2 * is_turned)


def dimension(pen: Pen, start: Point, angle: float, length: float, reach: float) -> None:
    size, end = max(between(0.15, 0.3), 5 * pen.pixel), pick(tick=2, arrow=2, dot=1)
    stops = sorted([0, length] + [between(0, length) for _ in range(random.choice([0, int(length / 2.5)]))])
    with pen.at(start, angle):
        pen.line((0, 0), (length, 0))
        for a, b in zip(stops, stops[1:] + [0], strict=True):
            pen.line((a, -0.15), (a, reach))
            way = 0.18 if b > a else -0.18
            if end == "arrow":
                pen.line((a, 0), (a + way, 0.05), (a + way, -0.05), fill=pen.ink)
            elif end == "tick":
                pen.line((a - 0.1, 0.1), (a + 0.1, -0.1))
            else:
                pen.oval(a, 0, 0.04, 0.04, pen.ink)
            if b > a:
                pen.text(((a + b) / 2, -0.7 * size), [str(int((b - a) * 1000))], size)


def dimensions(pen: Pen, building: Building) -> None:
    left, top, right, bottom = building.outer.bounds
    sides = [
        ((left, top), 0, right - left),
        ((right, top), 1, bottom - top),
        ((right, bottom), 2, right - left),
        ((left, bottom), 3, bottom - top),
    ]
    with pen.using(random.choice([pen.ink] * 3 + [hue((0.6, 1), (0.4, 1))]), pen.width * between(0.6, 1)):
        step, rows = between(0.35, 0.9), random.choice([0, 0, 0, 1, 2, 3])
        for corner, quarter, length in sides:
            with pen.at(corner, quarter * math.pi / 2):
                for row in range(1, rows + 1):
                    dimension(pen, (0, -row * step - 0.2), 0, length, random.choice([0.15, row * step]))
        for room in building.rooms * chance(0.15):
            a, b, c, d = room.bounds
            dimension(pen, (a + 0.1, between(b + 0.3, d - 0.3)), 0, c - a - 0.2, 0.1)
            dimension(pen, (between(a + 0.3, c - 0.3), b + 0.1), math.pi / 2, d - b - 0.2, 0.1)
        for room in random.sample(building.rooms, min(len(building.rooms), 5)) * chance(0.13):
            x, y = room.bounds[:2]
            with pen.using(dash=random.choice([0, 0.4, 0.2]), width=pen.pixel * 0.7):
                pen.line((x, top - 1.5), (x, bottom + 1.5))
                pen.line((left - 1.5, y), (right + 1.5, y))
            for place in ((x, top - 1.85), (left - 1.85, y)):
                pen.oval(*place, 0.35, 0.35)
                pen.text(place, words("letter"), 0.4)


def signs(pen: Pen, building: Building) -> None:
    """Pictograms, escape routes and wiring."""
    for _ in range(random.choice([0, 0, 0, 1, 3, len(building.rooms)])):
        room, size = random.choice(building.rooms), between(0.15, 0.5)
        x, y = shapely.Point(between(*room.bounds[::2]), between(*room.bounds[1::2])).coords[0]
        colour = random.choice([pen.ink, hue((0.7, 1), (0.5, 1))])
        kind = pick(pictogram=3, arrow=2, route=2, ring=2)
        if kind == "route":
            to = random.choice(building.rooms).centroid
            with pen.using(hue((0.8, 1), (0.6, 1)), between(0.03, 0.12), random.choice([0, 0.25])):
                pen.line((x, y), (to.x, y), (to.x, to.y))
        elif room.buffer(-size).contains(shapely.Point(x, y)):
            with pen.at((x, y), random.randrange(4) * math.pi / 2), pen.using(colour):
                if kind == "arrow":
                    pen.line((size, 0), (0, 0.7 * size), (0, -0.7 * size), fill=colour)
                    pen.box(-size, -0.2 * size, size * chance(0.6), 0.4 * size, colour)
                    continue
                pen.box(-size, -size, 2 * size, 2 * size, colour) if kind == "pictogram" else pen.oval(
                    0, 0, size, size, random.choice([None, colour])
                )
                with pen.using(WHITE if kind == "pictogram" else pen.ink):
                    pen.text((0, 0), words("letter"), 1.6 * size)


def garden(pen: Pen, building: Building, paper: Colour) -> None:
    """Terraces, plots, eaves and trees. The building is drawn over them."""
    left, top, right, bottom = building.outer.bounds
    for _ in range(random.choice([0, 0, 0, 1, 2])):
        terrace = building.footprint.boundary.interpolate(random.random(), True).buffer(
            between(1.2, 3), cap_style="square"
        )
        pen.shape(terrace, random.choice([paper, paper, hue((0, 0.4), (0.6, 1))]))
        if chance(0.5):
            pen.hatch(terrace, between(0.12, 0.5), *[0, math.pi / 2][: random.randint(1, 2)])
    if chance(0.1):
        with pen.using(dash=0.3):
            pen.shape(building.footprint.buffer(between(0.7, 2), join_style="mitre"))
    for _ in range(random.choice([0] * 8 + [12])):
        with pen.at((between(left - 3, right + 2), between(top - 3, bottom + 2))):
            size = between(0.8, 2.5)
            piece(pen, "plant", size, size, random.choice([None, paper]), None)
    pen.shape(building.footprint, paper, False)


def margins(pen: Pen, building: Building, page: shapely.Geometry) -> None:
    """Titles, a compass, a scale bar, a key, a frame and the bars of a web page."""
    left, top, right, bottom = page.bounds
    clear = building.footprint.buffer(0.9)
    for _ in range(random.choice([0, 3, 8, 16])):
        x, y, size = between(left, right), between(top, bottom), log_between(0.25, 1.3)
        if clear.intersects(shapely.box(x - 3 * size, y - size, x + 3 * size, y + size)):
            continue
        with pen.at((x, y)), pen.using(random.choice([pen.ink, pen.ink, hue((0.5, 1), (0.3, 1))])):
            match pick(title=5, compass=1, bar=1, key=1, logo=1):
                case "title":
                    pen.text((0, 0), words(pick(name=1, capitals=1, sized=1)), size * 0.8)
                case "compass":
                    pen.oval(0, 0, size * 0.7, size * 0.7)
                    pen.line(
                        (0, -size), (0.3 * size, 0.6 * size), (0, 0.2 * size), (-0.3 * size, 0.6 * size), fill=pen.ink
                    )
                case "bar":
                    for k in range(-3, 3):
                        pen.box(k * size, 0, size, 0.2 * size, pen.ink if k % 2 else None)
                        pen.text((k * size, -0.3 * size), [str(k + 3)], 0.4 * size)
                case "key":
                    for k in range(-1, 2):
                        pen.box(-3 * size, (k - 0.5) * 0.6 * size, 6 * size, 0.6 * size)
                        pen.text((0, k * 0.6 * size), words("name"), 0.4 * size)
                case _:
                    pen.box(-2 * size, -0.6 * size, between(1, 4) * size, 1.2 * size, pen.ink)
                    with pen.using(WHITE):
                        pen.text((-size, 0), words("name"), 0.5 * size)
    frame = page.buffer(-between(0.05, 0.8), join_style="mitre")
    if chance(0.25) and frame.contains(clear):
        with pen.using(width=pen.width * between(1, 3)):
            pen.shape(frame)
            pen.shape(frame.buffer(-0.15 * chance(0.3), join_style="mitre"))
    bar = shapely.box(left, top, right, top + between(0.5, 2))
    if chance(0.1) and not bar.intersects(clear):
        pen.shape(bar, hue((0, 0.9), (0.1, 0.7)), False)


def panels(pen: Pen, building: Building, page: shapely.Geometry, paper: Colour) -> None:
    """Banners, keys, codes, a grid over all and the contours of the land."""
    left, top, right, bottom = page.bounds
    for _ in range(random.choice([0, 0, 6, 14])):
        x, y, w, h = between(left - 2, right), between(top - 2, bottom), log_between(1.5, 14), log_between(0.8, 5)
        if building.footprint.distance(shapely.box(x, y, x + w, y + h)) < 1:
            continue
        colour, kind = random.choice([pen.ink, hue((0.3, 1), (0.2, 0.9))]), pick(banner=2, key=3, code=1)
        with pen.using(colour, log_between(pen.width, 0.15)):
            pen.box(x, y, w, h, colour if kind == "banner" else paper, kind != "code")
        with pen.using(WHITE if kind == "banner" else pen.ink):
            if kind == "banner":
                pen.text((x + w / 2, y + h / 2), words("capitals")[:1], min(0.7 * h, w / 7))
            for row in range(int(h / 0.6) * (kind == "key")):
                pen.box(x + 0.2, y + 0.15 + 0.6 * row, min(1.2, 0.2 * w), 0.35, hue((0.2, 1), (0.3, 1)), False)
                pen.text((x + 0.6 * w, y + 0.3 + 0.6 * row), words("name"), min(0.4, w / 10))
            dot = min(w, h) / 20
            for _ in range(250 * (kind == "code")):
                pen.box(x + random.randrange(20) * dot, y + random.randrange(20) * dot, dot, dot, pen.ink, False)
    with pen.using(mix(pen.ink, paper, between(0, 0.6)), pen.width * between(0.4, 0.9), random.choice([0, 0.3])):
        if chance(0.06):
            pen.hatch(page, between(0.9, 4), 0, math.pi / 2)
        for ring in range(1, 8 * chance(0.05)):
            hill = shapely.Point(left, top).buffer(right - left + ring * between(0.5, 1.5) - 8).exterior
            pen.shape(hill - building.footprint.buffer(0.8))


def ruling(pen: Pen, page: shapely.Geometry, paper: Colour) -> None:
    with pen.using(
        mix(paper, hue((0, 0.8), (0.3, 0.9), (0.45, 0.68)), between(0.2, 0.8)), pen.pixel * between(0.5, 1.2)
    ):
        pen.hatch(page, max(log_between(0.2, 1), 5 * pen.pixel), *[0, math.pi / 2][: random.randint(1, 2)])
