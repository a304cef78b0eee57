//! From the picture of a floor plan to a map. Only `files` touches a file.
//!
//! | step | module | gives |
//! | --- | --- | --- |
//! | decode or paint, and square a photo up | `sheet` | pixels, and the text of a drawing |
//! | label each pixel | `network` | walls, doors, windows, stairs, and a door's width |
//! | or, where that is not asked: go by the ink | `ink`, `walls` | a mask of the walls |
//! | join the rooms; lay on colours and strokes; part the floors | `survey`, `reading`, `colours`, `stroke` | masks |
//! | settle the size | `passages`, `scale`, `widen` | the units in a pixel |
//! | fit lines, find doorways and rooms | `shape`, `openings`, `envelope`, `storey`, `climb` | outlines |
//! | furnish | `rooms`, `lamps`, `reach` | names, furniture, lamps, the start |
//! | raise | `build` | brushes and entities |
//!
//! [`terrain`] makes open land from a height map, alone or around a building.
#![forbid(unsafe_code)]

mod build;
mod climb;
mod colours;
mod envelope;
pub mod files;
mod ink;
mod lamps;
mod network;
mod openings;
mod passages;
mod preview;
mod raster;
mod reach;
mod reading;
mod rooms;
mod scale;
mod shape;
mod sheet;
mod storey;
mod stroke;
mod summary;
mod survey;
pub mod terrain;
mod walls;
mod widen;

use std::collections::BTreeMap;

use formats::hgts::{Decisions, Meaning, Settings};
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3};

pub use self::files::is_plan;
use self::raster::Mask;
use self::reach::{Place, Start};
use self::reading::{Floor, Reading};
use self::rooms::Label;
use self::scale::Sizes;
use self::shape::Ring;
use self::sheet::Page;
pub use self::sheet::Sheet;
use self::storey::{Measures, Storey};
pub use self::survey::Survey;

const MAX_STOREYS: usize = 16;
/// The corners of all outlines. A hospital of 200 rooms has a tenth of this.
const MAX_CORNERS: usize = 60_000;
/// The thickness of a floor or a roof.
const SLAB: f64 = 16.0;

/// How long blank paper is taken to be, in units.
const BLANK_PAPER: f64 = 1500.0;

/// A building, as it was understood from its drawings.
pub struct Plan {
    pages: Vec<Page>,
    storeys: Vec<Storey>,
    /// For each storey, its page and its part of that.
    floors: Vec<(usize, Floor)>,
    /// The sizes of those textures that are the user's own pictures.
    pictures: BTreeMap<String, DVec2>,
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
    /// Builds the sheets as storeys, from the ground up. What was guessed goes into `log` as notes,
    /// and the rooms that cannot be reached as a warning.
    pub fn new(survey: &Survey, decisions: &Decisions, log: &mut Log) -> Result<Self, Diagnostic> {
        let (Survey { sheets, pages, .. }, settings) = (survey, &decisions.settings);
        check(sheets, settings)?;
        let page = &pages[0];
        let read = |index| {
            survey.reading(index, decisions).map_err(|error| match sheets.len() {
                1 => error,
                _ => error
                    .with_note(format!("this is storey {}, counting the ground as 1", index + 1)),
            })
        };
        let mut readings = (0..sheets.len()).map(read).collect::<Result<Vec<_>, _>>()?;
        summary::reading(&readings, pages, log);
        let mut sizes = Sizes::new(&readings[0], page.grain);
        let floors = floors(&readings, pages, &sizes, settings, log)?;
        let is_split = floors[0].1.max - floors[0].1.min != page.size();
        if is_split {
            sizes = Sizes::new(&readings[0].of_floor(floors[0].1), page.grain);
        }

        let (guess, basis) = match settings.metres {
            _ if sizes.span == 0.0 => {
                (BLANK_PAPER / f64::from(page.size().max_element()), "the size of the paper")
            }
            Some(metres) => (metres * scale::UNITS_IN_A_METRE / sizes.span, "its length in metres"),
            None => sizes.guess(sheets[0].unit.map(|metres| metres / page.density)),
        };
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
            wall_height: wall_height(&readings, sizes.room * unit, settings),
            is_ruin: settings.ruin.unwrap_or(readings[0].is_ruin),
            open_sky: settings.open_sky,
            may_widen: settings.scale.is_none(),
        };
        summary::scale(scale, settings.scale.is_none().then_some(basis), &sizes, measures, log);

        for stroke in &decisions.strokes {
            readings
                .get_mut(stroke.sheet)
                .into_iter()
                .for_each(|it| it.correct(stroke, page, &decisions.rules));
        }
        if is_split {
            readings = floors.iter().map(|&(_, floor)| readings[0].of_floor(floor)).collect();
        }
        let (mut storeys, mut wells) = (Vec::new(), Mask::new(page.size()));
        for &(sheet, floor) in &floors {
            let mut reading = readings.remove(0);
            if let Some(upper) = readings.first() {
                climb::add_stairs(&mut reading, upper, &wells, measures);
            }
            let (below, open_sky) = (
                std::mem::replace(&mut wells, climb::flights(&reading)),
                settings.open_sky && readings.is_empty(),
            );
            let labels =
                labels(&sheets[sheet], sheet, decisions, &|point| floor.carry(page.place(point)));
            storeys.push(Storey::new(
                reading,
                &sizes,
                &labels,
                &below,
                Measures { open_sky, ..measures },
            ));
        }
        check_corners(&storeys)?;
        let start = reach::start(&storeys, measures).ok_or_else(|| {
            Diagnostic::error("no-room", "there is no place on the plan where the player fits")
                .with_help(format!("try a --scale larger than {scale}"))
        })?;
        let cut_off = reach::cut_off(&storeys, start.place, measures);
        let plan = Self {
            pages: pages.clone(),
            storeys,
            floors,
            pictures: BTreeMap::new(),
            measures,
            frame,
            start,
            cut_off,
        };
        summary::rooms(&plan, log);
        Ok(plan)
    }

    /// The units in a pixel of the picture, or in a unit of a DXF drawing.
    pub fn scale(&self) -> f64 {
        self.frame.scale
    }

    /// Has each of the user's own pictures fitted to its patch of wall. `size` gives a texture's, if it is one.
    pub fn fit_pictures(&mut self, mut size: impl FnMut(&str) -> Option<DVec2>) {
        let areas = self.storeys.iter().flat_map(|storey| &storey.areas);
        let textures = areas.filter_map(|area| area.rule.texture.as_ref());
        self.pictures = textures.filter_map(|name| Some((name.clone(), size(name)?))).collect();
    }

    /// The sheet that a point of the level is drawn on, and its place in that file.
    pub fn on_sheet(&self, point: DVec3) -> (usize, DVec2) {
        let storey = ((point.z / self.floor_level(1)) as usize).min(self.storeys.len() - 1);
        self.in_file(Place { storey, at: self.frame.on_page(point.truncate()) })
    }

    /// The sheet, a place in its file, and the name of each room that has one.
    pub fn room_names(&self) -> impl Iterator<Item = ((usize, DVec2), &str)> {
        let rooms = self
            .storeys
            .iter()
            .enumerate()
            .flat_map(|(storey, it)| it.rooms.iter().map(move |room| (storey, room)));
        rooms.map(|(storey, room)| {
            (self.in_file(Place { storey, at: room.middle }), room.name.as_str())
        })
    }

    fn in_file(&self, place: Place) -> (usize, DVec2) {
        let (sheet, floor) = self.floors[place.storey];
        (sheet, self.pages[sheet].in_file(place.at - floor.shift.as_dvec2()))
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

/// The page of each storey and its part of that: a sheet each, or the floors of a single sheet.
fn floors(
    readings: &[Reading],
    pages: &[Page],
    sizes: &Sizes,
    settings: &Settings,
    log: &mut Log,
) -> Result<Vec<(usize, Floor)>, Diagnostic> {
    let mut floors = match (readings, sizes.door) {
        ([only], Some(door)) if settings.floor != Some(0) && survey::may_split(only, &pages[0]) => {
            only.floors(door)
        }
        _ => Vec::new(),
    };
    let count = floors.len().max(1);
    match settings.floor {
        Some(wanted) if wanted > count => {
            let message = format!(
                "there is no floor {wanted}: the sheet has {}",
                formats::words::counted(count, "floor")
            );
            return Err(Diagnostic::error("bad-setting", message)
                .with_help("give its part of the sheet with --crop"));
        }
        _ if floors.is_empty() => {
            return Ok((0..pages.len()).map(|at| (at, Floor::whole(pages[0].size()))).collect());
        }
        Some(wanted) => floors = vec![Floor { shift: glam::IVec2::ZERO, ..floors[wanted - 1] }],
        None => {
            floors.truncate(MAX_STOREYS);
            let note = Diagnostic::note(
                "plan-floors",
                format!(
                    "stacked the {} floors of the sheet, in the order of reading",
                    floors.len()
                ),
            );
            log.push(
                note.with_help("build one with --floor, or leave them side by side with 0 there"),
            );
        }
    }
    Ok(floors.into_iter().map(|floor| (0, floor)).collect())
}

/// What the sheet and the user call the rooms. `place` carries a point of the file to the storey.
fn labels(
    sheet: &Sheet,
    index: usize,
    decisions: &Decisions,
    place: &dyn Fn(DVec2) -> Option<DVec2>,
) -> Vec<Label> {
    let written = sheet.texts.iter().map(|(at, text)| (*at, text, None, false));
    let given = decisions
        .rooms
        .iter()
        .filter(|room| room.sheet == index)
        .map(|room| (room.at, &room.name, room.kind, true));
    written
        .chain(given)
        .filter_map(|(at, text, kind, is_given)| {
            Some(Label { at: place(at)?, text: text.clone(), kind, is_given })
        })
        .collect()
}

/// As high as the highest wall that a rule gives, if one can stand under that.
fn wall_height(readings: &[Reading], room: f64, settings: &Settings) -> f64 {
    let patches =
        readings.iter().flat_map(|it| it.patches.iter().chain(&it.finishes).chain([&it.walls]));
    let walls = patches.filter(|patch| patch.rule.meaning == Meaning::Wall);
    let highest = walls.filter_map(|patch| patch.rule.height).fold(0.0, f64::max);
    let usual = if highest >= 96.0 { highest } else { scale::wall_height(room) };
    settings.wall_height.unwrap_or(usual).round()
}

fn check_count(sheets: usize) -> Result<(), Diagnostic> {
    match sheets {
        1..=MAX_STOREYS => Ok(()),
        _ => Err(Diagnostic::error(
            "bad-setting",
            format!("a building has from 1 to {MAX_STOREYS} storeys, not {sheets}"),
        )),
    }
}

fn check(sheets: &[Sheet], settings: &Settings) -> Result<(), Diagnostic> {
    check_count(sheets.len())?;
    let outside = |value: Option<f64>, range: std::ops::RangeInclusive<f64>| {
        value.is_some_and(|value| !range.contains(&value))
    };
    let message = if outside(settings.scale, 1e-6..=1e6) {
        "the scale must be a number above 0".to_owned()
    } else if outside(settings.wall_height, 64.0..=2048.0) {
        "the wall height must be from 64 to 2048: it is in units, and the player is 56 high"
            .to_owned()
    } else if outside(settings.metres, 1.0..=500.0) {
        "the building must be from 1 to 500 metres long".to_owned()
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
