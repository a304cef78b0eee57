//! Finding the WADs that a map names, wherever its author kept them.

use std::path::Path;

use rustc_hash::FxHashMap;
use world::{Palette, Texture};

use super::{Builtin, Located, TextureSearch, listed};
use crate::wad::{self, Wad};
use crate::{Diagnostic, Log, text};

/// Where WADs are kept, within a game's folder or a mapper's.
const WAD_FOLDERS: [&str; 3] = ["wads", "gfx", "textures"];
/// Of a path from another machine, no more than the last few steps can mean anything here.
const MAX_STEPS: usize = 8;
const MAX_WADS: usize = 256;

pub(super) struct OpenWad {
    pub file: Located,
    pub wad: Wad,
    by_name: FxHashMap<String, usize>,
}

impl OpenWad {
    pub fn open(file: &Located) -> Result<Self, Diagnostic> {
        let wad = Wad::open(&file.bytes).map_err(|error| error.in_file(&file.path))?;
        let by_name = wad.entries.iter().map(|entry| entry.name.to_lowercase()).zip(0..).collect();
        Ok(Self { file: file.clone(), wad, by_name })
    }

    /// The texture with this lower-case name, which a WAD may have had to shorten.
    pub fn texture(&self, name: &str, log: &mut Log) -> Option<(Texture, Option<Palette>)> {
        let short = &name[..name.floor_char_boundary(wad::MAX_NAME)];
        let index = self.by_name.get(name).or_else(|| self.by_name.get(short))?;
        let texture = self.wad.texture(&self.wad.entries[*index]);
        texture.map_err(|error| log.push(error.in_file(&self.file.path))).ok()
    }
}

impl TextureSearch {
    /// Adds the WADs in a worldspawn's `wad` key. Where two have a texture, the later wins, as it
    /// does in TrenchBroom; those given to the search itself win over them all.
    pub fn add_wads(&mut self, wad_key: &str, log: &mut Log) {
        let given = self.wads.len();
        let wad_key = text::readable(wad_key).replace('\\', "/");
        let names: Vec<&str> =
            wad_key.split(';').map(str::trim).filter(|n| !n.is_empty()).collect();
        if names.len() > MAX_WADS {
            let message = format!("the map names more than the limit of {MAX_WADS} WADs");
            return log.push(Diagnostic::error("too-many-wads", message));
        }
        for name in names {
            let file_name = name.rsplit(['/', ':']).next().unwrap_or(name).to_lowercase();
            let same_name = |open: &OpenWad| {
                let known = open.file.path.file_name().unwrap_or_default();
                known.to_string_lossy().to_lowercase() == file_name
            };
            if self.wads[..given].iter().any(same_name) {
                continue;
            }
            match self.locate_wad(name, &file_name).map(|file| OpenWad::open(&file)) {
                Some(Ok(wad)) => self.wads.insert(given, wad),
                Some(Err(error)) => log.push(error),
                None if file_name == Builtin::WAD => {}
                None => {
                    log.push(self.lost_wad(name));
                    self.lost_wads.push(file_name);
                }
            }
        }
    }

    /// As written, from the map or the current folder; then ever shorter tails of it in each root.
    fn locate_wad(&mut self, name: &str, file_name: &str) -> Option<Located> {
        let as_written = self.input_folder.as_ref().and_then(|folder| {
            Located::on_disk(&folder.join(name)).or_else(|| Located::on_disk(Path::new(name)))
        });
        as_written.or_else(|| {
            let steps: Vec<&str> = name.split(['/', ':']).collect();
            let first = steps.len().saturating_sub(MAX_STEPS);
            let tails = (first..steps.len()).map(|start| steps[start..].join("/"));
            let kept = WAD_FOLDERS.map(|folder| format!("{folder}/{file_name}"));
            tails.chain(kept).find_map(|tail| self.locate(&tail))
        })
    }

    fn lost_wad(&self, name: &str) -> Diagnostic {
        let roots = listed(self.roots.iter().map(|root| root.path.as_path()));
        let mut warning = Diagnostic::warning("missing-wad", format!("WAD `{name}` is not found"));
        if !roots.is_empty() {
            let folders = WAD_FOLDERS.join("/, ");
            warning = warning.with_note(format!("looked in {roots}, and in {folders}/ of each"));
        }
        warning.with_help("give the WAD, or its folder, with --textures")
    }

    /// Opens the WADs that nobody named, and says whether there were any.
    pub(super) fn open_spare_wads(&mut self) -> bool {
        let mut spare = std::mem::take(&mut self.spare_wads);
        spare.retain(|file| self.wads.iter().all(|open| open.file.path != file.path));
        // Doom's files end in .wad too.
        self.wads.extend(spare.iter().filter_map(|file| OpenWad::open(file).ok()));
        !spare.is_empty()
    }
}
