"""Drawing in metres, and the dice that choose what is drawn."""

import colorsys
import math
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import cairo
import shapely
from shapely import Geometry

Colour = tuple[float, float, float]
Point = tuple[float, float]

WHITE: Colour = (1, 1, 1)
BLACK: Colour = (0, 0, 0)

between = random.uniform


def chance(share: float) -> bool:
    return random.random() < share


def log_between(low: float, high: float) -> float:
    return math.exp(between(math.log(low), math.log(high)))


def pick(**weights: float) -> str:
    return random.choices(list(weights), list(weights.values()))[0]


def grey(low: float, high: float) -> Colour:
    value = between(low, high)
    return value, value, value


def hue(saturation: Point, value: Point, hues: Point = (0, 1)) -> Colour:
    return colorsys.hsv_to_rgb(between(*hues), between(*saturation), between(*value))


def mix(a: Colour, b: Colour, share: float) -> Colour:
    red, green, blue = (x + (y - x) * share for x, y in zip(a, b, strict=True))
    return red, green, blue


def parts(shape: Geometry, kind: str = "Polygon") -> list[Geometry]:
    return [part for part in shapely.get_parts(shape) if part.geom_type == kind and not part.is_empty]


class Pen:
    """A cairo context with a colour and a width for lines. A shaky one draws as a hand does."""

    def __init__(self, context: cairo.Context, pixel: float) -> None:
        self.context = context
        self.pixel = pixel
        self.ink = BLACK
        self.width = pixel
        self.shake = 0.0

    @contextmanager
    def at(self, place: Point, angle: float = 0, mirror: Point = (1, 1)) -> Iterator[None]:
        self.context.save()
        self.context.translate(*place)
        self.context.rotate(angle)
        self.context.scale(*mirror)
        yield
        self.context.restore()

    @contextmanager
    def using(self, ink: Colour | None = None, width: float | None = None, dash: float = 0) -> Iterator[None]:
        before = self.ink, self.width
        self.ink, self.width = ink or self.ink, width or self.width
        self.context.set_dash([dash, dash * between(0.4, 1)] if dash else [])
        yield
        self.context.set_dash([])
        self.ink, self.width = before

    @contextmanager
    def within(self, shape: Geometry) -> Iterator[None]:
        self.context.save()
        self.trace(shape)
        self.context.clip()
        yield
        self.context.restore()

    def path(self, points: Sequence[Sequence[float]], closed: bool = False) -> None:
        self.context.new_sub_path()
        if self.shake and len(points) > 1:
            line = shapely.LineString([*points, points[0]] if closed else points).segmentize(0.5)
            points = [(x + random.gauss(0, self.shake), y + random.gauss(0, self.shake)) for x, y in line.coords]
        for x, y in points:
            self.context.line_to(x, y)
        if closed:
            self.context.close_path()

    def trace(self, shape: Geometry) -> None:
        for ring in shapely.get_rings(parts(shape) or None):
            self.path(shapely.get_coordinates(ring).tolist(), True)
        for line in parts(shape, "LineString"):
            self.path(shapely.get_coordinates(line).tolist())

    def finish(self, fill: Colour | None = None, outline: bool = True) -> None:
        if fill:
            self.context.set_source_rgb(*fill)
            self.context.fill_preserve()
        if outline:
            self.context.set_source_rgb(*self.ink)
            self.context.set_line_width(self.width)
            self.context.stroke_preserve()
        self.context.new_path()

    def shape(self, shape: Geometry, fill: Colour | None = None, outline: bool = True) -> None:
        self.trace(shape)
        self.finish(fill, outline)

    def line(self, *points: Point, fill: Colour | None = None) -> None:
        self.path(points, fill is not None)
        self.finish(fill)

    def box(self, x: float, y: float, w: float, h: float, fill: Colour | None = None, outline: bool = True) -> None:
        self.path([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], True)
        self.finish(fill, outline)

    def oval(self, x: float, y: float, a: float, b: float, fill: Colour | None = None) -> None:
        with self.at((x, y), 0, (a, b)):
            self.context.arc(0, 0, 1, 0, math.tau)
        self.finish(fill)

    def hatch(self, shape: Geometry, step: float, *angles: float) -> None:
        if shape.is_empty:
            return
        left, top, right, bottom = shape.bounds
        reach = math.hypot(right - left, bottom - top) / 2
        with self.within(shape):
            for angle in angles:
                with self.at(((left + right) / 2, (top + bottom) / 2), angle):
                    for index in range(int(2 * reach / step) + 1):
                        self.context.move_to(-reach, index * step - reach)
                        self.context.line_to(reach, index * step - reach)
            self.finish()

    def text(self, place: Point, lines: Sequence[str], size: float, angle: float = 0) -> None:
        with self.at(place, angle, (size / 20, size / 20)):
            self.context.set_font_size(20)
            for row, line in enumerate(lines):
                self.context.move_to(-self.context.text_extents(line).width / 2, 24 * (row - len(lines) / 2) + 19)
                self.context.text_path(line)
        self.context.set_fill_rule(cairo.FILL_RULE_WINDING)
        self.finish(self.ink, False)
        self.context.set_fill_rule(cairo.FILL_RULE_EVEN_ODD)
