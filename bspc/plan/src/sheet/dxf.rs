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
const NOT_WALLS: [&str; 22] = [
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
    let name = layer.name.to_lowercase();
    parts.iter().any(|part| name.contains(part))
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
    let find = |name: &String| {
        let found = all.iter().find(|layer| layer.name.to_lowercase() == name.to_lowercase());
        found.ok_or_else(|| {
            Diagnostic::error("no-such-layer", format!("nothing is drawn on a layer `{name}`"))
                .with_note(format!("the layers are: {}", names(all)))
        })
    };
    if !wanted.is_empty() {
        return wanted.iter().map(find).collect();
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

pub(super) fn paint(
    drawing: &Drawing,
    layers: &[String],
    log: &mut Log,
) -> Result<Sheet, Diagnostic> {
    let empty = || {
        Diagnostic::error("blank-plan", "the drawing has no lines in its model space")
            .with_help("explode its walls into lines or polylines, and switch their layers on")
    };
    let chosen = choose(&drawing.layers, layers, log)?;
    let only_hatches = chosen.iter().flat_map(|l| &l.figures).all(|f| f.paint == Paint::Hatch);
    let mut figures: Vec<&Figure> = Vec::new();
    for layer in chosen {
        let hatches_are_walls = only_hatches || is_named(layer, &WALLS);
        figures
            .extend(layer.figures.iter().filter(|f| hatches_are_walls || f.paint != Paint::Hatch));
    }
    let paths = || figures.iter().flat_map(|figure| &figure.paths);
    // The many points of a curve must not outvote the few of the walls.
    let ends = paths().flat_map(|path| path.iter().step_by(if path.len() > 24 { 6 } else { 1 }));
    let (min, max) = bounds(&ends.copied().collect::<Vec<_>>()).ok_or_else(empty)?;
    let density = (1400.0 + paths().count() as f64).min(2300.0) / (max - min).max_element();
    let size = ((max - min) * density + 2.0 * MARGIN).ceil().as_uvec2();
    let mut canvas = Pixmap::new(size.x, size.y).ok_or_else(empty)?;
    let place = |p: DVec2| (DVec2::new(p.x - min.x, max.y - p.y) * density + MARGIN).as_vec2();
    for figure in figures {
        draw(figure, &place, density, &mut canvas);
    }
    Ok(Sheet { density, unit: drawing.unit, ..super::svg::sheet_of(&canvas) })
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
