//! The handles on a selection: arrows to move it, rings to turn it, and knobs to scale it.

use std::f64::consts::TAU;

use glam::{DVec3, Vec2};
use ui::{AMBER, Canvas, INK, Lens, Stroke, gap};
use world::DBounds;

use super::Editor;
use super::tool::Tool;

pub(super) const AXIS_COLORS: [u32; 3] = [0xFF_55_4D, 0x62_D9_4F, 0x4D_9B_FF];
/// The length of an arrow, as a part of the view's height.
const SIZE: f32 = 0.13;
const RING_STEPS: u32 = 48;

/// Each has its axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handle {
    Arrow(usize),
    Ring(usize),
    Knob { axis: usize, is_high: bool },
}

pub(super) struct Gizmo {
    lens: Lens,
    pub bounds: DBounds,
    pub center: DVec3,
    /// Each with the line, or the one point, that it is drawn as.
    handles: Vec<(Handle, Vec<DVec3>)>,
}

impl Editor {
    pub(super) fn gizmo(&self) -> Option<Gizmo> {
        if !self.selection.has_objects() {
            return None;
        }
        let items = Some(self.selection.items())?;
        let (lens, bounds) = (self.lens(), self.scene.bounds_of(items)?);
        let center = if self.tool == Tool::Rotate { self.pivot(bounds) } else { bounds.center() };
        let depth = (center.as_vec3() - lens.eye).dot(lens.axes.z_axis).max(0.0);
        let reach = f64::from(SIZE * lens.rect.size().y as f32 * depth / lens.focal_length);
        let mut handles = Vec::new();
        for (axis, way) in DVec3::AXES.into_iter().enumerate() {
            match self.tool {
                Tool::Select => {
                    // An arrow that points at the eye could only fling things about.
                    let is_end_on =
                        (center - lens.eye.as_dvec3()).normalize().dot(way).abs() > 0.98;
                    let line = [0.2, 1.0].map(|part| center + way * reach * part).to_vec();
                    handles.extend((!is_end_on).then_some((Handle::Arrow(axis), line)));
                }
                Tool::Rotate => {
                    let [u, v] = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3] * reach);
                    let angles = (0..=RING_STEPS).map(|n| TAU * f64::from(n) / RING_STEPS as f64);
                    let ring = angles.map(|angle| center + u * angle.cos() + v * angle.sin());
                    handles.push((Handle::Ring(axis), ring.collect()));
                }
                Tool::Scale => handles.extend([(false, -0.5), (true, 0.5)].map(|(is_high, by)| {
                    (Handle::Knob { axis, is_high }, vec![center + way * bounds.size() * by])
                })),
                _ => return None,
            }
        }
        Some(Gizmo { lens, bounds, center, handles })
    }
}

impl Gizmo {
    fn thickness(&self) -> f32 {
        (self.lens.rect.size().y as f32 / 280.0).max(2.0)
    }

    /// The pieces of a handle in the picture. A knob is one piece, with no length.
    fn pieces<'a>(&'a self, line: &'a [DVec3]) -> impl Iterator<Item = [Vec2; 2]> + 'a {
        let ends = line.iter().zip(&line[1.min(line.len() - 1)..]);
        let seen = ends.filter_map(|(from, to)| self.lens.segment(from.as_vec3(), to.as_vec3()));
        seen.map(|ends| ends.map(|end| end.truncate()))
    }

    pub fn handle_at(&self, pixel: Vec2) -> Option<Handle> {
        let gaps = (self.handles.iter()).flat_map(|(handle, line)| {
            self.pieces(line).map(move |piece| (*handle, gap(pixel, piece)))
        });
        let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|&(_, gap)| gap < 4.0 * self.thickness()).map(|(handle, _)| handle)
    }

    pub fn draw(&self, canvas: &mut Canvas, lit: Option<Handle>) {
        let width = self.thickness();
        for (handle, line) in &self.handles {
            let (Handle::Arrow(axis) | Handle::Ring(axis) | Handle::Knob { axis, .. }) = *handle;
            let color = if lit == Some(*handle) { AMBER } else { AXIS_COLORS[axis] };
            // A dark rim keeps a red handle apart from a red selection.
            for stroke in [Stroke::new(INK, width + 2.0).faded(150), Stroke::new(color, width)] {
                for [from, to] in self.pieces(line) {
                    match handle {
                        Handle::Arrow(_) => canvas.arrow(from, to, stroke),
                        Handle::Ring(_) => canvas.line(from, to, stroke),
                        Handle::Knob { .. } => {
                            canvas.disc(from, stroke.width + 1.6 * width, stroke.color, 255)
                        }
                    }
                }
            }
        }
    }
}
