//! From each editor's way of laying a texture on a face to the two axes that a .bsp stores.

use glam::{DMat2, DVec2, DVec3, DVec4, UVec2};

use super::{MapFace, Projection};
use crate::Diagnostic;

/// Components of a normal that differ by less than this are a tie: the first editors used `f32`.
const TIE: f64 = 1e-7;
/// Below this cosine between a face and its texture's plane, a texel is smeared without end.
const EDGE_ON: f64 = 1e-4;
/// A face's points span this many texels in QuArK.
const QUARK_SPAN: f64 = 128.0;

impl Default for Projection {
    fn default() -> Self {
        Self::Standard { shift: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE }
    }
}

impl MapFace {
    /// The axes `s` and `t`: a point `p` shows the texel at `axis.xyz · p + axis.w`.
    /// They always span the face. Only brush primitives depend on `texture_size`.
    pub fn texture_axes(&self, texture_size: UVec2) -> [DVec4; 2] {
        let normal = self.normal();
        let axes = self.written_axes(normal, texture_size);
        if spans(axes, normal) { axes } else { world_axes(normal).map(|axis| axis.extend(0.0)) }
    }

    pub(super) fn normal(&self) -> DVec3 {
        self.plane().map_or(DVec3::Z, |plane| plane.normal)
    }

    fn written_axes(&self, normal: DVec3, texture_size: UVec2) -> [DVec4; 2] {
        let scaled = |axes: [DVec4; 2], scale: DVec2| {
            [0, 1].map(|i| (axes[i].truncate() / scale[i]).extend(axes[i].w))
        };
        match self.projection {
            Projection::Standard { shift, rotation, scale } => {
                scaled(turned_world_axes(normal, shift, rotation), scale)
            }
            Projection::Valve { axes, scale, .. } => scaled(axes, scale),
            Projection::Quark { swapped } => quark_axes(self.points, swapped),
            Projection::Primitive { rows } => {
                let [across, down] = primitive_basis(normal);
                [0, 1].map(|i| {
                    let axis = across * rows[i].x + down * rows[i].y;
                    axis.extend(rows[i].z) * f64::from(texture_size[i])
                })
            }
        }
    }

    /// The same look in Valve 220's terms, with a brush primitive's texture taken as 64 by 64.
    pub fn valve_projection(&self) -> ([DVec4; 2], f64, DVec2) {
        match self.projection {
            Projection::Valve { axes, rotation, scale } => (axes, rotation, scale),
            Projection::Standard { shift, rotation, scale } => {
                (turned_world_axes(self.normal(), shift, rotation), rotation, scale)
            }
            _ => (self.texture_axes(UVec2::splat(64)), 0.0, DVec2::ONE),
        }
    }

    /// Makes the projection usable, and says so if it was not.
    pub(super) fn repair_projection(&mut self) -> Option<Diagnostic> {
        let mut warning = None;
        if self.projection.clear_nans() {
            let message =
                format!("the alignment of `{}` has a `nan`, which is reset", self.texture);
            let help = "align the texture of this face again";
            warning = Some(Diagnostic::warning("nan-alignment", message).with_help(help));
        }
        if let Projection::Standard { scale, .. } | Projection::Valve { scale, .. } =
            &mut self.projection
            && scale.cmpeq(DVec2::ZERO).any()
        {
            *scale = DVec2::select(scale.cmpeq(DVec2::ZERO), DVec2::ONE, *scale);
            let message = format!("`{}` has a scale of 0, which is taken as 1", self.texture);
            warning = Some(Diagnostic::warning("zero-scale", message));
        }
        if !matches!(self.projection, Projection::Standard { .. })
            && let Some(plane) = self.plane()
            && !spans(self.written_axes(plane.normal, UVec2::splat(64)), plane.normal)
        {
            self.projection = Projection::default();
            let message = format!(
                "the texture axes of `{}` do not span its face, so they are reset",
                self.texture
            );
            warning = Some(Diagnostic::warning("degenerate-texture-axes", message));
        }
        warning
    }
}

impl Projection {
    /// Makes each number that is none 0, or 1 if it is a scale, and says whether there were any.
    fn clear_nans(&mut self) -> bool {
        let mut any = false;
        let mut clear = |numbers: &mut [f64], usual: f64| {
            for number in numbers.iter_mut().filter(|number| number.is_nan()) {
                (*number, any) = (usual, true);
            }
        };
        match self {
            Self::Standard { shift, .. } => clear(shift.as_mut(), 0.0),
            Self::Valve { axes: [s, t], .. } => {
                clear(s.as_mut(), 0.0);
                clear(t.as_mut(), 0.0);
            }
            Self::Quark { .. } | Self::Primitive { .. } => {}
        }
        if let Self::Standard { rotation, scale, .. } | Self::Valve { rotation, scale, .. } = self {
            clear(std::slice::from_mut(rotation), 0.0);
            clear(scale.as_mut(), 1.0);
        }
        any
    }
}

fn spans(axes: [DVec4; 2], normal: DVec3) -> bool {
    let [s, t] = axes.map(|axis| axis.as_vec4());
    let facing = s.truncate().cross(t.truncate()).as_dvec3().normalize_or_zero();
    s.is_finite() && t.is_finite() && facing.dot(normal).abs() >= EDGE_ON
}

/// At 45 degrees a floor wins over a wall, and a wall that faces x over one that faces y.
pub(super) fn world_axes(normal: DVec3) -> [DVec3; 2] {
    let DVec3 { x, y, z } = normal.abs();
    if z + TIE >= x.max(y) {
        [DVec3::X, DVec3::NEG_Y]
    } else if x + TIE >= y {
        [DVec3::Y, DVec3::NEG_Z]
    } else {
        [DVec3::X, DVec3::NEG_Z]
    }
}

pub(super) fn turned_world_axes(normal: DVec3, shift: DVec2, degrees: f64) -> [DVec4; 2] {
    let [right, down] = world_axes(normal);
    let mut turn = DVec2::from_angle(degrees.to_radians());
    if degrees % 90.0 == 0.0 {
        turn = turn.round();
    }
    let (s, t) = (right * turn.x - down * turn.y, right * turn.y + down * turn.x);
    [s.extend(shift.x) + 0.0, t.extend(shift.y) + 0.0]
}

/// The first point is the texture's corner, and the others lie to the right of it and above it.
fn quark_axes([corner, b, c]: [DVec3; 3], swapped: bool) -> [DVec4; 2] {
    let (right, up) = if swapped { (b, c) } else { (c, b) };
    let (u, v) = ((right - corner) / QUARK_SPAN, (corner - up) / QUARK_SPAN);
    let (uu, uv, vv) = (u.dot(u), u.dot(v), v.dot(v));
    let area_squared = DMat2::from_cols_array(&[uu, uv, uv, vv]).determinant();
    let dual = [(u * vv - v * uv) / area_squared, (v * uu - u * uv) / area_squared];
    dual.map(|axis| axis.extend(-axis.dot(corner)))
}

/// Radiant's basis in a plane: one level direction, and one that runs down the slope.
pub(super) fn primitive_basis(normal: DVec3) -> [DVec3; 2] {
    let is_level = normal.truncate().abs().max_element() < 1e-6;
    let across = if is_level { DVec3::Y } else { DVec3::Z.cross(normal).normalize() };
    [across, across.cross(normal)]
}
