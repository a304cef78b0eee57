//! Tiny lit maps. Expected values are worked out from the formulas of ericw-tools' manual.

mod bounce;
mod corpus;
mod half_life;
mod lamps;
mod lumps;
mod messages;
mod shadows;
mod sky;
mod surfaces;

use bspc::{LightQuality, Options};
use formats::Log;
use formats::search::{Builtin, TextureSearch};
use glam::Vec3;
use world::{Entity, Game, Level, Palette, Texture};

use crate::rooms::{Room, block, covers, room, vec};

type Keys<'a> = &'a [(&'a str, &'a str)];

/// Quake's palette has a bright red here.
const RED: u8 = 251;

fn entity(class: &str, keys: Keys) -> Entity {
    keys.iter().fold(Entity::new(class), |entity, (key, value)| entity.with(key, value))
}

impl Room {
    fn with_keys(mut self, keys: Keys) -> Self {
        keys.iter().for_each(|(key, value)| self.0.entities[0].keys.set(key, value));
        self
    }

    fn with_light(self, origin: &str, keys: Keys) -> Self {
        self.with_entity(entity("light", keys).with("origin", origin), [])
    }

    /// With a light 128 units above the samples in the middle of the floor.
    fn with_lamp(self, keys: Keys) -> Self {
        self.with_light("0 0 129", keys)
    }

    /// With a slab of its own entity between that light and the middle of the floor.
    fn with_slab(self, class: &str, keys: Keys, texture: &str) -> Self {
        self.with_entity(entity(class, keys), [block([-48, -48, 64], [48, 48, 68], texture)])
    }

    fn baked(&self, game: Game, choose: impl FnOnce(&mut Options)) -> (Level, Log) {
        let mut options = Options::default();
        (options.target, options.light) = (Some(game), LightQuality::Normal);
        choose(&mut options);
        let (mut search, mut log) = (TextureSearch::in_memory(Builtin::EMPTY), Log::default());
        search.use_palette(formats::palette::QUAKE);
        search.add_file("test.wad", wad()).unwrap();
        (bspc::compile(&self.saved(), &mut search, &options, &(), &mut log).unwrap().level, log)
    }

    fn lit(&self) -> Level {
        self.baked(Game::Quake1, |_| {}).0
    }
}

/// A room whose ceiling is sky.
fn yard() -> Room {
    let mut yard = room();
    yard.0.entities[0].brushes[1] = block([-272, -272, 256], [272, 272, 272], "sky1");
    yard
}

/// `red`, and `{half`, which is red in its first 32 columns and a hole in the other 32.
fn wad() -> Vec<u8> {
    let texture = |name: &str, halves: [u8; 2]| Texture {
        name: name.to_owned(),
        width: 64,
        height: 64,
        mips: [64, 32, 16, 8]
            .map(|side| (0..side * side).map(|at| halves[at % side * 2 / side]).collect()),
        ..Texture::default()
    };
    let textures = [texture("red", [RED; 2]), texture("{half", [RED, Palette::TRANSPARENT])];
    formats::wad::write(&textures, &formats::palette::QUAKE)
}

fn styled_at(level: &Level, point: [i32; 3], normal: Vec3, style: u8) -> Vec3 {
    let face = level.faces.iter().find(|face| covers(level, face, vec(point), normal, 0.01));
    level.light_on(face.expect("a face lies here"), vec(point), style)
}

/// The brightest colour of the steady light on a face.
fn at(level: &Level, point: [i32; 3], normal: Vec3) -> f32 {
    styled_at(level, point, normal, 0).max_element()
}

fn floor(level: &Level, x: i32, y: i32) -> f32 {
    at(level, [x, y, 0], Vec3::Z)
}

/// Equal but for the rounding to a byte.
#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1.0, "{found} is not {expected}");
}
