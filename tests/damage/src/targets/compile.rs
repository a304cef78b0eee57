//! A .map: opened in the editor, compiled for either game, written, read back and played.

use bspc::{LightQuality, Options};
use editor::document::Document;
use engine::Key;
use formats::bsp::{self, Size};
use formats::{Log, map};
use glam::DVec3;

use super::Outcome;
use crate::{Case, room};

pub fn seeds() -> Vec<Case> {
    let games = ["Quake", "Quake 2"].into_iter().cycle();
    let case = |(classes, game): (Vec<&str>, &str)| {
        Case::of("room.map", format!("// Game: {game}\n{}", room::map(&classes).to_text()))
    };
    let mut outer = room::map(&[]);
    let mut prefab = room::point("misc_external_map", DVec3::ZERO);
    prefab.keys.set("_external_map", "inner.map");
    outer.entities.push(prefab);
    let inner = room::shell(DVec3::splat(8.0), "brick").to_text();
    let nested = Case::of("room.map", outer.to_text()).with("inner.map", inner);
    room::casts().zip(games).map(case).chain([nested]).collect()
}

pub fn run(case: &Case) -> Outcome {
    let ((_, bytes), log) = (case.first(), &mut Log::default());
    let (map, mut options) = (map::parse(bytes, log)?, Options::default());
    let mut app = engine::App::new(engine::Settings::default(), render::Settings::default());
    app.open_editor(Document::open(bytes, &mut formats::Log::default())?, room::search(case), true);
    room::play(&mut app, &[], 1);

    (options.allow_leak, options.light) = (true, LightQuality::Fast);
    let level = bspc::compile(&map, &mut room::search(case), &options, &(), log)?.level;
    let file = bsp::write(&level, Size::Smallest, log)?.bsp;
    bsp::read(&file, log).expect("a level that we wrote can be read");
    room::play(&mut room::app(room::load(level, case)), &[Key::W], 2);
    Ok(())
}
