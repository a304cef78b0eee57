//! Tiny maps, and the questions that tests ask of them.

use bspc::{CompileError, Compiled, LightQuality, Options};
use formats::Log;
use formats::map::{FaceFlags, Map, MapBrush, MapEntity};
use formats::search::{Builtin, TextureSearch};
use glam::{DVec3, Vec3};
use world::{Contents, Entity, Face, Game, Level, Sweep};

pub const GAMES: [Game; 2] = [Game::Quake1, Game::Quake2];

pub fn block(min: [i32; 3], max: [i32; 3], texture: &str) -> MapBrush {
    let point = |point: [i32; 3]| DVec3::from(point.map(f64::from));
    MapBrush::cuboid(point(min), point(max), texture)
}

pub fn flagged(mut brush: MapBrush, flags: FaceFlags) -> MapBrush {
    brush.faces.iter_mut().for_each(|face| face.flags = Some(flags));
    brush
}

/// A map under construction.
#[derive(Clone)]
pub struct Room(pub Map);

/// Open from (-256 -256 0) to (256 256 256). The last brush is the wall at +x.
pub fn room() -> Room {
    let brushes = vec![
        block([-272, -272, -16], [272, 272, 0], "floor"),
        block([-272, -272, 256], [272, 272, 272], "ceiling"),
        block([-272, -272, 0], [272, -256, 256], "wall"),
        block([-272, 256, 0], [272, 272, 256], "wall"),
        block([-272, -256, 0], [-256, 256, 256], "wall"),
        block([256, -256, 0], [272, 256, 256], "wall"),
    ];
    let world = MapEntity { keys: Entity::new("worldspawn"), brushes };
    let start = Entity::new("info_player_start").with("origin", "-200 -200 40");
    Room(Map { game: None, entities: vec![world] }).with_entity(start, [])
}

impl Room {
    pub fn with(mut self, brushes: impl IntoIterator<Item = MapBrush>) -> Self {
        self.0.entities[0].brushes.extend(brushes);
        self
    }

    pub fn with_entity(
        mut self,
        keys: Entity,
        brushes: impl IntoIterator<Item = MapBrush>,
    ) -> Self {
        self.0.entities.push(MapEntity { keys, brushes: brushes.into_iter().collect() });
        self
    }

    pub fn with_class(self, class: &str, brush: MapBrush) -> Self {
        self.with_entity(Entity::new(class), [brush])
    }

    pub fn without_wall(mut self) -> Self {
        self.0.entities[0].brushes.remove(5);
        self
    }

    pub fn with_wall_as(self, class: &str) -> Self {
        self.without_wall().with_class(class, block([256, -256, 0], [272, 256, 256], "wall"))
    }

    /// As it is after being saved and read, which gives everything a line.
    pub fn saved(&self) -> Map {
        formats::map::parse(self.0.to_text().as_bytes(), &mut Log::default()).unwrap()
    }

    pub fn attempt(&self, game: Game) -> (Result<Compiled, CompileError>, Log) {
        self.attempt_with(game, |_| {})
    }

    pub fn attempt_with(
        &self,
        game: Game,
        choose: impl FnOnce(&mut Options),
    ) -> (Result<Compiled, CompileError>, Log) {
        let mut options = Options::default();
        (options.target, options.light) = (Some(game), LightQuality::None);
        choose(&mut options);
        let (mut search, mut log) = (TextureSearch::in_memory(Builtin::EMPTY), Log::default());
        (bspc::compile(&self.saved(), &mut search, &options, &(), &mut log), log)
    }

    pub fn level(&self, game: Game) -> Level {
        self.attempt(game).0.unwrap().level
    }
}

pub fn count(log: &Log, code: &str) -> usize {
    log.iter().filter(|message| message.code == code).count()
}

pub fn contents(level: &Level, point: [i32; 3]) -> Contents {
    let contents = level.leaves[level.leaf_at(vec(point))].contents;
    contents - Contents::DETAIL - Contents::TRANSLUCENT
}

pub fn player_fits(level: &Level, origin: [i32; 3]) -> bool {
    !level.trace(&Sweep::player(vec(origin), vec(origin))).start_solid
}

pub fn vec(point: [i32; 3]) -> Vec3 {
    Vec3::from(point.map(|x| x as f32))
}

/// Whether `face` looks along `normal` and passes within `slack` of `point`.
pub fn covers(level: &Level, face: &Face, point: Vec3, normal: Vec3, slack: f32) -> bool {
    let (plane, points) = (level.face_plane(face), level.face_points(face));
    let mut edges = points.clone().zip(points.cycle().skip(1));
    plane.normal.dot(normal) > 0.999
        && plane.distance(point).abs() <= slack
        && edges.all(|(a, b)| {
            a.distance(b) < 1.0 || (b - a).cross(plane.normal).normalize().dot(point - a) >= -slack
        })
}

/// The textures of the faces at `point` that look along `normal`.
pub fn textures_at(level: &Level, point: [i32; 3], normal: Vec3) -> Vec<&str> {
    let faces = level.faces.iter().filter(|face| covers(level, face, vec(point), normal, 0.01));
    faces.map(|face| level.textures[level.surfaces[face.surface].texture].name.as_str()).collect()
}
