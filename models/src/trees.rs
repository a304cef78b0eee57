//! Trees and shrubs.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::shape::Workshop;
use super::stuff::{Stuff, speck};

/// A limb of a tree: where it starts, and from there to its end.
#[derive(Clone, Copy)]
pub(super) struct Bough {
    pub from: Vec3,
    pub reach: Vec3,
    pub radius: f32,
    pub seed: u32,
}

impl Bough {
    pub const TRUNK: Self =
        Self { from: Vec3::ZERO, reach: Vec3::new(2.0, 0.0, 58.0), radius: 7.0, seed: 1 };

    /// Grows it and `forks` more generations, and lets `tip` finish each of the last.
    pub fn grow(
        self,
        shop: &mut Workshop,
        bark: Stuff,
        forks: u32,
        tip: &impl Fn(&mut Workshop, Self),
    ) {
        let Self { from, reach, radius, seed } = self;
        let swerve =
            Vec3::from([0, 1, 2].map(|n| speck(seed * 7 + n) - 0.5)) * reach.length() * 0.28;
        let thin = radius * if forks == 0 { 0.15 } else { 0.66 };
        // The trunk starts upright and flares, so that it stands flat on the ground.
        let (first, flare) =
            if from == Vec3::ZERO { (Vec3::Z * 7.0, 1.6) } else { (reach * 0.2, 1.0) };
        let path = [
            (from, radius * flare),
            (from + first, radius),
            (from + reach * 0.55 + swerve, radius * 0.8),
            (from + reach, thin),
        ];
        shop.tube(bark, 3 + forks as usize, &path.map(|(at, radius)| at.extend(radius).to_array()));
        if forks == 0 {
            return tip(shop, self);
        }
        let count = if forks > 1 { 3 } else { 2 };
        for n in 0..count {
            let seed = seed * 3 + n;
            let round = (n as f32 + speck(seed) * 0.5) / count as f32 * TAU;
            let aside = Quat::from_axis_angle(reach.normalize(), round)
                * reach.normalize().any_orthonormal_vector();
            let way = (reach.normalize() + aside * 0.85 + Vec3::Z * 0.15).normalize();
            let next = way * reach.length() * (0.6 + 0.2 * speck(seed + 99));
            Self { from: from + reach * 0.96, reach: next, radius: thin * 0.85, seed }.grow(
                shop,
                bark,
                forks - 1,
                tip,
            );
        }
    }
}

/// Bare and crooked.
pub(super) fn tree(shop: &mut Workshop) {
    Bough::TRUNK.grow(shop, Stuff::Hide([92, 76, 64]), 3, &|_, _| {});
}

/// In full leaf.
pub(super) fn oak(shop: &mut Workshop) {
    Bough::TRUNK.grow(shop, Stuff::Hide([104, 80, 58]), 2, &|shop, twig| {
        let green = Stuff::Foliage([[92, 140, 56], [116, 156, 60]][twig.seed as usize % 2]);
        let size = 19.0 + 7.0 * speck(twig.seed);
        let middle = twig.from + twig.reach * 0.8;
        shop.ball(green, 7, middle.into(), [size, size, size * 0.75]);
    });
}

pub(super) fn cypress(shop: &mut Workshop) {
    shop.turned(Stuff::Hide([104, 80, 58]), [0.0; 2], 5, &[[4.0, 0.0], [3.0, 16.0]]);
    let crown = [[7.0, 12.0], [17.0, 30.0], [19.0, 56.0], [15.0, 92.0], [9.0, 128.0], [0.0, 164.0]];
    let swayed = |[radius, z]: [f32; 2]| [3.0 * speck(z as u32) - 1.5, 0.0, z, radius];
    shop.tube(Stuff::Foliage([70, 116, 62]), 7, &crown.map(swayed));
}

/// In flower.
pub(super) fn bush(shop: &mut Workshop) {
    let green = Stuff::Foliage([84, 136, 60]);
    shop.turned(
        green,
        [0.0; 2],
        8,
        &[[11.0, 0.0], [17.0, 8.0], [16.0, 17.0], [9.0, 25.0], [0.0, 27.0]],
    );
    shop.around(29, |shop, n| {
        let (up, out) = (0.1 + 1.3 * (n as f32 * 0.618).fract()).sin_cos();
        shop.aimed([out * 16.5, 0.0, 10.0 + up * 16.5], [out, 0.0, up], |shop| {
            shop.turned(Stuff::Dyed([240, 120, 150]), [0.0; 2], 5, &[[2.4, 0.4], [0.0, 1.4]]);
        });
    });
}
