//! Where a map stands a model. The engine draws it there, and the compiler casts its shadow.

use glam::{Affine3A, Vec3};

use crate::{Bounds, Entity, Placement};

pub fn is_prop(class: &str) -> bool {
    matches!(class, "misc_model" | "misc_gamemodel" | "prop_static")
}

/// From a model whose box at rest is `rest` to the level. A prop that is given a `height` stands on
/// its origin, wherever its file has it.
pub fn placement(entity: &Entity, rest: Bounds) -> Affine3A {
    let number = |key| Some(entity.number(key)? as f32).filter(|it| it.is_finite());
    let positive = |key| number(key).filter(|&it| it > 0.0);
    let vector = |key| Some(entity.vector(key)?.as_vec3()).filter(|it| it.is_finite());
    let angles = vector("angles").unwrap_or(Vec3::Y * number("angle").unwrap_or(0.0));
    let Placement { origin, rotation } =
        Placement::new(vector("origin").unwrap_or_default(), angles);
    let (scale, foot) = match positive("height") {
        Some(height) => (height / rest.size().z.max(1e-3), rest.center().with_z(rest.min.z)),
        None => (positive("scale").or(positive("modelscale")).unwrap_or(1.0), Vec3::ZERO),
    };
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, origin)
        * Affine3A::from_translation(-foot)
}
