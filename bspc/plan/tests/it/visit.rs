//! Asking a compiled level about the plan that it was made from.

use bspc::{LightQuality, Options, VisQuality};
use formats::Log;
use formats::map::{self, Map};
use formats::search::{Builtin, TextureSearch};
use glam::{DVec2, IVec2, Vec3};
use rustc_hash::FxHashSet;
use world::{Contents, Entity, Game, Level, Sweep};

/// The player is moved over a grid of this size.
const STRIDE: f32 = 8.0;

pub struct Visit {
    pub map: Map,
    pub level: Level,
    origin: DVec2,
    pub scale: f64,
}

impl Visit {
    /// Compiles the map as it is after being saved. A leak fails the test.
    pub fn new(map: &Map, game: Game) -> Self {
        let map = map::parse(map.to_text().as_bytes(), &mut Log::default()).unwrap();
        let mut options = Options::default();
        (options.target, options.vis, options.light) =
            (Some(game), VisQuality::None, LightQuality::None);
        let mut search = TextureSearch::in_memory(Builtin::EMPTY);
        let level =
            bspc::compile(&map, &mut search, &options, &(), &mut Log::default()).unwrap().level;
        let world = &map.entities[0].keys;
        let origin =
            DVec2::from_slice(&world.numbers("_plan_origin").chain([0.0; 2]).collect::<Vec<_>>());
        Self { origin, scale: world.number("_plan_scale").unwrap_or(1.0), level, map }
    }

    pub fn entities(&self, class: &str) -> impl Iterator<Item = &Entity> {
        self.map
            .entities
            .iter()
            .map(|entity| &entity.keys)
            .filter(move |keys| keys.classname() == class)
    }

    pub fn start(&self) -> Vec3 {
        self.entities("info_player_start").next().unwrap().origin().unwrap().as_vec3()
    }

    pub fn place(&self, pixel: DVec2, z: f32) -> Vec3 {
        (self.origin + pixel * DVec2::new(self.scale, -self.scale)).as_vec2().extend(z)
    }

    pub fn pixel(&self, place: Vec3) -> DVec2 {
        (place.truncate().as_dvec2() - self.origin) / DVec2::new(self.scale, -self.scale)
    }

    pub fn is_solid(&self, pixel: DVec2, z: f32) -> bool {
        self.level.contents_at(self.place(pixel, z)).intersects(Contents::BLOCKS_PLAYER)
    }

    /// The share of `pixels` that are solid at the height of the player's waist.
    pub fn solid_share(&self, pixels: impl Iterator<Item = DVec2>) -> f64 {
        let answers: Vec<bool> = pixels.map(|pixel| self.is_solid(pixel, 24.0)).collect();
        answers.iter().filter(|&&solid| solid).count() as f64 / answers.len() as f64
    }

    /// Everywhere that the player's box gets to from the start, by steps of at most 18 up.
    pub fn walk(&self) -> Walk {
        let slide = |from: Vec3, by: Vec3| self.level.trace(&Sweep::player(from, from + by));
        let first = slide(self.start(), Vec3::Z * -256.0);
        assert!(!first.start_solid, "the start is in a wall");
        let mut walk = Walk(FxHashSet::from_iter([Walk::cell(first.end)]));
        let mut open = vec![first.end];
        while let Some(at) = open.pop() {
            let raised = slide(at, Vec3::Z * 18.0).end;
            for (x, y) in (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x as f32, y as f32))) {
                let step = Vec3::new(x, y, 0.0) * STRIDE;
                if !walk.0.contains(&Walk::cell(at + step)) && !slide(raised, step).hit() {
                    let landed = slide(raised + step, Vec3::Z * -512.0).end;
                    open.extend(walk.0.insert(Walk::cell(landed)).then_some(landed));
                }
            }
        }
        walk
    }
}

pub struct Walk(FxHashSet<(IVec2, i32)>);

impl Walk {
    fn cell(origin: Vec3) -> (IVec2, i32) {
        ((origin.truncate() / STRIDE).floor().as_ivec2(), (origin.z / 4.0).round() as i32)
    }

    /// Whether the player has stood within a few strides of this point of the floor.
    pub fn reaches(&self, floor: Vec3) -> bool {
        let (cell, height) = Self::cell(floor + Vec3::Z * 24.0);
        let mut near = (-2..=2).flat_map(|x| (-2..=2).map(move |y| cell + IVec2::new(x, y)));
        near.any(|cell| (-2..=0).any(|below| self.0.contains(&(cell, height + below))))
    }
}
