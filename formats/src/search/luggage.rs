//! The files that travel with a level: what its entities name, of the mapper's own. Those are the
//! ones that lie loose in or under the map's folder. A game's files stay with the game.

use std::collections::BTreeMap;
use std::path::Path;

use world::Entity;

use super::TextureSearch;
use super::root::{Located, Root};
use crate::archive::Entry;
use crate::{Diagnostic, Log, model};

/// A visitor must fetch them all.
const MAX_BYTES: usize = 48 << 20;

/// The files that have been found while a level's are gathered.
pub(super) type Tally = BTreeMap<String, Located>;

impl TextureSearch {
    /// The bytes of a sound that an entity names, and the name of its file.
    pub fn sound(&mut self, name: &str, log: &mut Log) -> Option<(Vec<u8>, String)> {
        let paths =
            ["sound/", ""].map(|at| ["", ".wav", ".ogg"].map(|end| [at, name, end].concat()));
        let mut paths = paths.into_iter().flatten().filter(|path| path.contains('.'));
        paths.find_map(|path| Some((self.file(&path, log)?, path)))
    }

    /// What is wrong with any of them is told when the level is played.
    pub fn luggage(&mut self, entities: &[Entity], log: &mut Log) -> Vec<(String, Vec<u8>)> {
        let (quiet, mut seen) = (&mut Log::default(), rustc_hash::FxHashSet::default());
        self.tally = Some(Tally::new());
        for entity in entities {
            let key = match entity.classname() {
                class if world::mesh::is_prop(class) => "model",
                "misc_billboard" => "image",
                "target_speaker" => "noise",
                _ => continue,
            };
            match entity.get(key).filter(|name| seen.insert((key, *name))) {
                Some(name) if key == "model" => _ = model::find(name, self, quiet),
                Some(name) if key == "image" => _ = self.file(name, quiet),
                Some(name) => _ = self.sound(name, quiet),
                None => {}
            }
        }
        let (mut files, mut total) = (Vec::new(), 0);
        for (name, file) in self.tally.take().unwrap_or_default() {
            let Ok(bytes) = file.bytes.read() else { continue };
            if total + bytes.len() > MAX_BYTES {
                let message = format!(
                    "`{name}` does not travel with the level: the limit is {} MiB in all",
                    MAX_BYTES >> 20
                );
                log.push(Diagnostic::warning("too-much-luggage", message));
                continue;
            }
            total += bytes.len();
            files.push((name, bytes));
        }
        files
    }

    /// Adds the files that came with a level, after all others: a newer one beside it wins.
    pub fn unpack(&mut self, files: &[(String, Vec<u8>)]) {
        let entries =
            files.iter().map(|(name, it)| Entry { name: name.clone(), bytes: it.clone().into() });
        self.roots.push(Root::packed(Path::new("the level"), false, entries.collect()));
    }
}
