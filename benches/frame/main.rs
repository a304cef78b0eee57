//! The time of one frame of the built-in level, on one thread.

mod crowd;

use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use formats::Log;
use formats::search::{Builtin, TextureSearch};
use glam::Vec3;
use render::{Camera, Frame, Renderer, Scene, Settings, Simd};
use world::Level;

use crowd::Crowd;

fn built_in_level() -> Arc<Level> {
    let (text, log) = ((halfspace::BUILTIN.file)(Builtin::LEVEL).unwrap(), &mut Log::default());
    let map = formats::map::parse(text, log).unwrap();
    let mut search = TextureSearch::in_memory(halfspace::BUILTIN);
    Arc::new(bspc::compile(&map, &mut search, &bspc::Options::default(), &(), log).unwrap().level)
}

fn start(level: &Level) -> Camera {
    let start = level.entities.iter().find(|it| it.classname() == "info_player_start").unwrap();
    let eye = start.origin().unwrap().as_vec3() + Vec3::Z * 22.0;
    Camera::new(eye, 0.0, start.number("angle").unwrap_or(0.0) as f32)
}

/// The eye turns on the spot, with each kernel and at each size.
fn turning(criterion: &mut Criterion, level: &Arc<Level>) {
    let kernels = Simd::available().into_iter().map(|simd| (simd, 1920, 1080));
    let sizes = [(320, 240), (3840, 2160)].map(|(width, height)| (Simd::default(), width, height));
    for (simd, width, height) in kernels.chain(sizes) {
        let mut renderer = Renderer::new(level.clone(), Settings { simd, ..Settings::default() });
        let (mut frame, mut camera) = (Frame::new(width, height), start(level));
        criterion.bench_function(&format!("turning/{width}x{height}/{simd}"), |bencher| {
            bencher.iter(|| {
                camera.angles.y = (camera.angles.y + 360.0 / 64.0) % 360.0;
                renderer.render(&camera, &Scene::default(), &mut frame, width, height)
            });
        });
    }
}

/// One view, bare and then full of things that move.
fn crowded(criterion: &mut Criterion, level: &Arc<Level>) {
    let (camera, mut frame) = (start(level), Frame::new(1920, 1080));
    let mut renderer = Renderer::new(level.clone(), Settings::default());
    let mut draw = |scene: &Scene| renderer.render(&camera, scene, &mut frame, 1920, 1080);
    criterion.bench_function("crowd/without", |bencher| bencher.iter(|| draw(&Scene::default())));
    let (mut crowd, mut time) = (Crowd::before(level, &camera), 0.0);
    criterion.bench_function("crowd/posing", |bencher| bencher.iter(|| crowd.pose(0.1)));
    criterion.bench_function("crowd/with", |bencher| {
        bencher.iter(|| {
            time += 0.01;
            crowd.at(time, &mut draw)
        });
    });
}

/// One view as the meter changes it: held, and with an eighth or all of its faces new in each frame.
fn shifting(criterion: &mut Criterion, level: &Arc<Level>) {
    let (camera, mut frame) = (start(level), Frame::new(1920, 1080));
    let mut renderer = Renderer::new(level.clone(), Settings::default());
    for (name, shares) in [("held", 0), ("changing", 1), ("all_at_once", 8)] {
        let mut scene = Scene { second_look: [128; 8], ..Scene::default() };
        let mut turns = (0..8).cycle();
        criterion.bench_function(&format!("second_look/{name}"), |bencher| {
            bencher.iter(|| {
                turns.by_ref().take(shares).for_each(|turn| scene.second_look[turn] ^= 1);
                renderer.render(&camera, &scene, &mut frame, 1920, 1080)
            });
        });
    }
}

fn frames(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let level = built_in_level();
    turning(criterion, &level);
    crowded(criterion, &level);
    shifting(criterion, &level);
}

criterion_group!(benches, frames);
criterion_main!(benches);
