"""A random building, in metres: its rooms, walls, doors, windows and stairs."""

import itertools
import math
import random
from dataclasses import dataclass, field

import shapely
from shapely import Geometry, affinity, box, union_all

from pen import Point, between, chance, log_between, parts, pick

Box = tuple[float, float, float, float]


@dataclass
class Opening:
    start: Point
    angle: float
    width: float
    thickness: float
    # A wide way between rooms, with no door in it.
    is_arch: bool = False

    def outline(self, extra: float = 0) -> Geometry:
        half = self.thickness / 2 + extra
        turned = affinity.rotate(box(0, -half, self.width, half), self.angle, (0, 0), True)
        return affinity.translate(turned, *self.start)


@dataclass
class Building:
    door: float
    rooms: list[Geometry]
    footprint: Geometry
    # Not yet cut by the openings.
    outer: Geometry
    inner: Geometry
    doors: list[Opening] = field(default_factory=list)
    windows: list[Opening] = field(default_factory=list)
    stairs: list[Geometry] = field(default_factory=list)

    def cut(self, walls: Geometry, doors: bool = True) -> Geometry:
        openings = self.windows + (self.doors if doors else [])
        return walls.difference(union_all([opening.outline(0.03) for opening in openings]))


def split(cell: Box, size: float) -> list[Box]:
    left, top, right, bottom = cell
    width, height = right - left, bottom - top
    if max(width, height) < 2.3 or width * height < log_between(0.2, 2.2) * size:
        return [cell]
    if width * between(0.7, 1.4) < height or width < 2.3:
        return [(a, b, c, d) for b, a, d, c in split((top, left, bottom, right), size)] if height >= 2.3 else [cell]
    at = left + (between(1.1, 1.5) if chance(0.18) and width > 3 else between(1.1, width - 1.1))
    return split((left, top, at, bottom), size) + split((at, top, right, bottom), size)


def corridors(width: float, height: float) -> list[Box]:
    """Rows of rooms on both sides of long halls, as in a school."""
    cells, top, bay = [], 0.0, log_between(2.4, 9)
    for row in itertools.cycle(["rooms", "hall", "rooms"]):
        depth = between(1.4, 3) if row == "hall" else log_between(3, 10)
        left = 0.0
        while left < width:
            right = width if row == "hall" else left + bay * random.choice([1, 1, 1, 2, between(0.6, 1.6)])
            right = width if right > width - 2 else right
            cell = (left, top, right, top + depth)
            cells += split(cell, 9) if row == "rooms" and chance(0.2) else [cell]
            left = right
        top += depth
        if top > height and row != "hall":
            break
    return [*cells, (width, 0, width + between(1.6, 4), top)] if chance(0.5) else cells


def rooms_of(span: float, is_public: bool) -> list[Geometry]:
    width, height = span * between(0.75, 1), span * between(0.5, 1)
    cells = corridors(width, height - 5) if is_public else split((0, 0, width, height), log_between(12, 40))
    rooms = [box(*cell) for cell in cells]
    for _ in range(random.randint(0, 6)):
        room = random.choice(rooms)
        rest = [other for other in rooms if other is not room]
        if len(rest) > 3 and len(parts(union_all(rest))) == 1 and room.intersects(union_all(rooms).exterior):
            rooms = rest
    for _ in range(int(len(rooms) * between(0, 0.7))):
        a = random.choice(rooms)
        b = random.choice([other for other in rooms if other is a or other.intersection(a).length > 0.5])
        if a is not b and len(rooms) > 3:
            rooms = [room for room in rooms if room is not a and room is not b] + [a.union(b).simplify(0.01)]
    for _ in range(random.choice([0, 0, 1, 1, 2, 3])):
        rooms = reshaped(rooms)
    return rooms


def reshaped(rooms: list[Geometry]) -> list[Geometry]:
    """With a corner cut off, a bay or an apse added, or a round or slanted room laid over others."""
    edge = parts(union_all(rooms))[0].simplify(0.01).exterior
    kind = pick(corner=3, bay=4, over=2)
    if kind == "corner":
        cutter = shapely.Point(random.choice(edge.coords)).buffer(between(1, 4), quad_segs=1)
        rooms = [room.difference(cutter) for room in rooms]
    elif kind == "bay":
        bay = edge.interpolate(random.random(), normalized=True).buffer(between(1, 2.6), random.choice([2, 2, 10]))
        bay = affinity.rotate(bay, 22.5).difference(union_all(rooms))
        host = max(rooms, key=lambda room: room.buffer(0.05).intersection(bay).area)
        rooms = [room.union(bay.buffer(0.002)) if room is host else room for room in rooms]
    else:
        new = random.choice(rooms).centroid.buffer(between(1.5, 4), random.choice([1, 1, 10]))
        new = affinity.rotate(new, random.choice([0, between(0, 90)]))
        rooms = [room.difference(new) for room in rooms] + [new]
    return [part.simplify(0.01) for room in rooms for part in parts(room) if not part.buffer(-0.4).is_empty]


def straights(lines: Geometry) -> list[tuple[Point, Point]]:
    merged = parts(shapely.line_merge(union_all(parts(lines, "LineString"))), "LineString")
    return [pair for line in merged for pair in itertools.pairwise(line.simplify(0.02).coords)]


def place(
    building: Building, edge: tuple[Point, Point], width: float, thickness: float, margin: float
) -> Opening | None:
    (x, y), (to_x, to_y) = edge
    length, angle = math.hypot(to_x - x, to_y - y), math.atan2(to_y - y, to_x - x)
    spare = length - width - 2 * margin
    if spare < 0:
        return None
    along = margin + random.choice([0, spare, between(0, spare), between(0, spare)])
    opening = Opening((x + along * math.cos(angle), y + along * math.sin(angle)), angle, width, thickness)
    near = [it for it in building.doors + building.windows if math.dist(it.start, opening.start) < it.width + width + 1]
    return None if any(it.outline().distance(opening.outline()) < 0.1 for it in near) else opening


def add_doors(building: Building, thin: float, thick: float) -> None:
    """Enough to join all the rooms, and a few more."""
    rooms, group = building.rooms, list(range(len(building.rooms)))
    pairs = [(a, b) for a, b in shapely.STRtree(rooms).query(rooms, "dwithin", 0.03).T if a < b]
    pairs.sort(key=lambda pair: -between(0.3, 1) * max(rooms[index].length for index in pair))
    for a, b in pairs:
        edges = straights(rooms[a].boundary.intersection(rooms[b].buffer(0.03)))
        if edges and (group[a] != group[b] or chance(0.12)):
            width = building.door * random.choice([1] * 7 + [between(0.75, 1.2)] * 3 + [between(1.5, 2.2)])
            is_arch = chance(0.1)
            edge = max(edges, key=lambda edge: math.dist(*edge))
            door = place(
                building, edge, width * (between(1, 1.8) if is_arch else 1), thin, thin / 2 + between(0.03, 0.2)
            )
            if door:
                door.is_arch = is_arch
                building.doors.append(door)
                group = [group[a] if it == group[b] else it for it in group]
    outside = straights(building.footprint.buffer((thick - thin) / 2, join_style="mitre").boundary)
    for edge in random.choices(outside, k=random.randint(2, 5)):
        door = place(building, edge, building.door * random.choice([1, 1, 1.1, 2]), thick, thick + 0.1)
        building.doors += [door] if door and not door.outline(0.1).intersects(crossing(building, thin)) else []


def crossing(building: Building, thin: float) -> Geometry:
    return building.inner.intersection(building.footprint.buffer(-thin / 2 - 0.01, join_style="mitre"))


def add_windows(building: Building, thin: float, thick: float) -> None:
    usual, density, partitions = log_between(0.7, 3.5), between(0.15, 1.2), crossing(building, thin)
    shapely.prepare(partitions)
    for edge in straights(building.footprint.buffer((thick - thin) / 2, join_style="mitre").boundary):
        for _ in range(int(math.dist(*edge) * density + random.random())):
            width = min(usual * random.choice([1, 1, log_between(0.5, 2.5)]), 0.75 * math.dist(*edge))
            window = place(building, edge, width, thick, 0.6 * thick)
            if window and width > 0.4 and not partitions.intersects(window.outline(0.06)):
                building.windows.append(window)


def masonry(building: Building, thin: float, is_ancient: bool) -> Geometry:
    """Columns, piers, chimney breasts and the stubs of walls."""
    pieces, side, is_round = [], between(0.25, 0.7), chance(0.7 if is_ancient else 0.3)
    for room in building.rooms:
        left, top, right, bottom = room.bounds
        if room.area > 22 and chance(0.5 if is_ancient else 0.08):
            step = between(1.2, 2.2) if is_ancient else between(3, 6)
            grid = itertools.product(range(1, int((right - left) / step) + 1), range(1, int((bottom - top) / step) + 1))
            places = shapely.MultiPoint([(left + i * step, top + j * step) for i, j in grid]).intersection(
                room.buffer(-0.8)
            )
            pieces.append(places.buffer(side / 2, cap_style="round" if is_round else "square"))
        if chance(0.25):
            spot = random.choice(
                [room.exterior.interpolate(random.random(), True), shapely.Point(room.exterior.coords[0])]
            )
            a, b = random.sample(
                random.choice([(thin / 2, between(0.5, 1.3)), (between(0.2, 0.5), between(0.2, 0.9))]), 2
            )
            pieces.append(box(spot.x - a, spot.y - b, spot.x + a, spot.y + b).intersection(building.footprint))
    ways = union_all([opening.outline(0.6) for opening in building.doors + building.windows])
    return union_all([piece for piece in parts(union_all(pieces)) if not piece.intersects(ways)])


def building(span: float, thin: float, thick: float, is_public: bool, is_ancient: bool, has_windows: bool) -> Building:
    rooms = rooms_of(span, is_public)
    footprint = union_all(rooms).buffer(0.03, join_style="mitre").buffer(-0.03, join_style="mitre").simplify(0.02)
    outer = footprint.buffer(thick - thin / 2, join_style="mitre") - footprint.buffer(-thin / 2, join_style="mitre")
    inner = union_all([room.boundary.buffer(thin / 2, join_style="mitre", mitre_limit=2) for room in rooms])
    result = Building(between(0.72, 0.98), rooms, footprint, outer, inner)
    add_doors(result, thin, thick)
    if has_windows:
        add_windows(result, thin, thick)
    if thick > thin + 0.02:
        ways = union_all([door.outline(0.3) for door in result.doors])
        for room in random.sample(rooms, len(rooms) // 3):
            edge = shapely.LineString(random.choice(straights(room.boundary))).buffer(thick / 2, cap_style="flat")
            if not edge.intersects(ways) and not edge.intersects(union_all([it.outline() for it in result.windows])):
                result.outer = result.outer.union(edge.intersection(footprint))
    if thin > 0.07:
        result.outer = result.outer.union(masonry(result, thin, is_ancient))
    for room in random.sample(rooms, random.choice([0, 0, 1, 1, 2])):
        left, top, right, bottom = room.buffer(-thin / 2, join_style="mitre").bounds
        a, b = random.sample([between(0.8, 1.3), between(2, 4)], 2)
        flight = random.choice([box(left, top, left + a, top + b), box(right - a, bottom - b, right, bottom)])
        if room.contains(flight) and not any(flight.intersects(door.outline(0.2)) for door in result.doors):
            result.stairs.append(flight)
    return result
