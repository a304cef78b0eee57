//! Lines, as thin rectangles in the frame.

use glam::Vec3A;

use crate::Line;
use crate::camera::{Gradient, View};
use crate::clip::sides;
use crate::kernel::color;
use crate::outline::{Outline, Outlines};

pub(crate) struct Stroke {
    pub nearness: Gradient,
    pub outline: Outline,
    pub color: u32,
    pub through_walls: bool,
}

impl Stroke {
    pub fn new(view: &View, line: &Line, outlines: &mut Outlines) -> Option<Self> {
        /// Lifts a line off a wall that it lies on.
        const LIFT: f32 = 1.01;
        const ROWS_FOR_EACH_PIXEL_OF_WIDTH: f32 = 400.0;
        let [from, to] = within_frustum(line.ends.map(|end| view.clip(end.into())))?;
        let (from, to) = (view.project(from), view.project(to));
        let run = (to - from).truncate();
        let along = run.try_normalize()?;
        let aside = along.perp() * 0.5 * (view.size.y / ROWS_FOR_EACH_PIXEL_OF_WIDTH).max(1.0);
        let aside = aside.extend(0.0).to_vec3a();
        let slope = along * (to.z - from.z) / run.length();
        Some(Self {
            nearness: slope.extend(from.z - slope.dot(from.truncate())).to_vec3a() * LIFT,
            outline: outlines
                .add_projected(view, [from - aside, to - aside, to + aside, from + aside])?,
            color: color::pack(line.color),
            through_walls: line.through_walls,
        })
    }
}

fn within_frustum([from, to]: [Vec3A; 2]) -> Option<[Vec3A; 2]> {
    let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
    for (start, end) in sides(from).to_array().into_iter().zip(sides(to).to_array()) {
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => enter = enter.max(start / (start - end)),
            (false, true) => leave = leave.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (enter < leave).then(|| [from.lerp(to, enter), from.lerp(to, leave)])
}
