//! A frame does not depend on the kernel, the threads, or the frames before it.

use fastrand::Rng;
use render::{Renderer, Scene, Settings, Simd};

use crate::levels::{busy_room, random_camera};
use crate::overlays::Props;
use crate::{HEIGHT, WIDTH, ahead, differing, draw, draw_sized, renderer};

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Large frames are permuted from small windows of texels, and small ones gathered.
fn tour(renderer: &mut Renderer) -> Vec<u32> {
    let (props, mut rng) = (Props::new(), Rng::with_seed(1));
    let sizes = [(1283, 720), (640, 361), (WIDTH, HEIGHT), (64, 48)].repeat(3);
    let frame = |size| {
        props.with_scene(|scene| draw_sized(renderer, &random_camera(&mut rng), scene, size))
    };
    sizes.into_iter().flat_map(frame).collect()
}

#[test]
fn every_kernel_draws_what_the_scalar_one_does() {
    let tour_with = |simd| {
        let mut renderer = renderer(busy_room());
        renderer.set_settings(Settings { simd, ..Settings::default() });
        tour(&mut renderer)
    };
    let reference = tour_with(Simd::SCALAR);
    for simd in Simd::available() {
        assert_eq!(differing(&tour_with(simd), &reference), 0, "{simd}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let [one, five] =
        [1, 5].map(|threads| pool(threads).install(|| tour(&mut renderer(busy_room()))));
    assert_eq!(differing(&one, &five), 0);
}

#[test]
fn earlier_frames_leave_no_trace() {
    let (mut used, scene) = (renderer(busy_room()), Scene::default());
    Props::new().with_scene(|scene| draw(&mut used, &ahead(), scene));
    tour(&mut used);
    let fresh = draw(&mut renderer(busy_room()), &ahead(), &scene);
    assert_eq!(differing(&draw(&mut used, &ahead(), &scene), &fresh), 0);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let (mut renderer, mut pixels) = (renderer(busy_room()), vec![0; WIDTH * HEIGHT]);
    let (props, pool) = (Props::new(), pool(1));
    let mut frame = |scene: &Scene| renderer.render(&ahead(), scene, &mut pixels, WIDTH, HEIGHT);
    pool.install(|| {
        props.with_scene(|scene| {
            // Two, since the clipper's buffers swap places.
            frame(scene);
            frame(scene);
            let counted = allocation_counter::measure(|| assert!(frame(scene).surfaces_built > 0));
            assert_eq!(counted.count_total, 0);
        });
    });
}

#[test]
fn kernels_are_parsed_by_name() {
    for simd in Simd::available() {
        assert_eq!(simd.to_string().parse(), Ok(simd));
    }
    assert_eq!("auto".parse(), Ok(Simd::default()));
    assert!("mmx".parse::<Simd>().unwrap_err().to_string().contains("auto, scalar, baseline"));
}
