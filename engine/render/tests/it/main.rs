//! The renderer against a ray caster and against itself, on levels that are built here.

mod corpus_frames;
mod damage;
mod levels;
mod light;
mod overlays;
mod ray_caster;
mod sameness;
mod surfaces;
mod visible;

use std::sync::Arc;

use glam::Vec3;
use render::{Camera, Renderer, Scene, Settings};
use world::{Level, LevelData};

/// Neither side is a whole number of tiles.
const WIDTH: usize = 203;
const HEIGHT: usize = 151;

fn renderer(level: LevelData) -> Renderer {
    Renderer::new(Arc::new(Level::new(level).unwrap()), Settings::default())
}

fn draw(renderer: &mut Renderer, camera: &Camera, scene: &Scene) -> Vec<u32> {
    draw_sized(renderer, camera, scene, (WIDTH, HEIGHT))
}

/// Also checks that every pixel is drawn, and is a plain colour.
fn draw_sized(
    renderer: &mut Renderer,
    camera: &Camera,
    scene: &Scene,
    size: (usize, usize),
) -> Vec<u32> {
    let mut pixels = vec![u32::MAX; size.0 * size.1];
    renderer.render(camera, scene, &mut pixels, size.0, size.1);
    assert!(pixels.iter().all(|pixel| pixel >> 24 == 0), "a pixel is not drawn from {camera:?}");
    pixels
}

/// From the middle of a room, along +x.
fn ahead() -> Camera {
    Camera::new(Vec3::ZERO, 0.0, 0.0)
}

fn middle(pixels: &[u32]) -> [u8; 3] {
    rgb(pixels[HEIGHT / 2 * WIDTH + WIDTH / 2])
}

fn rgb(pixel: u32) -> [u8; 3] {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}

fn differing(a: &[u32], b: &[u32]) -> usize {
    a.iter().zip(b).filter(|(a, b)| a != b).count()
}

/// Light and blending are 8-bit, so each may be off by a step.
#[track_caller]
fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    let near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2);
    assert!(near, "{found:?} is not {expected:?}");
}
