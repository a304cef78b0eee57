//! Plans whose answer is known, because they are drawn here from a list of walls.

use glam::{DAffine2, DVec2};
use image::{Rgba, RgbaImage};

pub type Colour = [u8; 3];
pub const BLACK: Colour = [0; 3];

/// A flat of four rooms off a hall, 360 by 240, with doors of 30: the middle line of each wall.
pub const WALLS: [[f64; 4]; 12] = [
    [0.0, 0.0, 360.0, 0.0],
    [0.0, 240.0, 360.0, 240.0],
    [0.0, 0.0, 0.0, 240.0],
    [360.0, 0.0, 360.0, 240.0],
    [0.0, 90.0, 50.0, 90.0],
    [86.0, 90.0, 240.0, 90.0],
    [276.0, 90.0, 360.0, 90.0],
    [0.0, 150.0, 90.0, 150.0],
    [126.0, 150.0, 280.0, 150.0],
    [316.0, 150.0, 360.0, 150.0],
    [170.0, 0.0, 170.0, 90.0],
    [200.0, 150.0, 200.0, 240.0],
];
pub const ROOMS: [[f64; 2]; 5] =
    [[120.0, 45.0], [310.0, 45.0], [180.0, 120.0], [50.0, 195.0], [250.0, 195.0]];
const THICKNESS: f64 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Solid,
    Hollow,
    Hatched,
    Hairline,
}

#[derive(Clone)]
pub struct Drawing {
    pub style: Style,
    pub degrees: f64,
    /// Pixels to one unit of [`WALLS`].
    pub zoom: f64,
    pub walls: Vec<[f64; 4]>,
    /// Lines of one pixel that are not walls.
    pub marks: Vec<[DVec2; 2]>,
    /// Boxes of colour, over all else.
    pub patches: Vec<([f64; 4], Colour)>,
}

fn ends([ax, ay, bx, by]: [f64; 4]) -> [DVec2; 2] {
    [DVec2::new(ax, ay), DVec2::new(bx, by)]
}

/// How far `point` is from a line, with square ends.
fn distance(point: DVec2, [a, b]: [DVec2; 2]) -> f64 {
    let (offset, along) = (point - a.midpoint(b), (b - a).normalize());
    (offset.dot(along).abs() - a.distance(b) / 2.0).max(offset.perp_dot(along).abs())
}

impl Drawing {
    pub fn new(style: Style, degrees: f64, zoom: f64) -> Self {
        Self { style, degrees, zoom, walls: WALLS.to_vec(), marks: Vec::new(), patches: Vec::new() }
    }

    fn line(&mut self, points: impl IntoIterator<Item = DVec2>) {
        let points: Vec<DVec2> = points.into_iter().collect();
        self.marks.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    /// Adds a label to each room, a table, a door in each doorway, and a dimension line.
    pub fn annotated(mut self) -> Self {
        const LETTERS: [&[[f64; 2]]; 4] = [
            &[[0.0, 0.0], [6.0, 0.0], [0.0, 9.0], [6.0, 9.0]],
            &[[6.0, 0.0], [0.0, 0.0], [0.0, 4.5], [5.0, 4.5], [0.0, 4.5], [0.0, 9.0], [6.0, 9.0]],
            &[[0.0, 9.0], [0.0, 0.0], [6.0, 9.0], [6.0, 0.0]],
            &[[0.0, 0.0], [6.0, 0.0], [3.0, 0.0], [3.0, 9.0]],
        ];
        for room in ROOMS.into_iter().chain([[180.0, -26.0]]) {
            for (place, letter) in (-2..).zip(LETTERS) {
                let corner = DVec2::from(room) + DVec2::new(f64::from(place) * 9.5, -4.0);
                self.line(letter.iter().map(|&point| corner + DVec2::from(point)));
            }
        }
        self.line(
            [[140.0, 200.0], [175.0, 200.0], [175.0, 222.0], [140.0, 222.0], [140.0, 200.0]]
                .map(DVec2::from),
        );
        self.line([[0.0, -18.0], [360.0, -18.0]].map(DVec2::from));
        let jamb = if self.style == Style::Hairline { 0.0 } else { THICKNESS / 2.0 };
        for (x, y, way) in
            [(50.0, 90.0, -1.0), (240.0, 90.0, -1.0), (90.0, 150.0, 1.0), (280.0, 150.0, 1.0)]
        {
            let hinge = DVec2::new(x + jamb, y + way * jamb);
            let turn = |step: u8| way * f64::from(step) / 12.0 * std::f64::consts::FRAC_PI_2;
            let arc =
                (0..=12).map(|step| hinge + DVec2::from_angle(turn(step)) * (36.0 - 2.0 * jamb));
            self.line(arc.chain([hinge]));
        }
        self
    }

    fn size(&self) -> DVec2 {
        let turn = DVec2::from_angle(self.degrees.to_radians()).abs();
        ((turn * 360.0 + DVec2::new(turn.y, turn.x) * 240.0 + 70.0) * self.zoom / 2.0).round() * 2.0
    }

    /// From the units of [`WALLS`] to pixels.
    pub fn placement(&self) -> DAffine2 {
        let turned = DAffine2::from_scale_angle_translation(
            DVec2::splat(self.zoom),
            self.degrees.to_radians(),
            self.size() / 2.0,
        );
        turned * DAffine2::from_translation(DVec2::new(-180.0, -120.0))
    }

    /// How many pixels `point` is outside the walls; negative in them.
    pub fn clearance(&self, point: DVec2) -> f64 {
        let nearest =
            self.walls.iter().map(|&wall| distance(point, ends(wall))).fold(f64::MAX, f64::min);
        match self.style {
            Style::Hairline => nearest * self.zoom - 0.55,
            _ => (nearest - THICKNESS / 2.0) * self.zoom,
        }
    }

    fn colour(&self, point: DVec2) -> Colour {
        let covers = |[min, max]: [DVec2; 2]| point.cmpge(min).all() && point.cmplt(max).all();
        if let Some((_, colour)) = self.patches.iter().rfind(|(corners, _)| covers(ends(*corners)))
        {
            return *colour;
        }
        let clearance = self.clearance(point);
        let is_wall = clearance < 0.0
            && match self.style {
                Style::Solid | Style::Hairline => true,
                Style::Hollow => clearance > -1.1,
                Style::Hatched => {
                    clearance > -1.1 || (point.element_sum() * self.zoom).rem_euclid(7.0) < 1.4
                }
            };
        let is_near = |[a, b]: [DVec2; 2]| {
            point.cmpgt(a.min(b) - 2.0).all() && point.cmplt(a.max(b) + 2.0).all()
        };
        let is_mark = || {
            self.marks.iter().any(|&mark| is_near(mark) && distance(point, mark) * self.zoom < 0.55)
        };
        if is_wall || is_mark() { BLACK } else { [255; 3] }
    }

    /// Anti-aliased, with four samples to a pixel.
    pub fn picture(&self) -> RgbaImage {
        let (size, back) = (self.size().as_uvec2(), self.placement().inverse());
        RgbaImage::from_fn(size.x, size.y, |x, y| {
            let offsets = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];
            let at = |offset| {
                back.transform_point2(DVec2::new(x.into(), y.into()) + DVec2::from(offset))
            };
            let samples = offsets.map(|offset| self.colour(at(offset)));
            let mean =
                |part: usize| (samples.iter().map(|s| u32::from(s[part])).sum::<u32>() / 4) as u8;
            Rgba([mean(0), mean(1), mean(2), 255])
        })
    }
}

/// As a poor photocopy: grey paper that darkens to one side, a crease, and noise.
pub fn soiled(mut picture: RgbaImage) -> RgbaImage {
    let (mut random, width) = (fastrand::Rng::with_seed(5), f64::from(picture.width()));
    for (x, _, pixel) in picture.enumerate_pixels_mut() {
        let crease = if (f64::from(x) - 0.4 * width).abs() < 3.0 { 0.88 } else { 1.0 };
        let light = (0.85 - 0.25 * f64::from(x) / width) * crease;
        let value =
            25.0 + (f64::from(pixel[0]) - 25.0) * light + 30.0 * (random.f64() - random.f64());
        *pixel = Rgba([value as u8, value as u8, (value * 0.93) as u8, 255]);
    }
    picture
}
