//! From one editor's way of laying textures to another's.

use glam::{DVec2, DVec3, DVec4, UVec2};

use super::projection::{primitive_basis, world_axes};
use super::{Map, MapFace, Projection};

/// A way to write a .map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// id's own, with no flags on faces. It cannot shear a texture.
    Quake,
    /// The same, with the flags.
    Quake2,
    Valve,
    /// Radiant's brush primitives.
    Primitives,
}

impl Map {
    /// Puts every face into `dialect`, and gives the lines of those that it cannot show as they were.
    /// `size_of` is asked for the size of a texture, on which brush primitives depend.
    pub fn convert(
        &mut self,
        dialect: Dialect,
        mut size_of: impl FnMut(&str) -> UVec2,
    ) -> Vec<u32> {
        let mut changed = Vec::new();
        for face in self.faces_mut() {
            let is_primitive = matches!(face.projection, Projection::Primitive { .. });
            let needs_size = is_primitive || dialect == Dialect::Primitives;
            let size = if needs_size { size_of(&face.texture) } else { UVec2::ONE };
            let axes = face.texture_axes(size);
            face.projection = match (dialect, face.projection) {
                (Dialect::Quake | Dialect::Quake2, Projection::Standard { .. })
                | (Dialect::Primitives, Projection::Primitive { .. }) => face.projection,
                (Dialect::Valve, Projection::Standard { .. } | Projection::Valve { .. }) => {
                    let (axes, rotation, scale) = face.valve_projection();
                    Projection::Valve { axes, rotation, scale }
                }
                (Dialect::Valve, _) => Projection::of_axes(axes),
                (Dialect::Primitives, _) => primitive(face, axes, size),
                (Dialect::Quake | Dialect::Quake2, _) => standard(face, axes),
            };
            let apart = |axis: usize| face.texture_axes(size)[axis] - axes[axis];
            let strays =
                |point: &DVec3| (0..2).any(|it| apart(it).dot(point.extend(1.0)).abs() > 0.05);
            changed.extend(face.points.iter().any(strays).then_some(face.line));
            if dialect == Dialect::Quake {
                face.flags = None;
            }
        }
        if let Some(world) = self.world_mut() {
            world.remove("mapversion");
            if dialect == Dialect::Valve {
                world.set("mapversion", 220);
            }
        }
        changed
    }
}

impl Projection {
    /// Valve's projection for the axes that a .bsp stores.
    pub fn of_axes(axes: [DVec4; 2]) -> Self {
        let scale = DVec2::from(axes.map(|axis| tidy(axis.truncate().length_recip())));
        let unit = |at: usize| (axes[at].truncate() * scale[at]).extend(axes[at].w).map(tidy);
        Self::Valve { axes: [unit(0), unit(1)], rotation: 0.0, scale }
    }
}

impl MapFace {
    /// At 45 degrees, projects along the last of the nearest axes and not the first.
    pub fn break_ties_the_other_way(&mut self) {
        let Projection::Standard { shift, rotation, scale } = self.projection else { return };
        let normal = self.normal();
        let leaning = normal + normal.signum() * DVec3::new(1e-5, 2e-5, 0.0);
        if world_axes(leaning) != world_axes(normal) {
            let axes = super::projection::turned_world_axes(leaning, shift, rotation);
            self.projection = Projection::Valve { axes, rotation, scale };
        }
    }
}

/// Without the noise of an `f32` or of a division.
fn tidy(number: f64) -> f64 {
    let rounded = (number * 1e6).round() / 1e6;
    if rounded == 0.0 && number.abs() > 1e-9 { number } else { rounded }
}

/// What `axis` gives at the points of `face`, by an axis that has no part along `ignored`.
fn flattened(axis: DVec4, face: &MapFace, ignored: DVec3) -> DVec4 {
    let normal = face.normal();
    let plane = normal.extend(-normal.dot(face.points[1]));
    axis - plane * (axis.truncate().dot(ignored) / normal.dot(ignored))
}

fn primitive(face: &MapFace, axes: [DVec4; 2], size: UVec2) -> Projection {
    let [across, down] = primitive_basis(face.normal());
    let row = |at: usize| {
        let axis = flattened(axes[at], face, face.normal()) / f64::from(size[at]);
        DVec3::new(axis.truncate().dot(across), axis.truncate().dot(down), axis.w)
    };
    Projection::Primitive { rows: [row(0), row(1)] }
}

/// The first axis is kept. Of the second, only the part that is square to it can be.
fn standard(face: &MapFace, axes: [DVec4; 2]) -> Projection {
    let [right, down] = world_axes(face.normal());
    let flat = axes.map(|axis| flattened(axis, face, right.cross(down)));
    let [s, t] = flat.map(|it| DVec2::new(it.truncate().dot(right), -it.truncate().dot(down)));
    let turn = s.normalize_or(DVec2::X);
    let scale = DVec2::new(s.length_recip(), -t.dot(turn.perp()).recip()).map(tidy);
    let rotation = tidy(turn.to_angle().to_degrees());
    let unshifted = Projection::Standard { shift: DVec2::ZERO, rotation, scale };
    let unshifted = MapFace { projection: unshifted, ..face.clone() }.texture_axes(UVec2::ONE);
    let middle = (face.points.iter().sum::<DVec3>() / 3.0).extend(1.0);
    let shift = DVec2::from([0, 1].map(|at| tidy((axes[at] - unshifted[at]).dot(middle))));
    Projection::Standard { shift, rotation, scale }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Log;
    use crate::map::parse;

    #[test]
    fn a_texture_lies_the_same_in_every_dialect() {
        let text = b"{ \"classname\" \"worldspawn\" {
            ( 0 0 16 ) ( 0 64 32 ) ( 64 0 40 ) a 3 -7 30 0.5 -2
            ( 8 0 0 ) ( 8 0 64 ) ( 16 64 0 ) a 1 2 200 -1 1.5 } }";
        let original = parse(text, &mut Log::default()).unwrap();
        let (mut map, size) = (original.clone(), UVec2::new(64, 32));
        for dialect in [Dialect::Primitives, Dialect::Valve, Dialect::Quake] {
            assert_eq!(map.convert(dialect, |_| size), [0; 0]);
            map = parse(map.to_text().as_bytes(), &mut Log::default()).unwrap();
            for (old, new) in original.faces().zip(map.faces()) {
                let texels = |it: &MapFace| {
                    old.points.map(|p| it.texture_axes(size).map(|a| a.dot(p.extend(1.0))))
                };
                let pairs = texels(old).concat().into_iter().zip(texels(new).concat());
                pairs.for_each(|(old, new)| assert!((old - new).abs() < 0.01, "{dialect:?}"));
            }
        }
        assert!(matches!(map.faces().next().unwrap().projection, Projection::Standard { .. }));
    }
}
