//! A .bsp: read, written again, drawn, collided with, checked, explained and played.

use std::sync::Arc;

use bspc::record::Subject;
use engine::Key;
use formats::Log;
use formats::bsp::{self, Size};
use glam::{Vec3, vec3};
use render::{BrushModel, Camera, Light, Renderer, Scene, Settings, Simd};
use world::{Bounds, Contents, Game, Level, Placement, Sweep};

use super::Outcome;
use crate::{Case, room};

/// In the room, under its water, and outside it.
const PLACES: [Vec3; 3] =
    [vec3(-64.0, 8.0, 0.0), vec3(64.0, -64.0, -30.0), vec3(300.0, 200.0, 90.0)];

pub fn seeds() -> Vec<Case> {
    let seeds_of = |game| {
        let mut level = room::level(&["func_door", "trigger_once"], game).into_data();
        for (key, value) in
            [("_lightgrid", 1), ("_lightgrid_dist", 96), ("_world_units_per_luxel", 48)]
        {
            level.entities[0].set(key, value);
        }
        let (level, search) =
            (Level::new(level).expect("it was valid"), &mut room::search(&Case::of("", "")));
        let level = bspc::light(level, search, bspc::LightQuality::Fast, &(), &mut Log::default());
        let level = level.expect("the room can be lit");
        [Size::Smallest, Size::Large].map(|size| {
            let written = bsp::write(&level, size, &mut Log::default()).expect("the room fits");
            let case = Case::of("room.bsp", written.bsp);
            written.lit.into_iter().fold(case, |case, lit| case.with("room.lit", lit))
        })
    };
    [Game::Quake1, Game::Quake2].map(seeds_of).concat()
}

pub fn run(case: &Case) -> Outcome {
    let ((_, bytes), log) = (case.first(), &mut Log::default());
    let read = bsp::read(bytes, log)?;
    let level = Arc::new(read.complete(case.find(".lit"), &mut room::search(case), log)?.level);
    draw(&level, bytes.iter().fold(0, |sum, &byte| sum ^ usize::from(byte)));
    collide(&level);
    _ = (bsp::limits(bytes), bsp::replace_entities(bytes, &level.entities));
    _ = (bsp::write(&level, Size::Smallest, log), bspc::check(&level));
    _ = (bsp::convert(bytes, bsp::Format::Bsp30, log), bsp::carried_textures(&level));
    _ = (bsp::replace_textures(bytes, |_, _| None), bspc::decompile(&level, bspc::Detail::Tree));
    _ = rework(bytes, case);
    let subject = Subject::of_level(level.clone());
    if let Ok(recording) =
        explain::Recording::new(&subject, &bspc::Options::default(), &(), &mut Log::default())
    {
        explain::handout::make(&subject, &recording, "room", 1);
    }
    room::play(&mut room::app(room::load(Level::clone(&level), case)), &[Key::W], 2);
    Ok(())
}

/// Vis and light alone.
fn rework(bytes: &[u8], case: &Case) -> Outcome {
    let (log, search) = (&mut Log::default(), &mut room::search(case));
    let level = bsp::reopen(bytes, std::path::Path::new(""), Some(search), log)?.level;
    let level = bspc::light(level, search, bspc::LightQuality::Fast, &(), log)?;
    bsp::replace_light(bytes, &level, &bsp::Choices::default())?;
    bsp::replace_visibility(bytes, &bspc::vis(level, None, bspc::VisQuality::Fast, &(), log)?)?;
    Ok(())
}

/// `choice` picks the kernel.
fn draw(level: &Arc<Level>, choice: usize) {
    let kernels = Simd::available();
    let settings = Settings { simd: kernels[choice % kernels.len()], ..Settings::default() };
    let mut renderer = Renderer::new(level.clone(), settings);
    let turned = |model| BrushModel { angles: Vec3::Y * 20.0, ..BrushModel::new(model) };
    let brush_models: &Vec<_> = &level.models.ids().skip(1).take(4).map(turned).collect();
    let lights = &[Light { position: PLACES[0], radius: 150.0, color: Vec3::ONE }];
    for (place, (pitch, yaw)) in PLACES.into_iter().zip([(0.0, 0.0), (-30.0, 130.0), (15.0, 210.0)])
    {
        let scene = Scene { time: 1.0, brush_models, lights, ..Scene::default() };
        renderer.render(&Camera::new(place, pitch, yaw), &scene, &mut [0; 70 * 40], 70, 40);
    }
}

fn collide(level: &Level) {
    let placements = [Placement::default(), Placement::new(Vec3::X, Vec3::Y * 20.0)];
    for (start, end) in PLACES.into_iter().zip(PLACES.into_iter().cycle().skip(1)) {
        let player = Sweep::player(start, end);
        let small = Sweep { shape: Bounds::new(-Vec3::ONE, Vec3::ONE), ..player };
        for sweep in [player, small, Sweep::ray(start, end, Contents::SOLID)] {
            for (model, placement) in level.models.iter().zip(&placements) {
                let trace = level.trace_model(model, placement, &sweep);
                assert!(
                    (0.0..=1.0).contains(&trace.fraction) && trace.end.is_finite(),
                    "{trace:?}"
                );
            }
        }
    }
}
