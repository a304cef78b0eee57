//! The size of each lightmap, worked out as three kinds of engine do it.

use fastrand::Rng;
use formats::map::{MapBrush, Projection};
use glam::{DVec2, DVec3, DVec4, Vec3, Vec4};
use world::{Game, Level};

use crate::rooms::{block, room};

const SUMS: [fn(Vec3, Vec4) -> f64; 4] = [
    |p, a| f64::from(p.x * a.x + p.y * a.y + p.z * a.z + a.w),
    |p, a| f64::from(p.z.mul_add(a.z, p.y.mul_add(a.y, p.x * a.x)) + a.w),
    |p, a| p.as_dvec3().dot(a.as_dvec4().truncate()) + f64::from(a.w),
    |p, a| f64::from((p.as_dvec3().dot(a.as_dvec4().truncate()) + f64::from(a.w)) as f32),
];

#[track_caller]
fn assert_sound(level: &Level) {
    for face in level.faces.iter() {
        for axis in level.surfaces[face.surface].axes {
            let extents = SUMS.map(|sum| {
                let luxels = level.face_points(face).map(|point| sum(point, axis) / 16.0);
                (
                    luxels.clone().fold(f64::MAX, f64::min).floor(),
                    luxels.fold(f64::MIN, f64::max).ceil(),
                )
            });
            assert!(extents.iter().all(|it| *it == extents[0]), "{axis}: {extents:?}");
            assert!(extents[0].1 - extents[0].0 <= 16.0, "{axis}: {extents:?}");
        }
    }
}

fn with_axes(mut brush: MapBrush, mut change: impl FnMut(DVec4) -> DVec4) -> MapBrush {
    for face in &mut brush.faces {
        let axes = face.texture_axes(glam::UVec2::splat(64)).map(&mut change);
        face.projection = Projection::Valve { axes, rotation: 0.0, scale: DVec2::ONE };
    }
    brush
}

#[test]
fn a_speck_of_noise_in_an_axis_adds_no_luxel() {
    let pillar =
        with_axes(block([0, -32, 0], [32, 32, 256], "sign"), |axis| axis + DVec4::Y * 6.6e-24);
    let level = room().with([pillar]).level(Game::Quake1);
    assert_sound(&level);
    assert_eq!(
        level.faces.len(),
        room().with([block([0, -32, 0], [32, 32, 256], "sign")]).level(Game::Quake1).faces.len()
    );
}

#[test]
fn all_engines_find_the_same_extents_under_noisy_axes() {
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let mut map = room();
        for _ in 0..6 {
            let mut corner = || DVec3::from([(); 3].map(|()| f64::from(rng.i32(-12..16) * 16)));
            let points: Vec<_> = (0..6)
                .map(|_| corner() + DVec3::splat(0.012 * f64::from(seed as u32 % 2)))
                .collect();
            map = map.with(MapBrush::hull(&points, "rock"));
        }
        for brush in &mut map.0.entities[0].brushes {
            let scale = [1.0, 2.0, 1.0 / 3.0, 1.0 / 0.3, 1.0 / 0.75, 0.8][rng.usize(..6)];
            let noise = 10f64.powi(-rng.i32(3..26));
            *brush = with_axes(brush.clone(), |axis| {
                axis * scale + DVec4::from([(); 4].map(|()| noise * f64::from(rng.i32(-1..=1))))
            });
        }
        for game in [Game::Quake1, Game::Quake2] {
            let level = map.level(game);
            assert_sound(&level);
            assert!(
                bspc::check(&level).iter().all(|it| it.code == "start-in-solid"),
                "seed {seed}"
            );
        }
    }
}
