//! From brushes, boxes and models to the flat, textured polygons that the picture is made of.

use glam::{DVec3, Mat3, Vec3, Vec4};
use ui::Lens;
use world::{DBounds, DPlane, Winding};

use super::raster::Outline;
use crate::assets::Swatch;
use crate::document::{Brush, Item};
use crate::marker::{Marker, Standing};
use crate::scene::{Lighting, Solid};
use crate::selection::Selection;

/// Where the light of the flat picture comes from. No two walls of a box get the same.
const SUN: Vec3 = Vec3::new(0.27, 0.53, 0.8);

pub(super) struct Facet<'a> {
    pub outline: Outline,
    /// Four values that are linear in space: the place in the swatch, and the place in the grid.
    /// Each is `at_eye` plus the depth times (x, y, 1) · `slopes`.
    pub slopes: [Vec4; 3],
    pub at_eye: Vec4,
    pub swatch: &'a Swatch,
    pub brightness: f32,
    pub lighting: Lighting,
    pub is_selected: bool,
    /// It is a brush's: it shows the grid, and has a line round it.
    pub is_face: bool,
}

/// Makes facets for one view.
pub(super) struct Cutter {
    lens: Lens,
    /// From a direction to what gives its dot product with the ray of a pixel (x, y, 1).
    to_slopes: Mat3,
    grid: f32,
}

impl Cutter {
    pub fn new(lens: Lens, grid: f32) -> Self {
        let [right, down] = [lens.axes.x_axis, lens.axes.y_axis].map(|way| way / lens.focal_length);
        let to_slopes = Mat3::from_cols(right, down, lens.ray(glam::Vec2::ZERO)).transpose();
        Self { lens, to_slopes, grid }
    }

    /// `None` if it faces away, or is out of view.
    pub fn outline(&self, plane: &DPlane, winding: &Winding) -> Option<Outline> {
        let height = plane.distance(self.lens.eye.as_dvec3());
        let corners = (height > 1e-3).then(|| self.lens.polygon(winding))?;
        let nearness = self.to_slopes * (plane.normal / -height).as_vec3();
        (corners.len() >= 3).then_some(Outline { corners, nearness })
    }

    pub fn outlines(&self, brush: &Brush) -> impl Iterator<Item = Outline> {
        let sides = if self.lens.may_show(brush.bounds.as_f32()) { &brush.sides[..] } else { &[] };
        sides.iter().filter_map(|side| self.outline(&side.plane, &side.winding))
    }

    pub fn add_solid<'a>(&self, solid: &'a Solid, selection: &Selection, to: &mut Vec<Facet<'a>>) {
        let (is_held, by_face) = (selection.holds(solid), selection.is_of_faces());
        for (side, look) in solid.brush.sides.iter().zip(solid.looks.iter()) {
            let facet = self.facet(&side.plane, &side.winding, look.axes, &look.swatch);
            to.extend(facet.map(|facet| Facet {
                lighting: if solid.is_compiled { look.lighting } else { Lighting::Flat },
                is_selected: is_held
                    || by_face && selection.contains(Item::Face(solid.brush.id, side.face)),
                is_face: true,
                ..facet
            }));
        }
    }

    pub fn add_marker<'a>(&self, marker: &'a Marker, is_selected: bool, to: &mut Vec<Facet<'a>>) {
        let first = to.len();
        match &marker.model {
            _ if !self.lens.may_show(marker.bounds.as_f32().grown(32.0)) => {}
            Some(standing) => self.add_model(standing, to),
            None => to.extend(box_sides(marker.bounds).filter_map(|(plane, winding)| {
                self.facet(&plane, &winding, [Vec4::ZERO; 2], &marker.swatch)
            })),
        }
        to[first..].iter_mut().for_each(|facet| facet.is_selected = is_selected);
    }

    pub fn add_model<'a>(&self, standing: &'a Standing, to: &mut Vec<Facet<'a>>) {
        for triangle in standing.triangles() {
            let ([a, b, c], [p, q, r]) = (triangle.corners, triangle.uvs);
            let cross = (b - a).cross(c - a);
            let faces_eye = cross.dot(self.lens.eye - a) > 0.0;
            let (Some(normal), true) = (cross.try_normalize(), faces_eye || triangle.two_sided)
            else {
                continue;
            };
            let [to_b, to_c] =
                [(c - a).cross(cross), cross.cross(b - a)].map(|it| it / cross.length_squared());
            let axes = [0, 1].map(|n| {
                let axis = to_b * (q - p)[n] + to_c * (r - p)[n];
                axis.extend(p[n] - axis.dot(a))
            });
            let normal = if faces_eye { normal } else { -normal }.as_dvec3();
            let plane = DPlane::new(normal, normal.dot(a.as_dvec3()));
            let winding = [a, b, c].iter().map(|corner| corner.as_dvec3()).collect();
            let facet = self.facet(&plane, &winding, axes, triangle.swatch);
            to.extend(facet.map(|facet| Facet { lighting: Lighting::Lit, ..facet }));
        }
    }

    fn facet<'a>(
        &self,
        plane: &DPlane,
        winding: &Winding,
        [u, v]: [Vec4; 2],
        swatch: &'a Swatch,
    ) -> Option<Facet<'a>> {
        let outline = self.outline(plane, winding)?;
        let across = |step| Vec4::AXES[(plane.normal.abs().max_position() + step) % 3] / self.grid;
        let axes = [u, v, across(1), across(2)];
        let slopes = axes.map(|axis| self.to_slopes * axis.truncate());
        Some(Facet {
            outline,
            slopes: [0, 1, 2].map(|n| Vec4::from(slopes.map(|slope| slope[n]))),
            at_eye: Vec4::from(axes.map(|axis| axis.dot(self.lens.eye.extend(1.0)))),
            swatch,
            brightness: 1.05 + 0.3 * SUN.dot(plane.normal.as_vec3()),
            lighting: Lighting::Flat,
            is_selected: false,
            is_face: false,
        })
    }
}

/// The six sides of a box.
pub(crate) fn box_sides(bounds: DBounds) -> impl Iterator<Item = (DPlane, Winding)> {
    (0..3).flat_map(move |axis| {
        [(-1.0, bounds.min), (1.0, bounds.max)].map(|(sign, corner)| {
            let [u, v] = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3] * bounds.size() * -sign);
            let normal = DVec3::AXES[axis] * sign;
            let winding = [corner, corner + u, corner + u + v, corner + v].into_iter().collect();
            (DPlane::new(normal, normal.dot(corner)), winding)
        })
    })
}
