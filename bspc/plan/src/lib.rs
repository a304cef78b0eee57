//! From the picture of a floor plan to a map. Only `files` touches a file.
//!
//! | step | module | gives |
//! | --- | --- | --- |
//! | decode or paint | `sheet` | pixels |
//! | tell ink from paper, and colour from colour | `ink`, `colours` | masks |
//! | tell walls from other marks | `walls`, `reading` | a mask of the walls |
//! | measure the doors | `passages`, `scale`, `widen` | the units in a pixel |
//! | lay on what the user drew | `stroke` | masks |
//! | fit lines, find doorways and rooms | `shape`, `openings`, `envelope`, `storey` | outlines |
//! | furnish | `lamps`, `reach` | lamps, the start, the rooms that are cut off |
//! | raise | `build` | brushes and entities |
//!
//! [`terrain`] makes open land from a height map, alone or around a building.
#![forbid(unsafe_code)]

mod build;
mod colours;
mod envelope;
pub mod files;
mod ink;
mod lamps;
mod openings;
mod passages;
mod preview;
mod raster;
mod reach;
mod reading;
mod scale;
mod shape;
mod sheet;
mod storey;
mod stroke;
mod summary;
pub mod terrain;
mod walls;
mod widen;

use formats::hgts::{Meaning, Rule};
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3};

pub use self::files::is_plan;
use self::reach::{Place, Start};
use self::reading::Reading;
use self::scale::Sizes;
use self::shape::Ring;
use self::sheet::Page;
pub use self::sheet::Sheet;
use self::storey::{Measures, Storey};
pub use self::stroke::{Pen, Stroke};

const MAX_STOREYS: usize = 16;
/// The corners of all outlines. A hospital of 200 rooms has a tenth of this.
const MAX_CORNERS: usize = 60_000;
/// The thickness of a floor or a roof.
const SLAB: f64 = 16.0;

/// What is not to be guessed. Start from [`Settings::default`] and set what you know.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The units in a pixel of the picture, or in a unit of a DXF drawing.
    pub scale: Option<f64>,
    pub wall_height: Option<f64>,
    /// Leave the roof off.
    pub open_sky: bool,
    /// How much darker than the paper ink is, from 0 to 1.
    pub threshold: Option<f64>,
    pub light_on_dark: Option<bool>,
    pub walls: Option<WallStyle>,
}

/// How the walls of a plan are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WallStyle {
    /// Filled in, and heavier than the other marks
    Solid,
    /// Two lines, with paper or hatching between them
    Hollow,
    /// Single lines
    Lines,
    /// A robot's occupancy grid: white is floor, and all else is solid
    Scan,
    /// Every mark is a wall: drop nothing
    All,
}

/// A building, as it was understood from its drawings.
pub struct Plan {
    pages: Vec<Page>,
    storeys: Vec<Storey>,
    measures: Measures,
    frame: Frame,
    start: Start,
    cut_off: Vec<Place>,
}

/// Where the page lies in the world.
#[derive(Clone, Copy)]
struct Frame {
    /// The place of its top left corner.
    origin: DVec2,
    /// The units in a working pixel, and in a pixel of the file.
    unit: f64,
    scale: f64,
}

impl Frame {
    /// The nearest point of the grid.
    fn in_world(&self, point: DVec2) -> DVec2 {
        (self.origin + point * DVec2::new(self.unit, -self.unit)).round() + 0.0
    }

    fn on_page(&self, point: DVec2) -> DVec2 {
        (point - self.origin) / DVec2::new(self.unit, -self.unit)
    }

    /// Turning y over turns a ring over, so it is reversed.
    fn ring(&self, ring: &[DVec2]) -> Ring {
        ring.iter().rev().map(|&corner| self.in_world(corner)).collect()
    }
}

impl Plan {
    /// Reads `sheets` as storeys from the ground up, with their colours as `rules` say. What was
    /// guessed goes into `log` as notes, and the rooms that cannot be reached as a warning.
    pub fn new(
        sheets: &[Sheet],
        rules: &[Rule],
        settings: &Settings,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        check(sheets, settings)?;
        let pages = Page::stack(sheets);
        let page = &pages[0];
        let read = |(index, page)| {
            Reading::new(page, rules, settings).map_err(|error| match sheets.len() {
                1 => error,
                _ => error
                    .with_note(format!("this is storey {}, counting the ground as 1", index + 1)),
            })
        };
        let mut readings = pages.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        let sizes: Vec<Sizes> =
            readings.iter().map(|reading| Sizes::new(reading, page.grain)).collect();

        let (guess, basis) = sizes[0].guess(sheets[0].unit.map(|metres| metres / page.density));
        let scale = settings.scale.unwrap_or_else(|| scale::rounded(guess * page.density));
        let unit = scale / page.density;
        let size = page.size().as_dvec2() * unit;
        check_span(
            readings.iter().map(|reading| reading.barriers().span()).fold(0.0, f64::max) * unit,
            scale,
        )?;
        let frame =
            Frame { origin: (size / DVec2::new(-128.0, 128.0)).round() * 64.0 + 0.0, unit, scale };
        let measures = Measures {
            unit,
            grain: page.grain,
            wall_height: wall_height(&readings, sizes[0].room * unit, settings),
            open_sky: settings.open_sky,
            may_widen: settings.scale.is_none(),
        };
        summary::reading(&readings[0], &sheets[0], rules, log);
        summary::scale(scale, settings.scale.is_none().then_some(basis), &sizes[0], measures, log);

        for (reading, sheet) in readings.iter_mut().zip(sheets) {
            sheet.strokes.iter().for_each(|stroke| reading.correct(stroke, page, rules));
        }

        let top = readings.len() - 1;
        let storey = |(index, (reading, sizes))| {
            Storey::new(
                reading,
                sizes,
                Measures { open_sky: settings.open_sky && index == top, ..measures },
            )
        };
        let storeys: Vec<Storey> =
            readings.into_iter().zip(&sizes).enumerate().map(storey).collect();
        check_corners(&storeys)?;
        let start = reach::start(&storeys, measures).ok_or_else(|| {
            Diagnostic::error("no-room", "there is no place on the plan where the player fits")
                .with_help(format!("try a --scale larger than {scale}"))
        })?;
        let cut_off = reach::cut_off(&storeys, start.place, measures);
        let plan = Self { pages, storeys, measures, frame, start, cut_off };
        summary::rooms(&plan, log);
        Ok(plan)
    }

    /// The units in a pixel of the picture, or in a unit of a DXF drawing.
    pub fn scale(&self) -> f64 {
        self.frame.scale
    }

    /// The storey that a point of the level is in, and its place there as a [`Stroke`] measures it.
    pub fn on_sheet(&self, point: DVec3) -> (usize, DVec2) {
        let storey = ((point.z / self.floor_level(1)) as usize).min(self.storeys.len() - 1);
        (storey, self.frame.on_page(point.truncate()) / self.pages[0].density)
    }

    /// The convex parts of some outlines on the page, in the world.
    fn parts(&self, rings: &[Ring]) -> Vec<Ring> {
        shape::convex_parts(&rings.iter().map(|ring| self.frame.ring(ring)).collect::<Vec<_>>())
    }

    fn floor_level(&self, storey: usize) -> f64 {
        storey as f64 * (self.measures.wall_height + SLAB)
    }

    /// The point of the floor at `place`.
    fn locate(&self, place: Place) -> DVec3 {
        self.frame.in_world(place.at).extend(self.floor_level(place.storey))
    }
}

/// As high as the highest wall that a rule gives, if one can stand under that.
fn wall_height(readings: &[Reading], room: f64, settings: &Settings) -> f64 {
    let patches =
        readings.iter().flat_map(|reading| reading.patches.iter().chain([&reading.walls]));
    let walls = patches.filter(|patch| patch.rule.meaning == Meaning::Wall);
    let highest = walls.filter_map(|patch| patch.rule.height).fold(0.0, f64::max);
    let usual = if highest >= 96.0 { highest } else { scale::wall_height(room) };
    settings.wall_height.unwrap_or(usual).round()
}

fn check(sheets: &[Sheet], settings: &Settings) -> Result<(), Diagnostic> {
    let outside = |value: Option<f64>, range: std::ops::RangeInclusive<f64>| {
        value.is_some_and(|value| !range.contains(&value))
    };
    let message = if !(1..=MAX_STOREYS).contains(&sheets.len()) {
        format!("a building has from 1 to {MAX_STOREYS} storeys, not {}", sheets.len())
    } else if outside(settings.scale, 1e-6..=1e6) {
        "the scale must be a number above 0".to_owned()
    } else if outside(settings.wall_height, 64.0..=2048.0) {
        "the wall height must be from 64 to 2048: the player is 56 high".to_owned()
    } else if outside(settings.threshold, 0.01..=0.99) {
        "the threshold must be from 0.01 to 0.99".to_owned()
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("bad-setting", message))
}

fn check_span(span: f64, scale: f64) -> Result<(), Diagnostic> {
    let (fault, limit) = match span {
        ..48.0 if span > 0.0 => ("too small to stand in", 1000.0),
        _ if span > scale::MAX_SPAN => ("more than the limit of 30000", scale::MAX_SPAN / 4.0),
        _ => return Ok(()),
    };
    let message = format!("at this scale the building is {span:.0} units long, which is {fault}");
    let better = scale::rounded(scale * limit / span);
    Err(Diagnostic::error("bad-scale", message).with_help(format!("try --scale {better}, or none")))
}

fn check_corners(storeys: &[Storey]) -> Result<(), Diagnostic> {
    let areas = storeys.iter().flat_map(|storey| &storey.areas);
    let corners: usize = areas.flat_map(|area| &area.rings).map(Vec::len).sum();
    if corners <= MAX_CORNERS {
        return Ok(());
    }
    let message = format!("the walls have {corners} corners, and the limit is {MAX_CORNERS}");
    Err(Diagnostic::error("plan-too-intricate", message)
        .with_help("if this is a plan, crop it to one building, or try --walls solid"))
}
