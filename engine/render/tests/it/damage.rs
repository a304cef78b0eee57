//! No numbers, in a level or in a scene, make the renderer panic or leave a pixel undrawn.

use std::sync::Arc;

use fastrand::Rng;
use render::{Renderer, Scene, Settings, Simd};
use world::{Level, LevelData, Span, SurfaceFlags};

use crate::levels::{busy_room, random_camera};
use crate::overlays::Props;
use crate::{draw_sized, renderer};

const WILD: [f32; 10] = [0.0, 1e-30, 1e-4, -37.0, 1e3, -4e4, 1e6, 3e9, -1e20, f32::MAX];

fn any<'a, T>(items: &'a mut [T], rng: &mut Rng) -> &'a mut T {
    &mut items[rng.usize(..items.len())]
}

fn damage(level: &mut LevelData, rng: &mut Rng) {
    let (wild, axis) = (rng.choice(WILD).unwrap(), rng.usize(..3));
    match rng.u8(..7) {
        0 => any(&mut level.vertices, rng)[axis] = wild,
        1 => any(&mut level.planes, rng).normal[axis] = wild,
        2 => any(&mut level.surfaces, rng).axes[axis % 2][rng.usize(..4)] = wild,
        3 => any(&mut level.surfaces, rng).flags = SurfaceFlags::from_bits_truncate(rng.u32(..)),
        4 => any(&mut level.faces, rng).corners = Span::new(rng.usize(..99), rng.usize(..12)),
        5 => any(&mut level.nodes, rng).faces = Span::new(rng.usize(..20), rng.usize(..20)),
        _ => {
            let texture = any(&mut level.textures, rng);
            (texture.width, texture.height) =
                (rng.choice([1, 2, 3, 19, 5000]).unwrap(), rng.u32(1..12));
            texture.mips =
                [0, 1, 2, 3].map(|mip| vec![7; texture.mip_size(mip).0 * texture.mip_size(mip).1]);
        }
    }
}

#[test]
fn a_damaged_level_is_drawn_somehow() {
    let (sound, props) = (busy_room(), Props::new());
    for (seed, simd) in (0..60).zip(Simd::available().into_iter().cycle()) {
        let (mut level, mut rng) = (sound.clone(), Rng::with_seed(seed));
        (0..60).for_each(|_| damage(&mut level, &mut rng));
        for id in level.faces.ids() {
            if level.lightmap_extent(&level.faces[id]).count()
                > sound.lightmap_extent(&sound.faces[id]).count()
            {
                level.faces[id].lightmap = None;
            }
        }
        let settings = Settings { simd, ..Settings::default() };
        let mut renderer = Renderer::new(Arc::new(Level::new(level).unwrap()), settings);
        for _ in 0..3 {
            props.with_scene(|scene| {
                draw_sized(&mut renderer, &random_camera(&mut rng), scene, (150, 70))
            });
        }
    }
}

#[test]
fn a_wild_camera_or_scene_is_drawn_somehow() {
    let (mut renderer, mut rng, kernels) =
        (renderer(busy_room()), Rng::with_seed(1), Simd::available());
    for turn in 0..300 {
        let (mut camera, mut props) = (random_camera(&mut rng), Props::new());
        let wild = rng.choice([&WILD[..], &[f32::NAN, f32::INFINITY]].concat()).unwrap();
        match rng.u8(..6) {
            0 => camera.position[turn % 3] = wild,
            1 => camera.angles[turn % 3] = wild,
            2 => camera.fov = wild,
            _ => props.places[..20].iter_mut().for_each(|place| place[rng.usize(..3)] = wild),
        }
        renderer
            .set_settings(Settings { simd: kernels[turn % kernels.len()], ..Settings::default() });
        props.with_scene(|scene| {
            let scene = Scene { time: wild.into(), styles: &[wild], ..*scene };
            draw_sized(&mut renderer, &camera, &scene, (70, 40))
        });
    }
}
