//! The rooms that have names: their signs, their floors and their furniture.

mod kinds;

use formats::hgts::{Meaning, RoomKind};
use glam::DVec2;

use self::kinds::Set;
use crate::openings::Opening;
use crate::raster::{Grid, Mask, Piece, pixels_in};
use crate::shape::{self, Ring, band};
use crate::storey::{Area, Measures};

const LONGEST_NAME: usize = 40;
/// What is left free around each piece of furniture, in units. The player is 45 across the corners.
const GANGWAY: f64 = 46.0;
/// Furniture is made for a smaller building than the player's doors need.
pub(crate) const FURNITURE_SCALE: f64 = 1.2;

/// Words on a storey's page.
pub(crate) struct Label {
    pub at: DVec2,
    pub text: String,
    pub kind: Option<RoomKind>,
    /// Whether someone has given it, in the place of what the drawing says.
    pub is_given: bool,
}

pub(crate) struct Room {
    pub name: String,
    pub middle: DVec2,
    pub floor: Option<(&'static str, Vec<Ring>)>,
    /// The middle of each doorway, and the way from there to its inner face.
    pub entrances: Vec<(DVec2, DVec2)>,
    pub furniture: Vec<Furniture>,
}

pub(crate) struct Furniture {
    pub outline: Ring,
    /// Each with its place, and the way that it faces.
    pub models: Vec<(&'static str, DVec2, DVec2)>,
}

/// `floor` is parted at the doorways. What is `covered` has a floor of its own, or none.
pub(crate) fn find(
    labels: &[Label],
    floor: &Mask,
    covered: &Mask,
    openings: &[Opening],
    areas: &[Area],
    measures: Measures,
) -> Vec<Room> {
    if labels.is_empty() {
        return Vec::new();
    }
    let pieces = floor.spaces();
    let numbers = Grid::labels(floor.size, &pieces);
    let mut within: Vec<Vec<&Label>> = vec![Vec::new(); pieces.len() + 1];
    labels.iter().for_each(|label| within[numbers.at(label.at) as usize].push(label));

    let drawn =
        areas.iter().filter(|area| area.rule.meaning == Meaning::Door).flat_map(|area| &area.rings);
    let drawn = drawn.map(|ring| shape::enclosing_band(&shape::hull(ring.clone())));
    let found =
        openings.iter().filter(|it| !it.is_window).map(|it| (it.from, it.to, it.thickness / 2.0));
    let doors: Vec<(DVec2, DVec2, f64)> = found.chain(drawn).collect();
    let mut free = floor.minus(covered);
    let mut clear = floor.minus(covered);
    for &(from, to, reach) in &doors {
        clear.fill(&band(from, to, reach + 60.0 / measures.unit), false);
    }

    for window in openings.iter().filter(|it| it.is_window) {
        clear.fill(
            &band(window.from, window.to, window.thickness / 2.0 + 12.0 / measures.unit),
            false,
        );
    }

    let mut rooms = Vec::new();
    for (number, piece) in (1..).zip(&pieces) {
        let Some((name, kind)) = name(&within[number as usize], 48.0 / measures.unit) else {
            continue;
        };
        let sides = doors.iter().flat_map(|&(from, to, reach)| {
            [1.0, -1.0].map(|side| {
                (from.midpoint(to), (to - from).perp().normalize_or_zero() * side * (reach + 1.0))
            })
        });
        let leads_in = |(middle, face): &(DVec2, DVec2)| {
            numbers.at(middle + face + face.normalize_or_zero() * 10.0 / measures.unit) == number
        };
        let (corner, own) = cut_out(piece, &free);
        let outlines = |mask: &Mask| {
            let mut rings = shape::outlines(mask, 1.5 * measures.grain);
            rings.iter_mut().flatten().for_each(|point| *point += corner);
            rings
        };
        let floor = kinds::floor(kind)
            .map(|texture| (texture, outlines(&own.grown_square(measures.grain as i32 + 1))));
        let mut furnisher =
            Furnisher { free: &mut free, clear: &clear, unit: measures.unit, placed: Vec::new() };
        furnisher.furnish(kind, &outlines(&own), piece);
        rooms.push(Room {
            name,
            middle: piece.centre(),
            floor,
            entrances: sides.filter(leads_in).collect(),
            furniture: furnisher.placed,
        });
    }
    rooms
}

/// The part of `mask` that is in `piece`, on a small grid, and the place of that grid.
fn cut_out(piece: &Piece, mask: &Mask) -> (DVec2, Mask) {
    let (corner, mut own) = (piece.min - 4, Mask::new(piece.max - piece.min + 8));
    piece.pixels().for_each(|at| own[at - corner] = mask[at]);
    (corner.as_dvec2(), own)
}

/// Of all that is written in a room, its number and its name, and not its sizes or notes.
/// A number belongs to a name that is `near` it.
fn name(labels: &[&Label], near: f64) -> Option<(String, RoomKind)> {
    let tidy = |text: &str| {
        let words: Vec<&str> = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|it| !it.is_empty())
            .collect();
        words
            .join(" ")
            .replace('"', "'")
            .replace('\\', "/")
            .chars()
            .take(LONGEST_NAME)
            .collect::<String>()
    };
    if let Some(given) = labels.iter().rfind(|label| label.is_given) {
        let kind = given.kind.or_else(|| kinds::of(&given.text));
        return (kind.is_some() || !given.text.trim().is_empty())
            .then(|| (tidy(&given.text), kind.unwrap_or(RoomKind::Bare)));
    }
    let lines: Vec<String> = labels.iter().flat_map(|label| label.text.lines()).map(tidy).collect();
    let count = |line: &str, is: fn(char) -> bool| line.chars().filter(|&c| is(c)).count();
    let is_number = |line: &&String| {
        line.len() <= 7
            && count(line, |c| c.is_ascii_digit()) >= 2
            && line.chars().all(|c| c.is_ascii_digit() || c.is_uppercase() || c == '-')
    };
    let is_words = |line: &&String| {
        count(line, char::is_alphabetic) > (2 * count(line, char::is_numeric)).max(2)
            && line.len() < 28
    };
    let known = lines
        .iter()
        .filter(|line| line.len() < LONGEST_NAME)
        .find_map(|line| Some((line, kinds::of(line)?)));
    let (words, kind) = known
        .map_or((lines.iter().find(is_words), RoomKind::Bare), |(line, kind)| (Some(line), kind));
    // Other numbers are dimensions, or the sizes of doors.
    let place = |line: &String| {
        labels.iter().find(|it| it.text.lines().any(|own| tidy(own) == *line)).map(|it| it.at)
    };
    let belongs = |number: &&String| match words.and_then(place).zip(place(number)) {
        Some((name, number)) => name.distance(number) < near,
        None => lines.iter().filter(is_number).count() == 1,
    };
    let number = lines.iter().filter(is_number).find(belongs);
    let parts: Vec<&str> = number.into_iter().chain(words).map(String::as_str).collect();
    (!parts.is_empty()).then(|| (tidy(&parts.join(" ")), kind))
}

/// No piece can block a way, as each has a gangway all round it, but for a side against a wall.
struct Furnisher<'a> {
    free: &'a mut Mask,
    /// The floor that is not before a door or a window.
    clear: &'a Mask,
    unit: f64,
    placed: Vec<Furniture>,
}

impl Furnisher<'_> {
    fn furnish(&mut self, kind: RoomKind, rings: &[Ring], room: &Piece) {
        let (by_walls, in_the_open) = kinds::furniture(kind);
        let mut walls: Vec<(DVec2, DVec2)> =
            rings.iter().flat_map(|ring| shape::edges(ring)).collect();
        walls.sort_by(|a, b| b.0.distance(b.1).total_cmp(&a.0.distance(a.1)));
        walls.truncate(8);
        for (turn, set) in by_walls.iter().enumerate() {
            let depth = (set.reach[0] * FURNITURE_SCALE + 2.0) / self.unit + 1.5;
            let shares = [0.5, 0.35, 0.65, 0.25, 0.75, 0.15, 0.85];
            let mut spots =
                walls.iter().cycle().skip(turn).take(walls.len()).flat_map(|&(a, b)| {
                    let facing = (b - a).perp().normalize_or_zero();
                    shares.map(|share| (a.lerp(b, share) + facing * depth, facing))
                });
            spots.any(|(at, facing)| self.place(set, at, facing, 0.0));
        }
        let Some((set, most)) = in_the_open else { return };
        let (a, b, reach) = shape::enclosing_band(&room.hull());
        let (facing, middle) = ((b - a).normalize_or(DVec2::X), a.midpoint(b));
        let pitch = (DVec2::from(set.reach) * 2.0 * FURNITURE_SCALE + GANGWAY + 6.0) / self.unit;
        let counts = ((DVec2::new(a.distance(b), 2.0 * reach) - GANGWAY / self.unit) / pitch)
            .floor()
            .min(DVec2::splat(most as f64));
        let cells = crate::raster::pixels_between(glam::IVec2::ZERO, counts.as_ivec2());
        let spots = cells
            .map(|cell| middle + facing.rotate((cell.as_dvec2() - (counts - 1.0) / 2.0) * pitch));
        spots.filter(|&at| self.place(set, at, facing, GANGWAY)).take(most).count();
    }

    /// Says whether it fits, with so many units free `behind` it.
    fn place(&mut self, set: &Set, at: DVec2, facing: DVec2, behind: f64) -> bool {
        let [ahead, aside] = set.reach.map(|reach| reach * FURNITURE_SCALE);
        let around = |back: f64, more: f64| {
            band(
                at - facing * (ahead + back) / self.unit,
                at + facing * (ahead + more) / self.unit,
                (aside + more) / self.unit,
            )
        };
        let (outline, gangway) = (around(0.0, 0.0), around(behind, GANGWAY));
        let lies_in = |ring: &Ring, mask: &Mask| {
            ring.iter().all(|&it| mask.at(it)) && pixels_in(ring, mask.size).all(|it| mask[it])
        };
        if !lies_in(&outline, self.clear) || !lies_in(&gangway, self.free) {
            return false;
        }
        self.free.fill(&outline, false);
        let model = |&(name, x, y, turn): &(&'static str, f64, f64, f64)| {
            (
                name,
                at + facing.rotate(DVec2::new(x, y)) * FURNITURE_SCALE / self.unit,
                if turn == 0.0 { facing } else { -facing },
            )
        };
        self.placed.push(Furniture { outline, models: set.models.iter().map(model).collect() });
        true
    }
}
