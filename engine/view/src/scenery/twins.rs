//! The second looks of textures and props, in a level that has a deterioration meter.
//!
//! The twin of `stone` is `stone~`, and that of `chair.glb` is `chair~.glb`. What has no twin is
//! recoloured.

use game::cast::{Keys, takes_part};
use glam::Vec3;
use world::{Entity, Texture};

use super::{Outfit, Reader};

/// The colour of a prop that has no twin.
const STRANGE: Vec3 = Vec3::new(0.62, 0.3, 0.85);
/// The part of the whole shift in which a prop shrinks away, and that in which its twin swells.
const MORPH: f32 = 0.04;

/// When a prop is on show.
#[derive(Clone, Copy, Debug, Default)]
pub enum Showing {
    #[default]
    Always,
    Until(f32),
    From(f32),
}

impl Showing {
    /// Its size when `shift` of the world has changed, from 0 for gone to 1.
    pub fn size(self, shift: f32) -> f32 {
        let lead = match self {
            Self::Always => return 1.0,
            Self::Until(at) => at - shift,
            Self::From(at) => shift - at + f32::EPSILON,
        };
        if lead > 0.0 { (0.5 + 0.5 * lead / MORPH).min(1.0) } else { 0.0 }
    }
}

impl Reader<'_> {
    pub(super) fn second_look(&mut self) -> render::SecondLook {
        render::SecondLook {
            textures: self.twin_textures(),
            recolor: plum_to_jade,
            light: Vec3::new(1.05, 0.95, 1.35),
            rim: [0x58, 0x18, 0x90],
            turns_sky: true,
        }
    }

    /// One for each of the level's textures.
    fn twin_textures(&mut self) -> Vec<Option<Texture>> {
        let level = self.level;
        let chosen: Vec<_> = (level.entities.iter())
            .filter(|entity| entity.classname() == "info_look" && takes_part(entity))
            .collect();
        let looks = level.textures.iter().map(|texture| {
            let names = |name: &str| {
                let is_for = |it: &str| it.eq_ignore_ascii_case(name);
                chosen.iter().find(|entity| entity.text("texture").is_some_and(is_for)).copied()
            };
            let asked = |entity: &Entity, reader: &mut Self| {
                let name = entity.text("becomes")?;
                reader.texture(name).or_else(|| {
                    reader.warn(entity, "missing-look", format!("there is no texture `{name}`"));
                    None
                })
            };
            (names(&texture.name).and_then(|entity| asked(entity, self)))
                .or_else(|| self.texture(&format!("{}~", texture.name)))
        });
        looks.collect()
    }

    fn texture(&mut self, name: &str) -> Option<Texture> {
        let own = self.level.textures.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        (own.filter(|it| !it.placeholder).cloned())
            .or_else(|| Some(self.search.find(name, self.level.game, self.log)?.texture))
    }

    /// Gives the prop that was added last its twin. No two change at quite the same time.
    pub(super) fn add_twin(&mut self, entity: &Entity, name: &str) {
        let asked = entity.text("shift_model");
        if !self.shifts || asked == Some("none") {
            return;
        }
        let twin_name = match name.rsplit_once('.') {
            Some((stem, ending)) => format!("{stem}~.{ending}"),
            None => format!("{name}~"),
        };
        let figure = self.figure(asked.unwrap_or(&twin_name), asked.and(Some(entity)));
        let Some(first) = self.scenery.props.last_mut() else { return };
        let at = 0.15 + 0.6 * (first.entity as f32 * 0.618).fract();
        let mut twin = match figure {
            Some(figure) => first.worn_by(Outfit::new(figure, 0, None), entity),
            None => first.worn_by(first.outfit.dyed(STRANGE), entity),
        };
        (first.showing, twin.showing) = (Showing::Until(at), Showing::From(at));
        self.scenery.props.push(twin);
    }
}

/// The second look of a colour in a texture that has none drawn: darks go to plum, lights to jade.
fn plum_to_jade(color: [u8; 3]) -> [u8; 3] {
    const RAMP: [Vec3; 4] = [
        Vec3::new(12.0, 2.0, 24.0),
        Vec3::new(104.0, 24.0, 104.0),
        Vec3::new(60.0, 150.0, 140.0),
        Vec3::new(190.0, 255.0, 200.0),
    ];
    let grey = Vec3::from(color.map(f32::from)).dot(Vec3::new(0.3, 0.6, 0.1)) / 256.0;
    let along = grey.powf(0.75) * 3.0;
    RAMP[along as usize].lerp(RAMP[along as usize + 1], along.fract()).to_array().map(|it| it as u8)
}
