//! A small level with some of everything in it, which is quick to compile, load and play.

use std::time::Duration;

use engine::{App, Canvas, Input, Key, Loaded, Settings};
use formats::Log;
use formats::map::{Map, MapBrush, MapEntity};
use formats::search::{Builtin, TextureSearch};
use glam::{DVec3, dvec3};
use world::{Entity, Game, Level, Texture};

use crate::Case;
use crate::words::{BRUSH_CLASSES, POINT_CLASSES};

/// Every texture is there, and tiny.
const BUILTIN: Builtin =
    Builtin { texture: |name, _| Some(texture(name).into()), ..Builtin::EMPTY };

/// It has the shape of Quake's skies. For any other the renderer paints a sky box, which is slow.
pub(crate) fn texture(name: &str) -> Texture {
    let mips = [512, 128, 32, 8].map(|len| (0..len).map(|texel| (texel * 7) as u8).collect());
    Texture { name: name.into(), width: 32, height: 16, mips, ..Texture::default() }
}

/// A search among the files of `case`.
pub(crate) fn search(case: &Case) -> TextureSearch {
    let mut search = TextureSearch::in_memory(BUILTIN);
    case.files().for_each(|(name, bytes)| _ = search.add_file(name, bytes.to_vec()));
    search
}

pub fn point(class: &str, DVec3 { x, y, z }: DVec3) -> MapEntity {
    let keys = Entity::new(class).with("origin", format!("{x} {y} {z}"));
    MapEntity { keys, brushes: Vec::new() }
}

/// Six walls around all that lies within `half` of the origin, with a start and a light.
pub fn shell(half: DVec3, ceiling: &str) -> Map {
    let wall = |(side, out): (usize, DVec3)| {
        let reach = half + 16.0;
        let (inner, outer) =
            (out * half - (1.0 - out.abs()) * reach, reach * (out + 1.0 - out.abs()));
        MapBrush::cuboid(
            inner.min(outer),
            inner.max(outer),
            if side == 2 { ceiling } else { "brick" },
        )
    };
    let ways = DVec3::AXES.into_iter().chain(DVec3::AXES.map(|axis| -axis));
    let world = MapEntity {
        keys: Entity::new("worldspawn"),
        brushes: ways.enumerate().map(wall).collect(),
    };
    let start = point("info_player_start", dvec3(-64.0, 0.0, 32.0 - half.z));
    let mut light = point("light", dvec3(0.0, 0.0, half.z - 16.0));
    light.keys.set("_color", "255 128 64");
    Map { entities: vec![world, start, light], ..Map::default() }
}

/// A room with sky, water, a ramp and a fence, and an entity of each class. They set each other off.
pub(crate) fn map(classes: &[&str]) -> Map {
    let mut map = shell(dvec3(96.0, 96.0, 48.0), "sky1");
    let ramp = [(0, 32, -48), (64, 32, -48), (0, 96, -48), (64, 96, -48), (0, 96, 0), (64, 96, 0)];
    let ramp = ramp.map(|corner| glam::IVec3::from(corner).as_dvec3());
    let world = &mut map.entities[0];
    world.keys.set("_sunlight", 100);
    world.brushes.extend(MapBrush::hull(&ramp, "+0a").into_iter().chain([
        MapBrush::cuboid(dvec3(32.0, -96.0, -48.0), dvec3(96.0, -32.0, -16.0), "*water"),
        MapBrush::cuboid(dvec3(80.0, -16.0, -48.0), dvec3(84.0, 16.0, 16.0), "{fence"),
    ]));
    for (number, class) in classes.iter().enumerate() {
        let at = dvec3(20.0 * (number / 2) as f64 - 40.0, 40.0 * (number % 2) as f64 - 20.0, -24.0);
        let mut entity = point(class, at);
        if BRUSH_CLASSES.split(' ').any(|known| known == *class) {
            let half = dvec3(8.0, 12.0, 24.0);
            entity.brushes.push(MapBrush::cuboid(at - half, at + half, "brick"));
            entity.keys.remove("origin");
        } else if *class == "misc_model" {
            entity.keys.set("model", "a/it.obj");
        }
        entity.keys.set("target", ["b", "a"][number % 2]);
        if number % 3 > 0 {
            entity.keys.set("targetname", ["a", "b"][number % 2]);
        }
        map.entities.push(entity);
    }
    map
}

/// Sets of classes, which among them have all.
pub(crate) fn casts() -> impl Iterator<Item = Vec<&'static str>> {
    const CASTS: usize = 9;
    let all = BRUSH_CLASSES.split(' ').chain(POINT_CLASSES.split(' '));
    (0..CASTS).map(move |first| all.clone().skip(first).step_by(CASTS).collect())
}

pub(crate) fn level(classes: &[&str], game: Game) -> Level {
    let mut options = bspc::Options::default();
    options.target = Some(game);
    let (search, log) = (&mut search(&Case::default()), &mut Log::default());
    bspc::compile(&map(classes), search, &options, &(), log).expect("the room compiles").level
}

pub(crate) fn load(level: Level, case: &Case) -> Loaded {
    Loaded::new(level, &[], &mut search(case), &mut Log::default())
}

pub(crate) fn app(loaded: Loaded) -> App {
    let mut app = App::new(Settings::default(), render::Settings::default());
    app.start(loaded);
    app
}

/// Holds `keys` for some quarters of a second, and then looks and listens.
pub(crate) fn play(app: &mut App, keys: &[Key], quarters: usize) {
    keys.iter().for_each(|&key| app.handle(Input::Press(key)));
    (0..quarters).for_each(|_| app.advance(Duration::from_millis(250)));
    keys.iter().for_each(|&key| app.handle(Input::Release(key)));
    app.draw(&mut Canvas::new(&mut [0; 64 * 48], 64));
    let mut samples = [0.0; 64];
    app.mixer().fill(&mut samples);
    assert!(samples.iter().all(|sample| sample.is_finite()), "the sound is not a number");
}
