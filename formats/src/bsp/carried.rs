//! The textures that a level carries, as the files that an editor or a compiler takes.

use world::{Layout, Level, Texture};

use crate::map::FaceFlags;
use crate::search::inside_name;
use crate::wad;
use crate::wal::{self, Wal};

pub enum Carried {
    /// A WAD2, or a WAD3 from Half-Life.
    Wad(Vec<u8>),
    /// Quake 2's, each with its path in a game's folder, and their palette.
    Files(Vec<(String, Vec<u8>)>),
}

pub fn carried_textures(level: &Level) -> Carried {
    let textures: Vec<Texture> =
        level.textures.iter().filter(|it| !it.placeholder).cloned().collect();
    let target = level.game.target();
    match target.layout {
        Layout::Quake1 if target.own_palettes => {
            Carried::Wad(wad::write_half_life(&textures, &level.palette))
        }
        Layout::Quake1 => Carried::Wad(wad::write(&textures, &level.palette)),
        Layout::Quake2 => {
            let file = |texture: Texture| {
                let next_frame = texture.next_frame.map(|next| level.textures[next].name.clone());
                // A level may come from anyone, and its names must lead nowhere else.
                let name =
                    format!("textures/{}.wal", inside_name(&texture.name.replace('*', "#"))?);
                Some((name, wal::write(&Wal { texture, flags: FaceFlags::default(), next_frame })))
            };
            let palette = ("pics/colormap.pcx".to_owned(), crate::pcx::of_palette(&level.palette));
            let palette = (!textures.is_empty()).then_some(palette);
            Carried::Files(textures.into_iter().filter_map(file).chain(palette).collect())
        }
    }
}
