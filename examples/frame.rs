//! From a map to a picture: compiles a built-in level, and draws it from the player's start.
//!
//! `cargo run --example frame` writes frame.png.

use std::error::Error;

use formats::Log;
use formats::search::{Builtin, TextureSearch};
use glam::Vec3;
use image::{Rgb, RgbImage};
use render::{Camera, Frame, Renderer, Scene, Settings};

const WIDTH: usize = 960;
const HEIGHT: usize = 540;
/// From a player's origin to their eye.
const EYE: Vec3 = Vec3::new(0.0, 0.0, 22.0);

fn main() -> Result<(), Box<dyn Error>> {
    let (mut search, mut log) = (TextureSearch::in_memory(halfspace::BUILTIN), Log::default());
    let text = search.file(Builtin::LEVEL, &mut log).ok_or("there is no such map")?;
    let map = formats::map::parse(&text, &mut log)?;
    let level = bspc::compile(&map, &mut search, &bspc::Options::default(), &(), &mut log)?.level;
    log.iter().for_each(|warning| eprintln!("{warning}"));

    let start = level.entities.iter().find(|entity| entity.classname() == "info_player_start");
    let start = start.ok_or("the level has no start")?;
    let eye = start.origin().unwrap_or_default().as_vec3() + EYE;
    let camera = Camera::new(eye, 0.0, start.number("angle").unwrap_or(0.0) as f32);

    // A game keeps these two, and fills the scene with its doors, lights and figures.
    let mut renderer = Renderer::new(level.into(), Settings::default());
    let mut frame = Frame::new(WIDTH, HEIGHT);
    let stats = renderer.render(&camera, &Scene::default(), &mut frame, WIDTH, HEIGHT);
    println!(
        "{} faces, {} in the PVS, {} in view",
        stats.faces, stats.faces_in_pvs, stats.faces_in_view
    );

    let picture = RgbImage::from_fn(WIDTH as u32, HEIGHT as u32, |x, y| {
        let [_, red, green, blue] = frame[y as usize * WIDTH + x as usize].to_be_bytes();
        Rgb([red, green, blue])
    });
    Ok(picture.save("frame.png")?)
}
