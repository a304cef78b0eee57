//! Choosing a level's palette, and knowing which one each kind of file was made for.

use world::{Game, Layout, Palette};

use super::{TextureSearch, load};
use crate::indexed::Indexer;
use crate::{Diagnostic, Log, palette};

const QUAKE1_FILE: &str = "gfx/palette.lmp";
const QUAKE2_FILE: &str = "pics/colormap.pcx";

impl TextureSearch {
    /// Takes a level's own palette, unless `--palette` gave one. Call it before anything is found.
    pub fn use_palette(&mut self, palette: Palette) {
        self.declared_palette.get_or_insert(palette);
    }

    /// The palette of all that [`Self::find`] gives for a level of `game`. The first call settles
    /// it, so add the map's WADs before.
    pub fn palette(&mut self, game: Game, log: &mut Log) -> Palette {
        self.indexer(game, log).palette().clone()
    }

    pub(super) fn indexer(&mut self, game: Game, log: &mut Log) -> &mut Indexer {
        let indexer = self.indexer.take().unwrap_or_else(|| Indexer::new(self.choose(game, log)));
        self.indexer.insert(indexer)
    }

    fn choose(&mut self, game: Game, log: &mut Log) -> Palette {
        if let Some(declared) = &self.declared_palette {
            return declared.clone();
        }
        // Here it serves only the textures that come with none.
        if game.target().own_palettes {
            return Palette { first_fullbright: 256, ..(self.builtin.palette)() };
        }
        // Quake draws a Quake 1 level in its own palette, whatever the textures were made for.
        if game.target().layout == Layout::Quake1 {
            return self.palette_of_wads(log);
        }
        match self.wads.iter().map(|open| &open.wad.palette).collect::<Vec<_>>().as_slice() {
            [Some(own), others @ ..] if others.iter().all(|o| o.as_ref() == Some(own)) => {
                own.clone()
            }
            [] if self.lost_wads.is_empty() => match self.in_game_folder(QUAKE2_FILE, log) {
                Some(found) => found,
                None if self.spare_wads.is_empty() => (self.builtin.palette)(),
                None => self.palette_of_wads(log),
            },
            _ => self.palette_of_wads(log),
        }
    }

    /// What a WAD was made for, if it does not say.
    pub(super) fn palette_of_wads(&mut self, log: &mut Log) -> Palette {
        let known = self.declared_palette.clone().or(self.wad_palette.take());
        let palette = known.or_else(|| self.in_game_folder(QUAKE1_FILE, log));
        self.wad_palette.insert(palette.unwrap_or(palette::QUAKE)).clone()
    }

    pub(super) fn palette_of_wals(&mut self, log: &mut Log) -> Palette {
        let known = self.declared_palette.clone().or(self.wal_palette.take());
        let palette =
            known.or_else(|| self.in_game_folder(QUAKE2_FILE, log)).unwrap_or_else(|| {
                let message =
                    format!("there is no {QUAKE2_FILE}, so .wal files take our own palette");
                let help = "if they were made for Quake 2, give its folder with --textures";
                log.push(Diagnostic::note("palette-guessed", message).with_help(help));
                (self.builtin.palette)()
            });
        self.wal_palette.insert(palette).clone()
    }

    fn in_game_folder(&mut self, name: &str, log: &mut Log) -> Option<Palette> {
        load(&self.locate(name)?, log, |bytes| palette::read(&bytes))
    }
}
