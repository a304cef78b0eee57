//! One storey at its scale: outlines of its walls, its openings, its floor, its roof and its lamps.

use formats::hgts::{Meaning, Rule, WallStyle};
use glam::DVec2;

use crate::openings::{self, Opening};
use crate::raster::{Grid, Mask};
use crate::reading::{Patch, Reading};
use crate::rooms::{self, Label, Room};
use crate::scale::{DOOR, Sizes};
use crate::shape::{self, Ring};
use crate::walls::Swing;
use crate::widen::widen;
use crate::{envelope, lamps};

/// A wall thinner than this many units looks like paper.
const THINNEST_WALL: f64 = 4.0;
/// A room wider than this is a court, and has no roof.
const COURT: f64 = 1400.0;

/// What a storey is built to.
#[derive(Clone, Copy)]
pub(crate) struct Measures {
    /// The units in a working pixel.
    pub unit: f64,
    pub grain: f64,
    pub wall_height: f64,
    pub open_sky: bool,
    pub is_ruin: bool,
    /// With a scale that the user gave, the walls stay where they are drawn.
    pub may_widen: bool,
}

impl Measures {
    /// The pixels that the player's box reaches each way, with a unit to spare.
    pub fn reach(&self) -> i32 {
        (17.0 / self.unit + 0.3).ceil() as i32
    }
}

/// The outlines of all that one rule gives.
pub(crate) struct Area {
    pub rule: Rule,
    pub rings: Vec<Ring>,
}

pub(crate) struct Storey {
    pub areas: Vec<Area>,
    pub openings: Vec<Opening>,
    pub floor: Vec<Ring>,
    pub roof: Vec<Ring>,
    pub lamps: Vec<lamps::Lamp>,
    pub rooms: Vec<Room>,
    /// Where the walls have a texture of their own.
    pub finishes: Vec<Patch>,
    pub swings: Vec<Swing>,
    pub drawn: Mask,
    pub indoors: Mask,
    /// What is not plain floor.
    pub occupied: Mask,
    /// Where the player can stand: see [`super::passages::spaces`].
    pub spaces: Grid<u32>,
    pub widened: usize,
}

impl Storey {
    /// `wells` is where stairs come up through its floor.
    pub fn new(
        mut reading: Reading,
        sizes: &Sizes,
        labels: &[Label],
        wells: &Mask,
        measures: Measures,
    ) -> Self {
        let Measures { unit, grain, .. } = measures;
        let is_scan = reading.style == Some(WallStyle::Scan);
        let door = DOOR / unit;
        thicken(&mut reading.walls.mask, sizes, measures);
        let widened = if measures.may_widen { make_way(&mut reading, sizes, measures) } else { 0 };

        let tolerance = if is_scan {
            1.3 * grain
        } else if measures.is_ruin {
            (0.2 * sizes.wall).max(grain)
        } else {
            (0.08 * sizes.wall).clamp(0.85 * grain, 2.0 * grain)
        };
        let areas = areas(&reading, tolerance, measures);
        let joined = |wanted: &dyn Fn(&Patch) -> bool| {
            let patches = reading.patches.iter().filter(|patch| wanted(patch));
            patches.fold(reading.walls.mask.clone(), |all, patch| all.or(&patch.mask))
        };
        let enclosing = joined(&|patch| is_tall(&patch.rule, measures));
        let tall =
            areas.iter().filter(|a| a.rule.meaning == Meaning::Wall && is_tall(&a.rule, measures));
        let tall: Vec<Ring> = tall.flat_map(|area| area.rings.clone()).collect();
        let mut openings = match &reading.fittings {
            None if is_scan => Vec::new(),
            None => openings::find(&tall, &enclosing, &reading.drawn, door, grain),
            Some(found) => [(&found.doors, false), (&found.windows, true)]
                .iter()
                .flat_map(|&(mask, is_window)| {
                    openings::of_mask(
                        mask,
                        &if is_window { enclosing.clone() } else { enclosing.or(&found.windows) },
                        is_window,
                        door,
                    )
                })
                .collect(),
        };
        let known = if reading.fittings.is_some() { openings.len() } else { 0 };
        let corners = tall.concat();
        openings[..known].iter_mut().for_each(|opening| opening.line_up(&corners, 2.0 * grain));
        let mut sealed = enclosing.clone();
        openings.iter().for_each(|opening| sealed.fill(&opening.outline(grain + 1.0), true));
        let indoors = match &reading.fittings {
            None if is_scan => sealed.map(|_| true),
            None => envelope::indoors(&sealed, &reading.drawn, door, grain),
            Some(_) => envelope::indoors(&sealed, &sealed, door, grain),
        };
        for gap in envelope::gaps(&indoors, &sealed, &reading.drawn, sizes.wall, door) {
            sealed.fill(&gap.outline(grain + 1.0), true);
            openings.push(gap);
        }
        let mut guessed = openings.split_off(known);
        envelope::glaze(&mut guessed, &indoors, &reading.swings, door);
        openings.extend(guessed);
        if measures.is_ruin {
            openings.clear();
        }

        let roofed = roofed(&indoors, &sealed, measures);
        let inset = if is_scan { 0.0 } else { (0.5 * sizes.wall).min(0.2 * door) };
        let floor = slab(&indoors, inset, tolerance);
        let roof = if roofed == indoors { floor.clone() } else { slab(&roofed, inset, tolerance) };

        let barriers = joined(&|patch| patch.is_barrier() && !can_climb(&patch.rule, &reading));
        let mut occupied = joined(&|p| {
            !matches!(p.rule.meaning, Meaning::Start | Meaning::Light | Meaning::Floor)
        });
        let spaces = envelope::open_up(&mut openings, &barriers, measures);
        for window in openings.iter().filter(|opening| opening.is_window) {
            occupied.fill(&window.outline(grain), true);
        }
        let lamps = lamps::place(&sealed, &indoors, &roofed, &areas, measures);

        let covered =
            joined(&|patch| !matches!(patch.rule.meaning, Meaning::Start | Meaning::Light))
                .or(wells);
        let rooms =
            rooms::find(labels, &indoors.minus(&sealed), &covered, &openings, &areas, measures);
        for piece in rooms.iter().flat_map(|room| &room.furniture) {
            occupied.fill(&piece.outline, true);
        }
        let Reading { swings, drawn, mut finishes, patches, .. } = reading;
        finishes.extend(
            patches
                .into_iter()
                .filter(|it| it.rule.meaning == Meaning::Wall && is_tall(&it.rule, measures)),
        );
        finishes.retain(|patch| patch.rule.texture.is_some());
        Self {
            areas,
            openings,
            floor,
            roof,
            lamps,
            rooms,
            finishes,
            swings,
            drawn,
            indoors,
            occupied,
            spaces,
            widened,
        }
    }

    /// The outline of each separate thing that has this meaning, and its rule.
    pub fn things(&self, meaning: Meaning) -> impl Iterator<Item = (&Rule, &Ring)> {
        let areas = self.areas.iter().filter(move |area| area.rule.meaning == meaning);
        let rings = areas.flat_map(|area| area.rings.iter().map(move |ring| (&area.rule, ring)));
        rings.filter(|(_, ring)| shape::area(ring) > 0.0)
    }
}

/// Whether it parts one room from the next.
fn is_tall(rule: &Rule, measures: Measures) -> bool {
    let is_high = rule.height.is_none_or(|height| height >= 0.75 * measures.wall_height);
    matches!(rule.meaning, Meaning::Door | Meaning::Window)
        || rule.meaning == Meaning::Wall && is_high
}

/// Whether it is a platform that some stairs lead up to.
fn can_climb(rule: &Rule, reading: &Reading) -> bool {
    let leads_up =
        |stairs: &Rule| stairs.meaning == Meaning::Stairs && stairs.height >= rule.height;
    rule.meaning == Meaning::Wall
        && rule.height.is_some()
        && reading.patches.iter().any(|patch| leads_up(&patch.rule))
}

/// Gives hairlines a thickness, unless there are so many that the floor would shrink by much.
fn thicken(walls: &mut Mask, sizes: &Sizes, Measures { unit, grain, .. }: Measures) {
    let least = (THINNEST_WALL / unit).max(1.9 * grain);
    let thin = walls.minus(&walls.wider_than(least));
    let thin = thin.filter(|line| line.span() > 3.0 * least);
    let thickened = walls.or(&thin.grown_square(((least - grain) / 2.0).round().max(1.0) as i32));
    if least < 0.06 * sizes.room {
        *walls = thickened;
    }
}

fn make_way(reading: &mut Reading, sizes: &Sizes, measures: Measures) -> usize {
    let door = sizes.door.unwrap_or(f64::MAX).min(DOOR / measures.unit);
    // What is narrower than this is a crack in the drawing.
    let narrowest = (0.2 * door).max(2.0 * measures.grain);
    // Fitting lines to the cut may take back a part of a pixel.
    let reach = measures.reach() + (0.5 * measures.grain).ceil() as i32;
    let barriers = reading.barriers();
    widen(&mut reading.walls.mask, &barriers, narrowest, reach)
}

/// Each area is let a little into those that are higher, so that no crack shows between them.
fn areas(reading: &Reading, tolerance: f64, measures: Measures) -> Vec<Area> {
    let rank = |rule: &Rule| match rule.meaning {
        Meaning::Wall => rule.height.unwrap_or(measures.wall_height),
        Meaning::Window => 1.0,
        Meaning::Floor | Meaning::Water => -1.0,
        _ => f64::NAN,
    };
    let all = || std::iter::once(&reading.walls).chain(&reading.patches);
    let area = |patch: &Patch| {
        let mut mask = patch.mask.clone();
        let higher: Vec<&Patch> =
            all().filter(|other| rank(&other.rule) > rank(&patch.rule).max(0.0)).collect();
        if !higher.is_empty() && !rank(&patch.rule).is_nan() {
            let near = patch.mask.grown_square(measures.grain as i32);
            mask = higher.iter().fold(mask, |mask, other| mask.or(&near.and(&other.mask)));
        }
        Area { rule: patch.rule.clone(), rings: shape::outlines(&mask, tolerance) }
    };
    all().map(area).collect()
}

fn roofed(indoors: &Mask, sealed: &Mask, measures: Measures) -> Mask {
    if measures.open_sky || measures.is_ruin {
        return Mask::new(indoors.size);
    }
    let floor = indoors.minus(sealed);
    let depths = floor.depths();
    let courts = floor.filter(|room| room.width(&depths) * measures.unit > COURT);
    match courts.count() {
        0 => indoors.clone(),
        // The columns in a court hold nothing up.
        _ => indoors.minus(&courts).filter(|part| part.pixels().any(|pixel| !sealed[pixel])),
    }
}

/// The outline of a floor or a roof. Its edge is hidden `inset` pixels within the outer walls.
fn slab(mask: &Mask, inset: f64, tolerance: f64) -> Vec<Ring> {
    let inner = mask.padded(1).inverted().grown_square((0.8 * inset) as i32).inverted();
    let mut rings = shape::outlines(&inner, tolerance.max(0.4 * inset));
    rings.iter_mut().flatten().for_each(|corner| *corner -= DVec2::ONE);
    rings
}
