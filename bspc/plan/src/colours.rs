//! The colours that a plan was drawn in, and which of them each pixel is.

use formats::hgts::{Meaning, Rule};
use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

use crate::raster::{AXES, Grid, pixels_between};
use crate::reading::{Reading, is_wall_colour};
use crate::sheet::{Page, Rgb, Sheet, lightness};

/// Colours nearer than this are one colour and its JPEG noise.
const ALIKE: f32 = 40.0;
/// A colour this near to one that is listed is meant to be that one.
const MEANT: f32 = 72.0;
const MAX_COLOURS: usize = 16;

fn vector(colour: Rgb) -> Vec3 {
    colour.map(f32::from).into()
}

fn distance(a: Rgb, b: Rgb) -> f32 {
    vector(a).distance(vector(b))
}

/// Whether `colour` is a mix of `a` and `b`, as anti-aliasing makes along the edge between them.
fn is_between(colour: Rgb, a: Rgb, b: Rgb) -> bool {
    let (to_a, to_b) = (distance(colour, a), distance(colour, b));
    to_a.min(to_b) > 16.0 && to_a + to_b < distance(a, b) + 8.0
}

fn is_edge(pixels: &Grid<Rgb>, at: IVec2) -> bool {
    let mixes =
        |step: &IVec2| is_between(pixels[at], pixels.clamped(at - step), pixels.clamped(at + step));
    AXES[..2].iter().any(mixes)
}

/// The colours of fills and lines, with the share of the pixels in each, from the commonest down.
pub(crate) fn found(pixels: &Grid<Rgb>) -> Vec<(Rgb, f64)> {
    let mut counts: FxHashMap<Rgb, usize> = FxHashMap::default();
    let runs_on = |at: IVec2, step: &IVec2| distance(pixels[at], pixels.clamped(at + step)) < 12.0;
    // A large picture has many pixels to each of its marks.
    let step = 1 + pixels.cells.len() / 1_000_000;
    for at in pixels.pixels().step_by(step) {
        if AXES.iter().any(|step| runs_on(at, step) && runs_on(at, &-step)) && !is_edge(pixels, at)
        {
            *counts.entry(pixels[at]).or_default() += step;
        }
    }
    let mut counts: Vec<(Rgb, usize)> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(colour, count)| (std::cmp::Reverse(count), colour));
    let mut colours: Vec<(Rgb, usize)> = Vec::new();
    for (colour, count) in counts {
        match colours.iter_mut().find(|known| distance(known.0, colour) < ALIKE) {
            Some(known) => known.1 += count,
            None => colours.push((colour, count)),
        }
    }
    colours.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut kept: Vec<(Rgb, f64)> = Vec::new();
    for (colour, count) in colours {
        let share = count as f64 / pixels.cells.len() as f64;
        let is_mix = kept.iter().any(|a| kept.iter().any(|b| is_between(colour, a.0, b.0)));
        if share > if is_mix { 0.004 } else { 0.000_05 } && kept.len() < MAX_COLOURS {
            kept.push((colour, share));
        }
    }
    kept
}

/// A rule for each colour of the sheets, which says how it is read with no rule, and so changes
/// nothing. `readings` are of the sheets' `pages`, where those could be read.
pub(crate) fn guesses(
    sheets: &[Sheet],
    pages: &[Page],
    readings: &[Option<Reading>],
    ceiling: f64,
) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for ((sheet, page), reading) in sheets.iter().zip(pages).zip(readings) {
        let palette: Vec<Rgb> = found(&sheet.pixels).into_iter().map(|it| it.0).collect();
        let classes = classify(&sheet.pixels, &palette);
        for (index, &colour) in palette.iter().enumerate() {
            let mask = || {
                classes
                    .map(|class| usize::from(class) == index)
                    .scaled(page.density / sheet.density, page.size())
            };
            let is_wall = match reading {
                Some(reading) => is_wall_colour(&mask(), reading, page),
                None => (lightness(colour) - lightness(palette[0])).abs() > 0.3,
            };
            let mut rule = Rule::new(colour, if is_wall { Meaning::Wall } else { Meaning::Floor });
            (rule.height, rule.guessed) = (Some(if is_wall { ceiling } else { 0.0 }), true);
            rules.extend(
                rules.iter().all(|known| distance(known.colour, colour) >= ALIKE).then_some(rule),
            );
        }
    }
    rules
}

/// The colours of the rules, and after them those of the picture that no rule is meant for.
pub(crate) fn palette(rules: &[Rule], found: &[(Rgb, f64)]) -> Vec<Rgb> {
    let listed = || rules.iter().map(|rule| rule.colour);
    let claimed = |colour: Rgb| {
        let nearest = |to: Rgb| {
            found.iter().map(|f| f.0).min_by(|a, b| distance(*a, to).total_cmp(&distance(*b, to)))
        };
        listed().any(|to| distance(to, colour) < MEANT && nearest(to) == Some(colour))
    };
    listed().chain(found.iter().map(|found| found.0).filter(|&colour| !claimed(colour))).collect()
}

/// The index in `palette` of each pixel. One on an edge goes to the nearest of the colours around
/// it, and never to a third that only happens to lie between them.
pub(crate) fn classify(pixels: &Grid<Rgb>, palette: &[Rgb]) -> Grid<u8> {
    let nearest = |colour: Rgb, among: &mut dyn Iterator<Item = u8>| {
        let off = |index: &u8| distance(colour, palette[usize::from(*index)]);
        among.min_by(|a, b| off(a).total_cmp(&off(b)))
    };
    let mut known: FxHashMap<Rgb, u8> = FxHashMap::default();
    let rough = Grid::from_fn(pixels.size, |at| {
        let search = || nearest(pixels[at], &mut (0..palette.len()).map(|index| index as u8));
        *known.entry(pixels[at]).or_insert_with(|| search().unwrap_or(0))
    });
    let sure = Grid::from_fn(pixels.size, |at| {
        distance(pixels[at], palette[usize::from(rough[at])]) < MEANT && !is_edge(pixels, at)
    });
    Grid::from_fn(pixels.size, |at| {
        let around = pixels_between(at - 2, at + 3).filter(|&near| sure.get(near));
        let settled = (!sure[at]).then(|| nearest(pixels[at], &mut around.map(|near| rough[near])));
        settled.flatten().unwrap_or(rough[at])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grey_edge_of_a_black_wall_is_not_a_grey_wall() {
        let row = [255, 255, 255, 120, 0, 0, 0, 140, 255, 255, 128, 128, 128, 255];
        let pixels = Grid::from_fn(IVec2::new(14, 4), |at| [row[at.x as usize]; 3]);
        let classes = classify(&pixels, &[[255; 3], [0; 3], [128; 3]]);
        assert_eq!(classes.cells[..14], [0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 2, 2, 2, 0]);
    }
}
