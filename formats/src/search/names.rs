//! What there is to choose from on the search path, for an editor's browsers.

use std::collections::BTreeSet;

use super::{PICTURE_ENDINGS, TextureSearch};

const MODEL_ENDINGS: [&str; 7] = [".glb", ".gltf", ".obj", ".3ds", ".mdl", ".md2", ".md5mesh"];
/// Quake 2 keeps a model in `models/items/armor/body/`.
const MAX_DEPTH: usize = 3;
/// A search path can lead into a whole home folder. The walk ends after this many names.
const MAX_NAMES: usize = 20_000;

impl TextureSearch {
    /// The textures in the WADs, under `textures/` and built in: in lower case, in order.
    pub fn texture_names(&mut self) -> Vec<String> {
        let mut names: BTreeSet<String> = (self.builtin.texture_names)().into_iter().collect();
        self.open_spare_wads();
        let entries = self.wads.iter().flat_map(|open| &open.wad.entries);
        names.extend(entries.map(|entry| entry.name.to_lowercase()));
        for path in self.files_under("textures") {
            let mut endings = PICTURE_ENDINGS.iter().chain(&[".wal"]);
            let stem = endings.find_map(|end| path.strip_prefix("textures/")?.strip_suffix(end));
            names.extend(stem.map(|stem| stem.replace('#', "*")));
        }
        names.into_iter().collect()
    }

    /// The built-in models, then the files beside the map and under `models/` and `progs/`.
    pub fn model_names(&mut self) -> Vec<String> {
        let mut files = self.files_in("");
        files.extend(["models", "progs"].into_iter().flat_map(|folder| self.files_under(folder)));
        files.retain(|name| MODEL_ENDINGS.iter().any(|ending| name.ends_with(ending)));
        [(self.builtin.model_names)(), files].concat()
    }

    /// The levels in `maps/`, without their `.bsp`. Quake keeps its boxes of ammunition there too.
    pub fn level_names(&mut self) -> Vec<String> {
        let files = self.files_in("maps");
        let names = files.iter().filter_map(|file| file.strip_suffix(".bsp"));
        names.filter(|name| !name.starts_with("b_")).map(str::to_owned).collect()
    }

    /// A name with no ending is taken for a folder.
    fn files_under(&mut self, top: &str) -> Vec<String> {
        let (mut files, mut folders, mut seen) = (Vec::new(), vec![(top.to_owned(), 0)], 0);
        while seen < MAX_NAMES
            && let Some((folder, depth)) = folders.pop()
        {
            for name in self.files_in(&folder) {
                seen += 1;
                match (name.contains('.'), format!("{folder}/{name}")) {
                    (true, path) => files.push(path),
                    (false, path) if depth < MAX_DEPTH => folders.push((path, depth + 1)),
                    _ => {}
                }
            }
        }
        files.extend(self.roots.iter().flat_map(|root| root.packed_under(top)));
        files.sort();
        files.dedup();
        files
    }
}
