//! What a level's entities put on show: props, billboards and emitters. Nothing here changes in play.

mod emitter;
mod figure;
mod game_models;
mod models;
mod props;
mod quake;
mod sign;
pub mod sprites;
#[cfg(test)]
mod tests;
mod twins;

use std::collections::HashMap;
use std::sync::Arc;

use formats::search::TextureSearch;
use formats::{Diagnostic, Log};
use game::Obstacles;
use game::cast::{Keys, MeterRules, takes_part};
use game::snapshot::Name;
use glam::{Vec2, Vec3};
use render::{Blend, Picture};
use world::{Entity, Level};

pub use self::emitter::{Emitter, Spray};
pub use self::figure::{Figure, Outfit};
pub use self::models::{Model, Models};
pub use self::props::Prop;
pub use self::quake::stock_model;

/// Of all of a level's emitters, which may all be in view at once.
const MAX_PARTICLES: u32 = 1 << 18;

/// The spawn flag of an emitter or a billboard that waits to be set off.
const STARTS_OFF: u32 = 1;

#[derive(Default)]
pub struct Scenery {
    pub props: Vec<Prop>,
    pub sprites: Vec<Sprite>,
    pub emitters: Vec<Emitter>,
    /// `None` in a program that has none built in.
    pub avatar: Option<Outfit>,
    pub models: Models,
    pub obstacles: Arc<Obstacles>,
    pub second_look: render::SecondLook,
    pub sky_box: Option<[Picture; 6]>,
    /// For the level's textures in order.
    pub replacements: Vec<Option<render::Replacement>>,
}

/// A picture that faces the eye.
pub struct Sprite {
    pub entity: usize,
    pub starts_on: bool,
    pub center: Vec3,
    pub size: Vec2,
    pub picture: Arc<Picture>,
    pub color: [u8; 4],
    pub blend: Blend,
}

impl Sprite {
    pub fn billboard(&self) -> render::Billboard<'_> {
        let Self { center, size, color, blend, .. } = *self;
        render::Billboard { center, size, picture: &self.picture, color, blend }
    }
}

impl Scenery {
    /// For a level of a game whose rules spawn all that is shown, from the models of these `names`.
    pub fn of_game(
        level: &Level,
        level_name: &str,
        names: &[Name],
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Self {
        let models = Models::of_game(names, search, log);
        let replacements = level
            .textures
            .iter()
            .map(|it| replacement(&it.name, level_name, search, log))
            .collect();
        Self { sky_box: sky_box(level, search, log), models, replacements, ..Self::default() }
    }

    /// A file that is missing or damaged is only a warning.
    pub fn new(level: &Level, search: &mut TextureSearch, log: &mut Log) -> Self {
        let sky_box = sky_box(level, search, log);
        let (figures, pictures, scenery) = Default::default();
        let shifts = MeterRules::of(level).is_some();
        let mut reader = Reader {
            level,
            search,
            log,
            figures,
            pictures,
            scenery,
            solids: Vec::new(),
            particles: 0,
            font: None,
            shifts,
        };
        for (number, entity) in level.entities.iter().enumerate().filter(|it| takes_part(it.1)) {
            match entity.classname() {
                class if world::mesh::is_prop(class) => reader.prop(number, entity),
                "misc_billboard" => reader.sprite(number, entity),
                "misc_sign" => reader.sign(number, entity),
                "misc_emitter" => reader.emitter(number, entity),
                _ => reader.stock_prop(number, entity),
            }
        }
        if shifts {
            reader.scenery.second_look = reader.second_look();
        }
        reader.scenery.models = reader.own_models();
        let avatar = reader.figure("avatar", None).map(|figure| Outfit::new(figure, 0, None));
        Self {
            avatar,
            sky_box,
            replacements: Vec::new(),
            obstacles: Arc::new(Obstacles::new(reader.solids)),
            ..reader.scenery
        }
    }
}

/// A scenery in the making.
struct Reader<'a> {
    level: &'a Level,
    search: &'a mut TextureSearch,
    log: &'a mut Log,
    /// By name; `None` for one that is nowhere.
    figures: HashMap<String, Option<Arc<Figure>>>,
    pictures: HashMap<String, Arc<Picture>>,
    solids: Vec<([Vec3; 3], world::Contents)>,
    particles: u32,
    /// Made when the first sign needs it.
    font: Option<ui::Font>,
    /// The level has a deterioration meter.
    shifts: bool,
    scenery: Scenery,
}

impl Reader<'_> {
    fn warn(&mut self, entity: &Entity, code: &'static str, message: String) {
        self.log.push(about(entity, code, message));
    }

    fn emitter(&mut self, number: usize, entity: &Entity) {
        let name = entity.text("effect").unwrap_or("fire");
        let Some(spray) = Spray::named(name) else {
            let message = format!("there is no effect `{name}`; try {}", Spray::names());
            return self.warn(entity, "unknown-effect", message);
        };
        let emitter = Emitter::of(number, entity, spray);
        if self.particles + emitter.spray.count > MAX_PARTICLES {
            let message = format!("an emitter is left out: the limit is {MAX_PARTICLES} particles");
            return self.warn(entity, "too-many-particles", message);
        }
        self.particles += emitter.spray.count;
        self.scenery.emitters.push(emitter);
    }

    fn sprite(&mut self, number: usize, entity: &Entity) {
        let name = entity.text("image").unwrap_or_default();
        if !self.pictures.contains_key(name) {
            let picture = self.picture(name, entity).unwrap_or_else(sprites::halo);
            self.pictures.insert(name.to_owned(), Arc::new(picture));
        }
        let height = entity.positive("height").unwrap_or(32.0);
        let color =
            entity.color().unwrap_or(Vec3::ONE).extend(entity.positive("alpha").unwrap_or(1.0));
        let adds = entity.float("additive").map_or(name.is_empty(), |value| value != 0.0);
        self.scenery.sprites.push(Sprite {
            entity: number,
            starts_on: !entity.flag(STARTS_OFF),
            center: entity.place(),
            size: Vec2::new(entity.positive("width").unwrap_or(height), height),
            picture: self.pictures[name].clone(),
            color: color.to_array().map(|part| (part * 255.0) as u8),
            blend: if adds { Blend::Add } else { Blend::Alpha },
        });
    }

    fn picture(&mut self, name: &str, entity: &Entity) -> Option<Picture> {
        if name.is_empty() {
            return None;
        }
        let cause = match self.search.file(name, self.log).map(|it| formats::picture::decode(&it)) {
            Some(Ok(picture)) => {
                return Some(Picture::new(
                    picture.width(),
                    picture.height(),
                    &picture.into_rgba8(),
                ));
            }
            Some(Err(error)) => error.message.clone(),
            None => "it was not found".to_owned(),
        };
        self.warn(entity, "missing-image", format!("cannot show `{name}`: {cause}"));
        None
    }
}

/// A warning that says where `entity` is.
pub fn about(entity: &Entity, code: &'static str, message: String) -> Diagnostic {
    let warning = Diagnostic::warning(code, message).at_line(entity.line);
    warning.in_entity(entity.classname()).near(entity.place().as_dvec3())
}

fn sky_box(level: &Level, search: &mut TextureSearch, log: &mut Log) -> Option<[Picture; 6]> {
    let world = level.entities.first()?;
    let name =
        ["sky", "_sky", "skybox", "_skybox", "skyname"].iter().find_map(|key| world.text(key))?;
    named_sky_box(name, search, log)
}

/// As in QuakeSpasm: a picture in `textures/LEVEL/` or `textures/`, with `#` for a liquid's `*`.
fn replacement(
    texture: &str,
    level: &str,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Option<render::Replacement> {
    let name = texture.replace('*', "#");
    let mut load =
        |stem: &str| search.picture(stem, log).map(|it| Picture::new(it.width(), it.height(), &it));
    [format!("textures/{level}/{name}"), format!("textures/{name}")].iter().find_map(|stem| {
        let picture = load(stem)?;
        let glow = ["_glow", "_luma"].iter().find_map(|ending| load(&format!("{stem}{ending}")));
        Some(render::Replacement { picture, glow })
    })
}

pub fn named_sky_box(
    name: &str,
    search: &mut TextureSearch,
    log: &mut Log,
) -> Option<[Picture; 6]> {
    let Some(sides) = search.sky_box(name, log) else {
        let message = format!("the sky box `{name}` was not found, so the sky's texture is shown");
        log.push(Diagnostic::note("missing-sky-box", message));
        return None;
    };
    Some(sides.map(|side| Picture::new(side.width(), side.height(), &side)))
}
