//! Finding one texture.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;
use world::{Game, Layout, Palette};

use super::root::inside_name;
use super::{Found, Located, PICTURE_ENDINGS, TextureSearch, listed, load, placeholder};
use crate::indexed::{self, LinearPicture, Style};
use crate::{Diagnostic, Log, picture, wal};

/// A loose picture that is larger is scaled down: it is a photo, and would cover a whole level.
const MAX_LOOSE_SIDE: u32 = 2048;

/// Where in a root a texture's file may lie.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Under `textures/`, or anywhere in a root that the user gave.
    Proper,
    /// Beside the map. This comes last, so that a plan called `floor.png` is not laid on floors.
    Beside,
}

impl TextureSearch {
    /// The texture called `name`, in any case, in the palette for `game`.
    pub fn find(&mut self, name: &str, game: Game, log: &mut Log) -> Option<Found> {
        let lower = name.to_lowercase();
        // Spare WADs must not sway the choice by being opened first.
        self.indexer(game, log);
        let in_wads = |search: &mut Self, log: &mut Log| search.in_wads(&lower, game, log);
        let mut found = in_wads(self, log)
            .or_else(|| self.in_files(&lower, Place::Proper, game, log))
            .or_else(|| self.open_spare_wads().then(|| in_wads(self, log))?)
            .or_else(|| (self.builtin.texture)(&lower, self.indexer(game, log)))
            .or_else(|| self.in_files(&lower, Place::Beside, game, log))?;
        found.texture.name = name.to_owned();
        Some(found)
    }

    /// The warning for a texture that [`Self::find`] did not find.
    pub fn missing(&self, name: &str) -> Diagnostic {
        let wads = listed(self.wads.iter().map(|open| open.file.path.as_path()));
        let roots = listed(self.roots.iter().map(|root| root.path.as_path()));
        let lost = self.lost_wads.join(", ");
        let notes = [
            ("looked in the WADs", wads),
            ("looked for a .wal or a picture, also under textures/, in", roots),
            ("it may be in a WAD that was not found:", lost),
        ];
        let message = format!("texture `{name}` is not found, so a placeholder is used");
        let notes = notes.iter().filter(|(_, list)| !list.is_empty());
        notes
            .fold(Diagnostic::warning("missing-texture", message), |warning, (words, list)| {
                warning.with_note(format!("{words} {list}"))
            })
            .with_help("give a WAD, a .pak or a game's folder with --textures")
    }

    fn in_wads(&mut self, name: &str, game: Game, log: &mut Log) -> Option<Found> {
        let (mut texture, own) = self.wads.iter().find_map(|wad| wad.texture(name, log))?;
        let made_for = own.unwrap_or_else(|| self.palette_of_wads(log));
        if game.target().own_palettes {
            texture.palette = Some(Arc::new(Palette { first_fullbright: 256, ..made_for }));
        } else {
            self.indexer(game, log).remap(&mut texture, &made_for, Style::for_name(name).hole);
        }
        Some(texture.into())
    }

    fn in_files(&mut self, name: &str, place: Place, game: Game, log: &mut Log) -> Option<Found> {
        let json_file = self.texture_file(name, &[".wal_json"], place);
        let json = json_file.as_ref().and_then(|f| load(f, log, |bytes| wal::Json::parse(&bytes)));
        let json = json.unwrap_or_default();
        let has_ending = PICTURE_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let endings: &[&str] = if has_ending { &[""] } else { &PICTURE_ENDINGS };

        let mut found = if let Some(file) = self.texture_file(name, &[".wal"], place) {
            let wal::Wal { mut texture, flags, next_frame } = load(&file, log, |b| wal::read(&b))?;
            let made_for = self.palette_of_wals(log);
            self.indexer(game, log).remap(&mut texture, &made_for, Some(Palette::TRANSPARENT));
            Found { texture, flags, next_frame, color: None }
        } else if let Some(file) = self.texture_file(name, endings, place) {
            let picture = load(&file, log, |bytes| picture::decode(&bytes))?.into_rgba8();
            self.loose_picture(name, &picture, &json, game, log)
        } else {
            json_file.as_ref()?;
            placeholder(name, &self.palette(game, log)).into()
        };

        for (file, flag) in json_file.iter().cycle().zip(json.overrule(&mut found.flags)) {
            let warning =
                Diagnostic::warning("unknown-flag", format!("no flag is called `{flag}`"));
            log.push(warning.in_file(&file.path));
        }
        Some(Found { next_frame: json.animation.or(found.next_frame), color: json.color, ..found })
    }

    fn texture_file(&mut self, name: &str, endings: &[&str], place: Place) -> Option<Located> {
        // Windows allows no `*` in a file's name, so by custom it is written `#`.
        let stem = inside_name(&name.replace('*', "#"))?;
        let bare: Vec<String> = endings.iter().map(|ending| format!("{stem}{ending}")).collect();
        let nested: Vec<String> = bare.iter().map(|name| format!("textures/{name}")).collect();
        self.roots.iter_mut().find_map(|root| {
            let at_top: &[String] = if root.given || place == Place::Beside { &bare } else { &[] };
            nested.iter().chain(at_top).find_map(|name| root.find(name))
        })
    }

    /// A picture keeps its size, by which the editor aligned it, as nearly as the game allows.
    fn loose_picture(
        &mut self,
        name: &str,
        picture: &RgbaImage,
        json: &wal::Json,
        game: Game,
        log: &mut Log,
    ) -> Found {
        let (width, height) = picture.dimensions();
        let own = UVec2::new(json.width.unwrap_or(width), json.height.unwrap_or(height));
        let fits = game.target().layout == Layout::Quake2 && own.min_element() >= 8;
        let size = match fits && own.max_element() <= MAX_LOOSE_SIDE {
            true => own,
            false => indexed::texture_size(own, MAX_LOOSE_SIDE),
        };
        if size != own {
            let message =
                format!("`{name}` is resized from {}x{} to {}x{}", own.x, own.y, size.x, size.y);
            let help = "to see it in the editor as in the game, convert it with `bspc texture`";
            log.push(Diagnostic::note("texture-resized", message).with_help(help));
        }
        let style = Style::for_loose(name, game);
        let opaque = style.hole.is_none();
        let picture = LinearPicture::from_srgb(picture, size.x as usize, size.y as usize, opaque);
        self.indexer(game, log).texture(name, &picture, style).into()
    }
}
