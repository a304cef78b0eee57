//! Completing a level with what lies outside its file: textures, palette and coloured light.

use std::path::Path;

use world::{Level, LevelData, SurfaceFlags, Texture};

use super::{Bsp, damaged, read};
use crate::search::{TextureSearch, placeholder};
use crate::{Diagnostic, Log, file, lit};

/// Reads the .bsp at `path`, and [completes](Bsp::complete) it with the .lit beside it.
pub fn load(path: &Path, search: &mut TextureSearch, log: &mut Log) -> Result<Bsp, Diagnostic> {
    let lit = lit_beside(path);
    log.in_file(path, |log| read(&file::read(path)?, log)?.complete(lit.as_deref(), search, log))
}

/// The contents of the .lit that goes with the .bsp at `path`.
pub fn lit_beside(path: &Path) -> Option<Vec<u8>> {
    let mut names = ["lit", "LIT"].into_iter().map(|ending| path.with_extension(ending));
    file::read(&names.find(|name| name.is_file())?).ok()
}

impl Bsp {
    /// Settles the palette, finds the textures that the file lacks, and colours grey light by `lit`.
    pub fn complete(
        self,
        lit: Option<&[u8]>,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let mut level = self.level.into_data();
        if self.has_palette {
            search.use_palette(level.palette.clone());
        }
        // A level may leave its textures in the WADs that it names, as Half-Life's mostly do.
        if level.game.target().layout == world::Layout::Quake1
            && level.textures.iter().any(|texture| texture.placeholder && !texture.name.is_empty())
            && let Some(wads) = level.entities.first().and_then(|world| world.get("wad"))
        {
            search.add_wads(wads, log);
        }
        level.palette = search.palette(level.game, log);
        find_textures(&mut level, search, log);
        if let Some(lit) = lit
            && !level.game.target().colored_light
            && !level.luxels.is_empty()
            && !lit::has_color(&level.luxels)
        {
            match lit::read(lit, level.luxels.len()) {
                Ok(luxels) => level.luxels = luxels,
                Err(warning) => log.push(warning),
            }
        }
        Ok(Self { level: Level::new(level).map_err(damaged)?, ..self })
    }
}

fn find_textures(level: &mut LevelData, search: &mut TextureSearch, log: &mut Log) {
    let mut drawn = vec![false; level.textures.len()];
    for surface in level.faces.iter().map(|face| &level.surfaces[face.surface]) {
        drawn[surface.texture.index()] |= !surface.flags.contains(SurfaceFlags::NO_DRAW);
    }
    let textures = level.textures.ids().zip(level.textures.iter_mut()).zip(drawn);
    for ((id, texture), drawn) in textures.filter(|((_, it), _)| it.placeholder) {
        let name = &texture.name;
        let found = (!name.is_empty()).then(|| search.find(name, level.game, log)).flatten();
        if found.is_none() && drawn {
            log.push(match name.is_empty() {
                true => {
                    Diagnostic::warning("missing-texture", "a texture was left out of the file")
                }
                false => search.missing(name),
            });
        }
        let color = found.as_ref().and_then(|found| found.color);
        level.provenance.texture_colors.extend(color.map(|color| (id, color)));
        let found = found.map_or_else(|| placeholder(name, &level.palette), |found| found.texture);
        *texture = Texture { next_frame: texture.next_frame, ..found };
    }
}
