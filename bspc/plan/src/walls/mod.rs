//! Which of the ink is wall.
//!
//! Draughtsmen draw walls heavier than all else, or as two lines close together. So the widths of
//! the strokes tell most of it: where heavy strokes alone make a building, they are the walls
//! ([`solid`]). Otherwise every line counts that is not plainly something else ([`marks`],
//! [`lettering`], [`swings`]), and the space between close lines is filled ([`hollow`]).

mod hollow;
mod lettering;
mod marks;
mod solid;
pub(crate) mod stones;
mod swings;

use formats::Diagnostic;

pub(super) use swings::Swing;

use super::ink::Ink;
use super::raster::{Mask, quantile};
use formats::hgts::WallStyle;

pub(super) struct Walls {
    pub mask: Mask,
    /// How they turned out to be drawn.
    pub style: WallStyle,
    pub swings: Vec<Swing>,
}

/// The measures of a drawing that sizes are judged against, in pixels.
#[derive(Clone, Copy)]
struct Gauge {
    /// The size of a pixel of the original.
    grain: f64,
    /// The longer side of the drawing.
    span: f64,
    /// The width of its fine lines.
    pen: f64,
}

impl Gauge {
    fn new(ink: &Mask, grain: f64) -> Self {
        let mut gauge = Self { grain, span: ink.span(), pen: grain };
        let fine = widths(ink).into_iter().filter(|&width| width <= gauge.widest_line());
        gauge.pen = quantile(fine, 0.35).map_or(grain, |pen| pen.max(grain));
        gauge
    }

    /// What is wider than this is a filled shape, not a line.
    fn widest_line(&self) -> f64 {
        (2.6 * self.grain).max(0.0035 * self.span)
    }

    /// What is wider than this was not drawn with the fine pen.
    fn heavy(&self) -> f64 {
        (1.6 * self.pen).max(self.pen + 1.2 * self.grain)
    }
}

/// The width of each pixel's length of stroke.
fn widths(mask: &Mask) -> Vec<f64> {
    mask.depths().ridges().iter().map(|ridge| ridge.width).collect()
}

pub(super) fn typical_width(mask: &Mask) -> f64 {
    quantile(widths(mask), 0.5).unwrap_or(1.0)
}

/// A drawing with its lettering and its doors taken out.
struct BareDrawing {
    ink: Mask,
    gauge: Gauge,
    swings: Vec<Swing>,
    /// Whether it shows more than walls. If not, all that is on it is meant.
    annotated: bool,
}

impl BareDrawing {
    fn new(ink: &Mask, grain: f64) -> Self {
        let ink = marks::without_frame(ink, grain);
        let gauge = Gauge::new(&ink, grain);
        let (mut ink, labels) = lettering::without_lettering(&ink, gauge);
        let gauge = Gauge { span: ink.span(), ..gauge };
        let swings = swings::find(&ink, gauge);
        swings::erase(&mut ink, &swings, gauge);
        Self { ink, gauge, annotated: labels >= 2 || !swings.is_empty(), swings }
    }

    /// On a plan in black with notes, colour is for more notes. Elsewhere it is for walls, but
    /// for the floors that are painted with it.
    fn of(ink: &Ink, grain: f64) -> Self {
        let tinted = ink.marks.and(&ink.tinted);
        if tinted.count() * 200 < ink.marks.count() {
            return Self::new(&ink.marks, grain);
        }
        let black = ink.marks.minus(&tinted);
        if widths(&black).len() > 2 * widths(&tinted).len() {
            let survey = Self::new(&black, grain);
            if survey.annotated {
                return survey;
            }
        }
        Self::new(&ink.marks.minus(&tinted.wider_than(0.16 * ink.marks.span())), grain)
    }
}

/// Whether it has lettering or door swings.
pub(super) fn is_annotated(ink: &Ink, grain: f64) -> bool {
    BareDrawing::of(ink, grain).annotated
}

pub(super) fn find(ink: &Ink, grain: f64, style: Option<WallStyle>) -> Walls {
    if style == Some(WallStyle::All) {
        return Walls { mask: ink.marks.clone(), style: WallStyle::All, swings: Vec::new() };
    }
    let survey = BareDrawing::of(ink, grain);
    let heavy = match style {
        Some(WallStyle::Lines) => None,
        _ => solid::heavy_strokes(&survey, style == Some(WallStyle::Solid)),
    };
    let strokes = heavy.as_ref().unwrap_or(&survey.ink);
    let width = typical_width(strokes);
    let are_lines = width <= 1.5 * survey.gauge.widest_line()
        && (heavy.is_none() || width < 4.0 * survey.gauge.pen);
    let filled = match style {
        Some(WallStyle::Solid | WallStyle::Lines) => None,
        _ if are_lines || style.is_some() => hollow::filled(strokes, &survey, style.is_some()),
        _ => None,
    };
    let (mut mask, style) = match (filled, heavy) {
        (Some(filled), _) => (marks::without_loose(&filled, &survey), WallStyle::Hollow),
        (None, Some(heavy)) => (heavy, WallStyle::Solid),
        (None, None) => {
            let style = if are_lines { WallStyle::Lines } else { WallStyle::Solid };
            (marks::without_loose(&survey.ink, &survey), style)
        }
    };
    if survey.annotated {
        mask = marks::without_strays(&mask, &survey);
    }
    Walls { mask, style, swings: survey.swings }
}

/// All but the floor of a laser scan, less its stray beams and the legs of its chairs.
pub(super) fn around_scan(free: &Mask, grain: f64) -> Walls {
    let swept = |free: &Mask, size: f64| free.filled(|speck| speck.span() <= size * grain);
    let spaces = swept(free, 2.0).wider_than(2.9 * grain).spaces();
    let largest = spaces.iter().map(|space| space.area).fold(0.0, f64::max);
    let floor = Mask::of(free.size, spaces.iter().filter(|space| space.area > 0.1 * largest));
    Walls { mask: swept(&floor, 3.5).inverted(), style: WallStyle::Scan, swings: Vec::new() }
}

/// Refuses what would make a nonsense level.
pub(super) fn check(walls: &Mask) -> Result<(), Diagnostic> {
    let longest = walls.pieces().iter().map(|piece| piece.span()).fold(0.0, f64::max);
    let page = f64::from(walls.size.max_element());
    let is_blot = || {
        let blot = walls.wider_than(0.025 * walls.span()).count() * 2 > walls.count();
        let mut border = walls.pixels().filter(|&pixel| walls.is_on_border(pixel));
        let shut = walls.closed(0.15 * walls.span());
        let floor = shut.filled(|_| true).minus(&shut).or(&walls.filled(|_| true).minus(walls));
        let rooms = floor.wider_than(0.02 * walls.span()).count();
        blot && rooms * 8 < walls.count()
            && border.any(|pixel| !walls[pixel])
            && shut.count() < 2 * walls.count()
    };
    let cause = if longest < 0.03 * page || longest < 0.07 * walls.span() {
        "it has only small marks, such as text or specks"
    } else if is_blot() {
        "it has only solid shapes, with no rooms in them"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error("not-a-plan", format!("found no walls in the picture: {cause}"))
        .with_help("if it is a plan, crop it to the building, or try --walls all"))
}
