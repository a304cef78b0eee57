//! A picture of what was understood, drawn over the plan. The colours are Okabe and Ito's, which
//! the colour-blind can tell apart.

use formats::hgts::Meaning;
use glam::{DVec2, IVec2, Vec3};
use image::RgbImage;

use crate::Plan;
use crate::network::{Class, DOUBT, Labelling};
use crate::raster::{Grid, centre};
use crate::shape::{self, Ring, band};
use crate::sheet::{Page, Rgb, lightness};

const WALL: Rgb = [0, 84, 150];
const BRUSH_EDGE: Rgb = [0, 30, 70];
const DROPPED: Rgb = [213, 94, 0];
const DOUBTED: Rgb = [230, 0, 30];
const DOOR: Rgb = [0, 158, 115];
const WINDOW: Rgb = [86, 180, 233];
const INDOORS: Rgb = [255, 244, 200];
const LAMP: Rgb = [240, 200, 0];
const START: Rgb = [204, 40, 150];
const CUT_OFF: Rgb = [0, 0, 0];

fn mix(a: Rgb, b: Rgb, share: f32) -> Rgb {
    let [a, b] = [a, b].map(|colour| Vec3::from(colour.map(f32::from)));
    a.lerp(b, share).to_array().map(|part| part as u8)
}

fn disc(at: DVec2, radius: f64) -> Ring {
    (0..16)
        .map(|k| at + DVec2::from_angle(f64::from(k) * std::f64::consts::FRAC_PI_8) * radius)
        .collect()
}

/// In short steps, so that the box around each stays small.
fn line(canvas: &mut Grid<Rgb>, a: DVec2, b: DVec2, reach: f64, colour: Rgb) {
    let steps = (a.distance(b) / 16.0).ceil();
    for step in (0..steps as u32).map(f64::from) {
        canvas.fill(&band(a.lerp(b, step / steps), a.lerp(b, (step + 1.0) / steps), reach), colour);
    }
}

fn picture(canvas: &Grid<Rgb>, page: &Page) -> RgbImage {
    let (size, shown) = (canvas.size.as_uvec2(), page.preview_size.as_uvec2());
    let picture =
        RgbImage::from_fn(size.x, size.y, |x, y| canvas[IVec2::new(x as i32, y as i32)].into());
    image::imageops::resize(&picture, shown.x, shown.y, image::imageops::FilterType::Triangle)
}

/// The page, faded, with what might be wall in blue and its other marks in orange.
pub(crate) fn of_refusal(page: &Page) -> RgbImage {
    let colour = |at| match page.labelling.as_ref().map(|it| it.class(centre(at))) {
        Some(Class::Wall) => WALL,
        Some(Class::Door) => DOOR,
        Some(Class::Window) => WINDOW,
        _ => mix(
            mix(page.pixels[at], [255; 3], 0.65),
            DROPPED,
            0.7 * (1.0 - lightness(page.pixels[at])),
        ),
    };
    picture(&Grid::from_fn(page.pixels.size, colour), page)
}

impl Plan {
    /// Draws over each sheet its walls (blue), the marks that were dropped (orange, or red if in doubt),
    /// doorways (green), windows (pale blue), lamps (yellow), the start (a magenta arrow) and a cross
    /// in each room that cannot be reached.
    pub fn previews(&self) -> Vec<RgbImage> {
        let faded =
            |page: &Page| page.pixels.enlarged(page.zoom).map(|colour| mix(colour, [255; 3], 0.65));
        let mut sheets: Vec<Grid<Rgb>> = self.pages.iter().map(faded).collect();
        for (index, &(sheet, floor)) in self.floors.iter().enumerate() {
            let (storey, sheet) = (self.draw(index), &mut sheets[sheet]);
            for at in
                sheet.pixels().filter(|&at| floor.contains(at) && storey.contains(at + floor.shift))
            {
                sheet[at] = storey[at + floor.shift];
            }
        }
        sheets.iter().map(|sheet| picture(sheet, &self.pages[0])).collect()
    }

    fn draw(&self, index: usize) -> Grid<Rgb> {
        let ((sheet, floor), storey) = (self.floors[index], &self.storeys[index]);
        let page = &self.pages[sheet];
        let explained = storey.occupied.grown_square(page.grain as i32 + 1);
        let mut canvas = Grid::from_fn(page.size(), |pixel| {
            let original = page.pixels.clamped((pixel - floor.shift) / page.zoom);
            let is_doubted = |it: &Labelling| {
                it.shortfall(Class::Wall, centre(pixel - floor.shift) / f64::from(page.zoom))
                    < DOUBT
            };
            if !explained[pixel] && page.labelling.as_deref().is_some_and(is_doubted) {
                return DOUBTED;
            }
            match (storey.drawn[pixel] && !explained[pixel], storey.indoors[pixel]) {
                (true, _) => DROPPED,
                (false, true) => mix(original, INDOORS, 0.65),
                (false, false) => mix(original, [255; 3], 0.65),
            }
        });
        for opening in &storey.openings {
            canvas.fill(&opening.outline(0.0), if opening.is_window { WINDOW } else { DOOR });
        }
        let size = f64::from(page.size().max_element()) / 250.0;
        for swing in &storey.swings {
            let point = |step: u32| swing.point(f64::from(step) / 8.0, 0.0);
            (0..8)
                .for_each(|step| line(&mut canvas, point(step), point(step + 1), 0.2 * size, DOOR));
        }
        for area in &storey.areas {
            let colour = match area.rule.meaning {
                Meaning::Wall if area.rule.colour.iter().all(|&part| part < 64) => WALL,
                Meaning::Door => DOOR,
                Meaning::Window => WINDOW,
                Meaning::Light | Meaning::Start => continue,
                _ => area.rule.colour,
            };
            for part in self.parts(&area.rings) {
                let part: Ring =
                    part.iter().rev().map(|&corner| self.frame.on_page(corner)).collect();
                canvas.fill(&part, colour);
                shape::edges(&part).for_each(|(a, b)| line(&mut canvas, a, b, 0.5, BRUSH_EDGE));
            }
        }
        for lamp in storey.lamps.iter().filter(|lamp| lamp.hangs) {
            canvas.fill(&disc(lamp.at, size), LAMP);
        }
        for room in self.cut_off.iter().filter(|room| room.storey == index) {
            for arm in [DVec2::ONE, DVec2::ONE.perp()].map(|arm| arm * 2.0 * size) {
                line(&mut canvas, room.at - arm, room.at + arm, 0.3 * size, CUT_OFF);
            }
        }
        if self.start.place.storey == index {
            let (at, ahead) = (self.start.place.at, self.start.facing * 2.0 * size);
            canvas.fill(&disc(at, 2.0 * size), START);
            canvas.fill(&[at - ahead.perp(), at + ahead * 3.0, at + ahead.perp()], START);
        }
        canvas
    }
}
