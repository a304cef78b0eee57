//! Painting the layers of a DXF drawing that hold its walls, in black.

use formats::dxf::{Drawing, Figure, Layer, Paint};
use formats::{Diagnostic, Log};
use glam::DVec2;
use resvg::tiny_skia::{self, FillRule, LineCap, PathBuilder, Pixmap, Stroke, Transform};

use super::Sheet;
use crate::raster::quantile;

/// Parts of layer names, in the languages that offices draw in.
const WALLS: [&str; 10] =
    ["wall", "wand", "wänd", "mauer", "mur", "pared", "parete", "vägg", "стен", "墙"];
const WITH_WALLS: [&str; 11] =
    ["col", "pillar", "part", "glaz", "win", "fenst", "fenê", "ventan", "door", "tür", "puert"];
const NOT_WALLS: [&str; 26] = [
    "stem",
    "found",
    "fndn",
    "footing",
    "furn",
    "dim",
    "text",
    "anno",
    "note",
    "label",
    "iden",
    "grid",
    "axis",
    "axes",
    "title",
    "border",
    "frame",
    "defpoints",
    "equip",
    "fixt",
    "elec",
    "plumb",
    "ceil",
    "möbel",
    "mobil",
    "cota",
];
const MARGIN: f64 = 24.0;

fn is_named(layer: &Layer, parts: &[&str]) -> bool {
    let name = own_name(layer).to_lowercase().replace("system", "");
    parts.iter().any(|part| name.contains(part))
}

/// Without that of the drawing that it was referred to or bound from: `site|A-WALL`, `site$0$A-WALL`.
fn own_name(layer: &Layer) -> &str {
    layer.name.rsplit(['|', '$']).next().unwrap_or(&layer.name)
}

fn names<'a>(layers: impl IntoIterator<Item = &'a Layer>) -> String {
    let mut names: Vec<&str> =
        layers.into_iter().map(|layer| layer.name.as_str()).take(41).collect();
    names.iter_mut().skip(40).for_each(|name| *name = "…");
    names.join(", ")
}

fn choose<'a>(
    all: &'a [Layer],
    wanted: &[String],
    log: &mut Log,
) -> Result<Vec<&'a Layer>, Diagnostic> {
    let is_called = |layer: &Layer, name: &String| {
        [&layer.name, own_name(layer)].iter().any(|it| it.to_lowercase() == name.to_lowercase())
    };
    if let Some(name) = wanted.iter().find(|name| !all.iter().any(|layer| is_called(layer, name))) {
        let error =
            Diagnostic::error("no-such-layer", format!("nothing is drawn on a layer `{name}`"));
        return Err(error.with_note(format!("the layers are: {}", names(all))));
    }
    if !wanted.is_empty() {
        return Ok(all
            .iter()
            .filter(|layer| wanted.iter().any(|name| is_called(layer, name)))
            .collect());
    }
    let likely = || all.iter().filter(|layer| !is_named(layer, &NOT_WALLS));
    let has_walls = likely().any(|layer| is_named(layer, &WALLS));
    let fits =
        |layer: &&Layer| !has_walls || is_named(layer, &WALLS) || is_named(layer, &WITH_WALLS);
    let chosen: Vec<&Layer> = likely().filter(fits).collect();
    if chosen.is_empty() || chosen.len() == all.len() {
        return Ok(all.iter().collect());
    }
    let others = all.iter().filter(|layer| chosen.iter().all(|used| used.name != layer.name));
    let note =
        Diagnostic::note("layers", format!("read the layers {}", names(chosen.iter().copied())));
    log.push(
        note.with_note(format!("left out: {}", names(others)))
            .with_help("choose others with --layers"),
    );
    Ok(chosen)
}

/// The box around the points, less a few that lie far from the rest.
fn bounds(points: &[DVec2]) -> Option<(DVec2, DVec2)> {
    let at = |share| {
        let along = |axis: usize| quantile(points.iter().map(|point| point[axis]), share);
        Some(DVec2::new(along(0)?, along(1)?))
    };
    let (low, high) = (at(0.1)?, at(0.9)?);
    let reach = 4.0 * (high - low).max_element();
    let near = points.iter().filter(|point| point.distance(low.midpoint(high)) <= reach);
    let (min, max) = near.fold((low, high), |(min, max), &point| (min.min(point), max.max(point)));
    (1e-9..1e15).contains(&(max - min).max_element()).then_some((min, max))
}

/// The figures of the chosen layers.
pub(super) struct Lines {
    figures: Vec<Figure>,
    texts: Vec<(DVec2, String)>,
    unit: Option<f64>,
    is_sorted: bool,
    bounds: (DVec2, DVec2),
    /// The longer side of the painting, in pixels.
    side: f64,
}

/// Storeys that lie over each other in their drawings are painted in one frame, and so stay there.
/// Others get the same scale.
pub(super) fn align(mut storeys: Vec<&mut Lines>) {
    let Some(&&mut Lines { bounds: ground, side, .. }) = storeys.first() else { return };
    for storey in &mut storeys {
        let (min, max) = storey.bounds;
        if min.cmpge(ground.1).any() || max.cmple(ground.0).any() {
            let shift = DVec2::new(ground.0.x - min.x, ground.1.y - max.y);
            let points = storey.figures.iter_mut().flat_map(|it| it.paths.iter_mut().flatten());
            points
                .chain(storey.texts.iter_mut().map(|it| &mut it.0))
                .for_each(|point| *point += shift);
            storey.bounds = (min + shift, max + shift);
        }
    }
    let all =
        storeys.iter().fold(ground, |(min, max), it| (min.min(it.bounds.0), max.max(it.bounds.1)));
    storeys.into_iter().for_each(|storey| (storey.bounds, storey.side) = (all, side));
}

impl Lines {
    pub fn choose(drawing: Drawing, layers: &[String], log: &mut Log) -> Result<Self, Diagnostic> {
        let empty = || {
            Diagnostic::error("blank-plan", "the drawing has no lines in its model space")
                .with_help("explode its walls into lines or polylines, and switch their layers on")
        };
        let chosen = choose(&drawing.layers, layers, log)?;
        let is_sorted = !layers.is_empty() || chosen.iter().any(|layer| is_named(layer, &WALLS));
        let only_hatches = chosen.iter().flat_map(|l| &l.figures).all(|f| f.paint == Paint::Hatch);
        let mut figures: Vec<&Figure> = Vec::new();
        for layer in chosen {
            let hatches_are_walls = only_hatches || is_named(layer, &WALLS);
            figures.extend(
                layer.figures.iter().filter(|f| hatches_are_walls || f.paint != Paint::Hatch),
            );
        }
        let paths = || figures.iter().flat_map(|figure| &figure.paths);
        // The many points of a curve must not outvote the few of the walls.
        let ends =
            paths().flat_map(|path| path.iter().step_by(if path.len() > 24 { 6 } else { 1 }));
        let bounds = bounds(&ends.copied().collect::<Vec<_>>()).ok_or_else(empty)?;
        // A long strip, such as floors in a row, can have more pixels along it.
        let size = bounds.1 - bounds.0;
        let side = (1400.0 + paths().count() as f64).min(2300.0)
            * (0.5 * size.max_element() / size.min_element()).sqrt().clamp(1.0, 3.0);
        let figures = figures.into_iter().cloned().collect();
        Ok(Self { figures, texts: drawing.texts, unit: drawing.unit, is_sorted, bounds, side })
    }

    pub fn paint(self) -> Sheet {
        let Self { bounds: (min, max), unit, is_sorted, .. } = self;
        let density = (self.side / (max - min).max_element())
            .min(2300.0 / (max - min).element_product().sqrt());
        let size = ((max - min) * density + 2.0 * MARGIN).ceil().as_uvec2();
        let mut canvas =
            Pixmap::new(size.x, size.y).expect("it has a margin, and its side is bounded");
        let place = |p: DVec2| DVec2::new(p.x - min.x, max.y - p.y) * density + MARGIN;
        for figure in &self.figures {
            draw(figure, &|point| place(point).as_vec2(), density, &mut canvas);
        }
        let texts =
            self.texts.into_iter().map(|(at, words)| (place(at) / density, words)).collect();
        Sheet { density, unit, texts, is_sorted, ..super::svg::sheet_of(&canvas) }
    }
}

fn draw(figure: &Figure, place: &dyn Fn(DVec2) -> glam::Vec2, density: f64, canvas: &mut Pixmap) {
    let mut builder = PathBuilder::new();
    for path in &figure.paths {
        for (index, point) in path.iter().map(|&point| place(point)).enumerate() {
            match index {
                0 => builder.move_to(point.x, point.y),
                _ => builder.line_to(point.x, point.y),
            }
        }
        if path.first() == path.last() {
            builder.close();
        }
    }
    let Some(path) = builder.finish() else { return };
    let (black, same) = (tiny_skia::Paint::default(), Transform::identity());
    let stroke = match figure.paint {
        Paint::Stroke(width) if width * density > 2.0 => {
            Stroke { width: (width * density) as f32, ..Stroke::default() }
        }
        Paint::Stroke(_) => Stroke { width: 2.0, line_cap: LineCap::Round, ..Stroke::default() },
        _ => return canvas.fill_path(&path, &black, FillRule::EvenOdd, same, None),
    };
    canvas.stroke_path(&path, &black, &stroke, same, None);
}
