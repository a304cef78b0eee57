//! From a height map to a map of open land. Nothing here touches a file.
//!
//! Each triangle of the land is the top of one detail brush, in a box of sky that is all that vis
//! has to think about.

mod height_map;
mod mesh;
pub(crate) mod outdoors;

use formats::map::{Map, MapBrush, MapEntity};
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3, IVec2};

pub use self::height_map::HeightMap;
use self::mesh::{Field, Triangle};

/// A larger height map is resampled.
const MAX_CELLS: u32 = 1024;
const MAX_BRUSHES: usize = 30_000;
const MAX_SPAN: f64 = 32_000.0;
/// The built-in textures `ground0` to `ground15` are dirt·(1−h) + rock·h, for h from 0 to 1.
const BLENDS: f64 = 15.0;
const HEADROOM: f64 = 384.0;
/// The land slopes to a building's plot over this distance.
const EMBANKMENT: f64 = 640.0;

/// The sizes of a terrain, in units. Start from [`Settings::default`] and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The length of its longer side. `None` is 4096, or more where a building needs it.
    pub size: Option<f64>,
    /// From black to white.
    pub relief: f64,
    /// How far above or below the height map the land may be.
    pub error: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { size: None, relief: 640.0, error: 12.0 }
    }
}

/// The land alone, with a start on it. Black is at z = 0.
pub fn to_map(heights: &HeightMap, settings: &Settings, log: &mut Log) -> Result<Map, Diagnostic> {
    let Terrain { brushes, min, max, lookout } = Terrain::new(heights, settings, None, log)?;
    let yaw = (-lookout.truncate()).to_angle().to_degrees().round().rem_euclid(360.0) + 0.0;
    let start = outdoors::point("info_player_start", lookout).with("angle", yaw);
    Ok(outdoors::map([
        MapEntity { keys: outdoors::worldspawn(), brushes: outdoors::sky_box(min, max) },
        outdoors::detail("terrain", brushes),
        MapEntity { keys: start, brushes: Vec::new() },
    ]))
}

/// Where a building stands. The land is level around it, and left out under it.
#[derive(Clone, Copy)]
pub(crate) struct Plot {
    pub min: DVec2,
    pub max: DVec2,
    pub level: f64,
}

impl Plot {
    fn distance(&self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.min, self.max))
    }
}

pub(crate) struct Terrain {
    pub brushes: Vec<MapBrush>,
    /// The corners of the space that the sky must enclose.
    pub min: DVec3,
    pub max: DVec3,
    /// Where a player can start.
    lookout: DVec3,
}

/// The field, laid out in the world.
struct Land {
    field: Field,
    /// The north-west corner, and the step to the next point each way.
    origin: DVec2,
    step: DVec2,
    /// Where black is, and how far above it white.
    base: f64,
    relief: f64,
}

impl Terrain {
    pub fn new(
        heights: &HeightMap,
        settings: &Settings,
        plot: Option<Plot>,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        check(settings)?;
        let mut land = Land::new(heights, settings, plot)?;
        plot.into_iter().for_each(|plot| land.level(plot));
        // A triangle has one blend of dirt and rock, so it must not span many.
        let mut triangles =
            land.field.simplify((3.0 * settings.relief / BLENDS).max(8.0 * settings.error));
        let is_built_on = |t: &Triangle| {
            plot.is_some_and(|plot| t.iter().all(|&p| plot.distance(land.place(p)) == 0.0))
        };
        triangles.retain(|triangle| !is_built_on(triangle));
        let count = triangles.len();
        if count > MAX_BRUSHES {
            let message = format!("the land needs {count} brushes, and the limit is {MAX_BRUSHES}");
            return Err(Diagnostic::error("terrain-too-rough", message).with_help(format!(
                "allow an --error larger than {}, or blur the height map",
                settings.error
            )));
        }
        let (size, cells) = (heights.size(), land.field.cells);
        let message = format!(
            "the land is {count} triangles, within {} units of its height map (--error)",
            settings.error
        );
        let note = Diagnostic::note("terrain", message);
        log.push(match is_exact(size.x, cells) && is_exact(size.y, cells) {
            true => note,
            false => note.with_note(format!(
                "its {}x{} samples were first resampled to {}x{2}",
                size.x,
                size.y,
                cells + 1
            )),
        });

        let (low, high) = land
            .field
            .heights
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &h| (low.min(h), high.max(h)));
        let (bottom, corners) =
            (low.floor() - 16.0, [IVec2::ZERO, IVec2::splat(cells)].map(|p| land.place(p)));
        Ok(Self {
            brushes: triangles.iter().map(|&triangle| land.brush(triangle, bottom)).collect(),
            min: corners[0].min(corners[1]).extend(bottom),
            max: corners[0].max(corners[1]).extend(high.ceil() + HEADROOM),
            lookout: land.lookout(settings.error),
        })
    }
}

fn check(settings: &Settings) -> Result<(), Diagnostic> {
    let limits = [
        ("size", settings.size.unwrap_or(MAX_SPAN), 256.0, MAX_SPAN),
        ("relief", settings.relief, 1.0, 8192.0),
        ("error", settings.error, 1.0, 1024.0),
    ];
    match limits.iter().find(|(_, value, min, max)| !(min..=max).contains(&value)) {
        Some((name, _, min, max)) => Err(Diagnostic::error(
            "bad-setting",
            format!("the {name} of a terrain must be from {min} to {max}"),
        )),
        None => Ok(()),
    }
}

/// Whether each of `samples` falls on a point of the field. With 256, the last is used twice.
fn is_exact(samples: u32, cells: i32) -> bool {
    (cells..=cells + 1).contains(&(samples as i32))
}

impl Land {
    fn new(map: &HeightMap, settings: &Settings, plot: Option<Plot>) -> Result<Self, Diagnostic> {
        let shape = map.size().as_dvec2() / f64::from(map.size().max_element());
        let needed = plot
            .map_or(0.0, |plot| ((plot.max - plot.min + 2.0 * EMBANKMENT) / shape).max_element());
        let size = settings.size.unwrap_or((1.3 * needed).clamp(4096.0, MAX_SPAN));
        if size < needed {
            let message = format!(
                "a terrain of {size:.0} units is too small for the building, which needs {needed:.0}"
            );
            return Err(Diagnostic::error("bad-setting", message));
        }
        // A plot needs points near its edges, however coarse the map.
        let cells = (map.size().max_element() - 1)
            .next_power_of_two()
            .clamp(if plot.is_some() { 128 } else { 16 }, MAX_CELLS);
        let cells = cells.min((size as u32).next_power_of_two() / 4) as i32;
        let step =
            (shape * size / f64::from(cells)).round().max(DVec2::ONE) * DVec2::new(1.0, -1.0);
        let stride = |samples: u32| {
            if is_exact(samples, cells) { 1.0 } else { f64::from(samples - 1) / f64::from(cells) }
        };
        let stride = DVec2::new(stride(map.size().x), stride(map.size().y));
        let heights: Vec<f64> = points(cells)
            .map(|point| map.at(point.as_dvec2() * stride) * settings.relief)
            .collect();
        let field = Field { cells, tolerances: vec![settings.error; heights.len()], heights };
        let middle = plot.map_or(DVec2::ZERO, |plot| plot.min.midpoint(plot.max));
        Ok(Self {
            field,
            origin: middle - step * f64::from(cells / 2),
            step,
            base: 0.0,
            relief: settings.relief,
        })
    }

    fn place(&self, point: IVec2) -> DVec2 {
        self.origin + self.step * point.as_dvec2()
    }

    /// Moves the land to the level of the plot, and cuts and fills it there.
    fn level(&mut self, plot: Plot) {
        let distances: Vec<f64> =
            points(self.field.cells).map(|point| plot.distance(self.place(point))).collect();
        let verge = 2.0 * self.step.abs().max_element();
        let under =
            distances.iter().zip(&self.field.heights).filter(|(distance, _)| **distance <= verge);
        let sum: DVec2 = under.map(|(_, &height)| DVec2::new(height, 1.0)).sum();
        self.base = plot.level - sum.x / sum.y;
        for (index, distance) in distances.into_iter().enumerate() {
            let t = ((distance - verge) / (EMBANKMENT - verge).max(1.0)).clamp(0.0, 1.0);
            let height = &mut self.field.heights[index];
            *height = plot.level + (*height + self.base - plot.level) * t * t * (3.0 - 2.0 * t);
            if distance <= verge / 2.0 {
                self.field.tolerances[index] = 2.0;
            }
        }
    }

    fn brush(&self, triangle: Triangle, bottom: f64) -> MapBrush {
        let mut corners = triangle.map(|point| self.place(point).extend(self.field.height(point)));
        let height = corners.iter().map(|corner| corner.z).sum::<f64>() / 3.0;
        let blend = ((height - self.base) / self.relief * BLENDS).round().clamp(0.0, BLENDS);
        let top = corners.iter().map(|corner| corner.z).fold(f64::MIN, f64::max);
        let outline = corners.map(|corner| corner.truncate());
        let mut brush = MapBrush::prism(&outline, bottom, top, &format!("ground{}", blend as u32));
        if (outline[1] - outline[0]).perp_dot(outline[2] - outline[0]) > 0.0 {
            corners.reverse();
        }
        brush.faces.last_mut().into_iter().for_each(|face| face.points = corners);
        brush
    }

    /// A gentle spot, half way up, from which the middle of the land lies ahead.
    fn lookout(&self, error: f64) -> DVec3 {
        let cells = self.field.cells;
        let reach = (16.0 / self.step.abs()).ceil().as_ivec2();
        let around = |point: IVec2| {
            let near = (-reach.y..=reach.y)
                .flat_map(|y| (-reach.x..=reach.x).map(move |x| IVec2::new(x, y)));
            let heights = near.map(|step| {
                self.field.height((point + step).clamp(IVec2::ZERO, IVec2::splat(cells)))
            });
            heights.fold((f64::MAX, f64::MIN), |(low, high), h| (low.min(h), high.max(h)))
        };
        let ring = points(16).filter(|point| (3..=5).contains(&(point - 8).abs().max_element()));
        let spots = ring.map(|point| point * (cells / 16)).map(|point| (point, around(point)));
        let fault = |(_, (low, high)): &(IVec2, (f64, f64))| {
            10.0 * (high - low) + (high - 0.6 * self.relief).abs()
        };
        let (point, (_, high)) =
            spots.min_by(|a, b| fault(a).total_cmp(&fault(b))).unwrap_or_default();
        self.place(point).extend(high + error.ceil() + 26.0)
    }
}

/// The points of a field, row by row.
fn points(cells: i32) -> impl Iterator<Item = IVec2> {
    (0..=cells).flat_map(move |y| (0..=cells).map(move |x| IVec2::new(x, y)))
}
