//! The same questions, asked of levels from other compilers.

use std::path::PathBuf;

use fastrand::Rng;
use formats::search::{Builtin, TextureSearch};
use glam::Vec3;
use render::{Camera, Renderer, Scene, Settings, Simd};
use world::LevelData;

use crate::ray_caster::{RayCaster, VOID, color_by_face};
use crate::sameness::pool;
use crate::{differing, draw_sized, renderer};

const LEVELS: [&str; 4] = [
    "quake/bsp/dm3.bsp",
    "quake/bsp/e1m1.bsp",
    "quake/bsp/e1m3.bsp",
    "quake2/qengine/maps/sample.bsp",
];

/// Each level, with some views from each place where a player starts.
fn levels(views: usize) -> impl Iterator<Item = (&'static str, LevelData, Vec<Camera>)> {
    LEVELS.into_iter().map(move |name| {
        let path = PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").unwrap()).join(name);
        let mut search = TextureSearch::new(Some(&path), &[], None, Builtin::EMPTY).unwrap();
        let level = formats::bsp::load(&path, &mut search, &mut Default::default()).unwrap().level;
        let starts = level.entities.iter().filter(|it| it.classname().starts_with("info_player_"));
        let eyes =
            starts.flat_map(|it| vec![it.origin().unwrap().as_vec3() + Vec3::Z * 22.0; views]);
        let mut rng = Rng::with_seed(1);
        let cameras =
            eyes.map(|eye| Camera::new(eye, rng.f32() * 60.0 - 30.0, rng.f32() * 360.0)).collect();
        (name, level.into_data(), cameras)
    })
}

#[test]
#[ignore = "needs the corpus"]
fn a_ray_caster_sees_the_same_faces() {
    const SIZE: (usize, usize) = (120, 90);
    for (name, mut level, cameras) in levels(1) {
        color_by_face(&mut level);
        let mut renderer = renderer(level.clone());
        for camera in cameras {
            let pixels = draw_sized(&mut renderer, &camera, &Scene::default(), SIZE);
            let wrong = RayCaster::new(&level, &[], &camera, SIZE).wrong_faces(&level, &pixels);
            assert!(wrong <= 1, "{wrong} pixels of {name} from {camera:?}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn there_are_no_cracks() {
    for (name, mut level, cameras) in levels(8) {
        color_by_face(&mut level);
        let mut renderer = renderer(level);
        let mut holes = |camera| {
            let pixels = draw_sized(&mut renderer, camera, &Scene::default(), (1920, 1080));
            pixels.iter().filter(|&&pixel| pixel == VOID).count()
        };
        assert_eq!(cameras.iter().map(&mut holes).sum::<usize>(), 0, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn neither_the_pvs_nor_the_kernel_nor_the_threads_change_a_frame() {
    let (one, three) = (pool(1), pool(3));
    for (name, level, cameras) in levels(2) {
        let mut renderer = renderer(level);
        for camera in cameras {
            let frame = |renderer: &mut Renderer, simd, pvs| {
                renderer.set_settings(Settings { simd, pvs, ..Settings::default() });
                draw_sized(renderer, &camera, &Scene::default(), (1279, 719))
            };
            let reference = one.install(|| frame(&mut renderer, Simd::SCALAR, true));
            for simd in Simd::available() {
                let pixels = three.install(|| frame(&mut renderer, simd, true));
                assert_eq!(differing(&pixels, &reference), 0, "{simd} in {name} from {camera:?}");
            }
            let hidden = differing(&frame(&mut renderer, Simd::default(), false), &reference);
            assert!(hidden * 1000 <= reference.len(), "{hidden} pixels of {name} from {camera:?}");
        }
    }
}
