//! Telling ink from paper, whatever the paper is like.

use formats::Diagnostic;
use glam::IVec2;

use crate::raster::{Grid, Mask, centre, pixels_between, quantile};
use crate::sheet::{Page, Rgb, lightness};
use crate::walls;
use formats::hgts::Settings;

/// Paler than this, from 0 to 1, is taken for the grain of the paper or a tint of the floor.
const PALEST_INK: f32 = 0.25;

/// What is drawn on a page, at its working size.
pub(crate) struct Ink {
    pub marks: Mask,
    /// Also what is too pale to be a wall.
    pub faint: Mask,
    /// Where the page has a strong colour.
    pub tinted: Mask,
    /// How dark a mark has to be, from 0 to 1.
    pub threshold: f64,
    pub light_on_dark: bool,
}

pub(crate) fn find(page: &Page, settings: &Settings) -> Result<Ink, Diagnostic> {
    let mut light = page.pixels.map(lightness);
    match noise(&light) {
        _ if page.is_pixel_art() => {}
        0.25.. => return Err(Diagnostic::error("not-a-plan", "the picture is all noise")),
        0.05.. => light = light.blurred(),
        _ => {}
    }
    let light_on_dark = settings.light_on_dark.unwrap_or_else(|| is_light_on_dark(&light));
    if light_on_dark {
        light = light.map(|value| 1.0 - value);
    }
    let darkness = light.zip(&paper(&light), |value, paper| (1.0 - value / paper).max(0.0));
    let threshold = match settings.threshold {
        Some(threshold) => threshold as f32,
        None if is_photograph(&light, &darkness) => return Err(photograph()),
        None => threshold(&darkness).ok_or_else(blank)?,
    };
    let darkness = page.enlarge(&darkness);
    let reach = (1.5 * page.grain).ceil() as i32;
    let is_mark = |pixel: IVec2| {
        let dark = darkness[pixel];
        // A hairline that falls between two pixels is pale in both.
        let hairline = |step: &IVec2| {
            let beside =
                |k: i32| darkness.get(pixel + step * k).max(darkness.get(pixel - step * k));
            beside(1) <= dark && beside(reach) < 0.5 * dark
        };
        dark >= threshold || (dark >= 0.6 * threshold && [IVec2::X, IVec2::Y].iter().any(hairline))
    };
    let speck = 3.0 * page.grain * page.grain;
    let marks = Mask::from_fn(darkness.size, is_mark).filter(|piece| piece.area > speck);
    let strong = |[r, g, b]: Rgb| r.max(g).max(b) - r.min(g).min(b) > 90 && !light_on_dark;
    Ok(Ink {
        marks: marks.filled(|hole| hole.area <= speck),
        faint: darkness.map(|dark| dark >= 0.55 * threshold),
        tinted: page.pixels.map(strong).enlarged(page.zoom),
        threshold: f64::from(threshold),
        light_on_dark,
    })
}

/// Whether its ink says all: it is a scan, or is drawn stone by stone, or is walls and nothing else in
/// two flat tones, as a maze is.
pub(crate) fn is_plain(page: &Page) -> bool {
    let is_flat = || {
        let tones = crate::colours::found(&page.pixels);
        let is_tone = |pixel: &&Rgb| tones.iter().take(2).any(|tone| tone.0 == **pixel);
        page.pixels.cells.iter().filter(is_tone).count() * 500 > page.pixels.cells.len() * 499
    };
    let says_all = |ink: Ink| {
        walls::stones::joined(&ink.marks).is_some()
            || is_flat() && !walls::is_annotated(&ink, page.grain)
    };
    scanned_floor(page, false).is_some() || find(page, &Settings::default()).is_ok_and(says_all)
}

pub(crate) fn blank() -> Diagnostic {
    Diagnostic::error("blank-plan", "the picture is blank: nothing is drawn on it")
        .with_help("draw the walls in a dark colour; for very pale lines, try --threshold 0.05")
}

fn photograph() -> Diagnostic {
    Diagnostic::error("not-a-plan", "the picture looks like a photograph, not a floor plan")
        .with_note("it has smooth shades where a plan has paper and ink")
        .with_help("if it is a plan, crop it to the drawing, or set --threshold, such as 0.5")
}

/// Some tens of thousands of the values, from all over the grid.
fn samples(grid: &Grid<f32>) -> impl Iterator<Item = f64> {
    grid.cells.iter().step_by((grid.cells.len() / 50_000) | 1).map(|&value| f64::from(value))
}

/// About the standard deviation of the noise in flat places.
fn noise(light: &Grid<f32>) -> f64 {
    let steps = light.cells.windows(2).step_by(7).map(|pair| f64::from((pair[0] - pair[1]).abs()));
    quantile(steps, 0.6).unwrap_or(0.0)
}

/// Light lines on a dark page, as against light rooms cut out of solid rock.
fn is_light_on_dark(light: &Grid<f32>) -> bool {
    let at = |share| quantile(samples(light), share).unwrap_or(1.0);
    let (darkest, most, lightest) = (at(0.002), at(0.6), at(0.998));
    if lightest - most <= most - darkest || most > 0.6 {
        return false;
    }
    let bright = light.map(|value| f64::from(value) > (most + lightest) / 2.0);
    let rooms = bright.wider_than(0.07 * bright.span());
    rooms.count() * 4 < bright.count()
}

/// How light the bare paper is at each pixel: it follows shadows and creases, but not walls.
fn paper(light: &Grid<f32>) -> Grid<f32> {
    let side = (light.size.max_element() / 48).max(8);
    let mut blocks = Grid::from_fn((light.size + side - 1) / side, |block| {
        let pixels = pixels_between(block * side, ((block + 1) * side).min(light.size));
        quantile(pixels.step_by(3).map(|pixel| f64::from(light[pixel])), 0.75).unwrap_or(1.0) as f32
    });
    let overall = quantile(samples(&blocks), 0.97).unwrap_or(1.0).max(0.1) as f32;
    blocks = blocks.map(|value| if value < 0.45 * overall { overall } else { value });
    // A closing, which takes out what is darker than its surroundings and under five blocks wide.
    for pick in [f32::max, f32::max, f32::min, f32::min] {
        blocks = blocks.filtered(|a, b, c| pick(pick(a, b), c));
    }
    Grid::from_fn(light.size, |pixel| blocks.sample(centre(pixel) / f64::from(side)))
}

/// Half as dark as the ink mostly is.
fn threshold(darkness: &Grid<f32>) -> Option<f32> {
    // Most of a page is paper, so this is some six times as dark as its grain.
    let noise = (6.0 * quantile(samples(darkness), 0.6)? as f32).min(0.35);
    let darker_than = |limit: f32| {
        let limit = limit.max(noise);
        let dark: Vec<f32> = darkness.cells.iter().copied().filter(|&dark| dark > limit).collect();
        let enough = dark.len() * 4 >= darkness.size.max_element() as usize;
        if enough { quantile(dark.into_iter().map(f64::from), 0.75) } else { None }
    };
    let ink = darker_than(PALEST_INK).or_else(|| darker_than(PALEST_INK / 2.0))?;
    Some((ink as f32 / 2.0).max(0.1))
}

/// Whether much of the picture is shaded, in more tones than flat fills would give.
fn is_photograph(light: &Grid<f32>, darkness: &Grid<f32>) -> bool {
    let shaded = darkness.map(|dark| dark > 0.12).depths().map(|depth| depth > 2.5);
    let total = shaded.count();
    let smooth = light.blurred();
    let mut tones = [0; 65];
    shaded.set_pixels().for_each(|pixel| tones[(smooth[pixel] * 64.0) as usize] += 1);
    let mut flat = 0;
    for _ in 0..3 {
        let sum = |start: &usize| tones[*start..start + 4].iter().sum::<usize>();
        let commonest = (0..=tones.len() - 4).max_by_key(sum).unwrap_or(0);
        flat += sum(&commonest);
        tones[commonest..commonest + 4].fill(0);
    }
    let (share, flat) = (total as f64 / light.cells.len() as f64, flat as f64 / total as f64);
    // Fine hatching blurs to many greys too, but is uneven, and has bare paper around it.
    let even =
        shaded.set_pixels().filter(|&pixel| (light[pixel] - smooth[pixel]).abs() < 0.015).count();
    let bare = light.cells.iter().filter(|&&value| value > 0.88).count();
    share > 0.1 && flat < 0.72 && (even * 2 > total || bare * 10 < light.cells.len() * 3)
}

/// The free space of a robot's occupancy grid, if the page is one: white where the laser has
/// passed, black where it has stopped, and one flat grey where it has not been.
pub(crate) fn scanned_floor(page: &Page, certain: bool) -> Option<Mask> {
    let light = page.pixels.map(lightness);
    let border = || light.pixels().filter(|&p| light.is_on_border(p)).map(|p| f64::from(light[p]));
    let unknown = quantile(border(), 0.5)? as f32;
    let is_unknown = |value: f32| (value - unknown).abs() < 0.03;
    let white = if unknown < 0.9 { (unknown.max(0.5) + 1.0) / 2.0 } else { 0.75 };
    let free = light.map(|value| value > white);
    let share = |mask: &Mask| mask.count() as f64 / light.cells.len() as f64;
    let looks_scanned = || {
        let (grey, black) = (light.map(is_unknown), light.map(|value| value < 0.25));
        let tinted = page.pixels.map(|[r, g, b]| r.max(g).max(b) - r.min(g).min(b) > 24);
        let strokes = quantile(black.depths().ridges().iter().map(|ridge| ridge.width), 0.7);
        let unseen_gaps = grey.grown_square(1).and(&free).count() as f64;
        share(&free) > 0.01
            && share(&grey) > 0.1
            && share(&free) + share(&grey) + share(&black) > 0.8
            && share(&tinted) < 0.02
            && strokes.is_none_or(|width| width <= 4.0 || unseen_gaps > free.span())
    };
    (certain || ((0.3..0.87).contains(&unknown) && looks_scanned()))
        .then(|| page.enlarge(&free.map(f32::from)).map(|value| value > 0.5))
}
