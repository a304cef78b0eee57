//! A small level that tests furnish, and put through the real compiler.

use bspc::{LightQuality, Options, VisQuality};
use formats::Log;
use formats::map::{Map, MapBrush, MapEntity};
use formats::search::{Builtin, TextureSearch};
use glam::DVec3;
use world::{Entity, Level};

pub mod quakec;

pub const TARGETS: [world::Game; 2] = [world::Game::Quake1, world::Game::Quake2];

/// A sealed hall, from -512 to 512 across and 0 to 512 up. The player starts in the middle of its
/// floor, facing +x.
#[derive(Clone)]
pub struct Hall(pub Map);

pub fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> MapBrush {
    MapBrush::cuboid(min.map(f64::from).into(), max.map(f64::from).into(), texture)
}

pub fn hull(points: &[[i32; 3]]) -> MapBrush {
    let points: Vec<DVec3> = points.iter().map(|point| point.map(f64::from).into()).collect();
    MapBrush::hull(&points, "wall").unwrap()
}

impl Default for Hall {
    fn default() -> Self {
        Self::new()
    }
}

impl Hall {
    pub fn new() -> Self {
        let (min, max) = ([-528, -528, -16], [528; 3]);
        let sides = (0..3).flat_map(|axis| {
            let (mut low, mut high) = (max, min);
            (low[axis], high[axis]) = (min[axis] + 16, max[axis] - 16);
            [block(min, low, "wall"), block(high, max, "wall")]
        });
        let hall = Self(Map::default()).entity("worldspawn", sides);
        hall.entity("info_player_start; origin 0 0 24", [])
    }

    pub fn solid(mut self, brushes: impl IntoIterator<Item = MapBrush>) -> Self {
        self.0.entities[0].brushes.extend(brushes);
        self
    }

    /// Adds an entity that is written as `class; key value; key value`.
    pub fn entity(mut self, text: &str, brushes: impl IntoIterator<Item = MapBrush>) -> Self {
        let mut parts = text.split("; ");
        let class = Entity::new(parts.next().unwrap());
        let pairs = parts.map(|pair| pair.split_once(' ').unwrap());
        let keys = pairs.fold(class, |keys, (key, value)| keys.with(key, value));
        self.0.entities.push(MapEntity { keys, brushes: brushes.into_iter().collect() });
        self
    }

    pub fn compile(&self, target: world::Game) -> Level {
        let mut options = Options::default();
        (options.target, options.vis, options.light) =
            (Some(target), VisQuality::None, LightQuality::None);
        let mut search = TextureSearch::in_memory(Builtin::EMPTY);
        bspc::compile(&self.0, &mut search, &options, &(), &mut Log::default()).unwrap().level
    }
}
