//! A place that holds files by name: a folder, a .pak, or memory. Case never matters, since maps
//! are made on Windows.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::archive::{Entry, Stretch};
use crate::text;

/// Links that lead back into their own folder would double the spellings of a name at each step.
const MAX_SPELLINGS: usize = 16;

/// A file that was found, and what to call it in a message.
#[derive(Clone)]
pub(super) struct Located {
    pub path: PathBuf,
    pub bytes: Stretch,
}

impl Located {
    pub fn on_disk(path: &Path) -> Option<Self> {
        Some(Self { bytes: Stretch::of_file(path)?, path: path.to_owned() })
    }
}

pub(super) struct Root {
    pub path: PathBuf,
    /// The user named it, and we did not just come upon it.
    pub given: bool,
    /// `None` for a folder.
    packed: Option<FxHashMap<String, Stretch>>,
    /// Of each folder that has been looked into.
    listings: FxHashMap<PathBuf, Listing>,
}

/// What is in a folder, by its name in lower case. On Linux, `E1U1` and `e1u1` may both be there.
type Listing = FxHashMap<String, Vec<PathBuf>>;

/// `name` in lower case with forward slashes, or `None` if it could lead out of a root.
pub(crate) fn inside_name(name: &str) -> Option<String> {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let parts: Option<Vec<&str>> = parts.map(|part| (part != "..").then_some(part)).collect();
    Some(parts?.join("/").to_lowercase())
}

impl Root {
    pub fn folder(path: &Path, given: bool) -> Self {
        Self { path: path.to_owned(), given, packed: None, listings: FxHashMap::default() }
    }

    pub fn packed(path: &Path, given: bool, entries: Vec<Entry>) -> Self {
        let named = |entry: Entry| Some((inside_name(&entry.name)?, entry.bytes));
        let packed = Some(entries.into_iter().filter_map(named).collect());
        Self { packed, ..Self::folder(path, given) }
    }

    /// The file with this [`inside_name`].
    pub fn is_packed(&self) -> bool {
        self.packed.is_some()
    }

    pub fn find(&mut self, name: &str) -> Option<Located> {
        match &self.packed {
            Some(files) => {
                Some(Located { bytes: files.get(name)?.clone(), path: self.path.join(name) })
            }
            None => self.resolve(name).iter().find_map(|path| Located::on_disk(path)),
        }
    }

    /// All that is spelled `name`, in any case. Each step is taken from a folder's own listing, so
    /// no name can lead elsewhere.
    pub fn resolve(&mut self, name: &str) -> Vec<PathBuf> {
        let mut paths = vec![self.path.clone()];
        for step in name.split('/').filter(|step| !step.is_empty()) {
            let spellings = |folder| self.listing(folder).get(step).cloned().unwrap_or_default();
            paths = paths.into_iter().flat_map(spellings).take(MAX_SPELLINGS).collect();
        }
        paths
    }

    /// The files at the top of this root whose names end in `suffix`, in order of name.
    pub fn files_ending(&mut self, suffix: &str) -> Vec<Located> {
        let mut names = self.names_in("");
        names.retain(|name| name.ends_with(suffix) && !name.starts_with('.'));
        // pak10 comes after pak9.
        names.sort_by_key(|name| (name.len(), name.clone()));
        names.iter().filter_map(|name| self.find(name)).collect()
    }

    /// The names in the folder with this [`inside_name`], in no order.
    pub fn names_in(&mut self, folder: &str) -> Vec<String> {
        if let Some(files) = &self.packed {
            let split = files.keys().map(|name| name.rsplit_once('/').unwrap_or(("", name)));
            return split.filter(|it| it.0 == folder).map(|it| it.1.to_owned()).collect();
        }
        let mut names = Vec::new();
        for path in self.resolve(folder) {
            names.extend(self.listing(path).keys().cloned());
        }
        names
    }

    /// For a .pak, which lists no folders: all its files in `folder`, however deep.
    pub fn packed_under(&self, folder: &str) -> impl Iterator<Item = String> {
        let names = self.packed.iter().flat_map(|files| files.keys());
        names.filter(move |name| name.split('/').next() == Some(folder)).cloned()
    }

    fn listing(&mut self, folder: PathBuf) -> &Listing {
        self.listings.entry(folder).or_insert_with_key(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            // Of two files that differ only in case, the one in lower case wins, as in the games.
            paths.sort_by(|a, b| b.cmp(a));
            let mut listing = Listing::default();
            for path in paths {
                let name = text::name(path.file_name().unwrap_or_default().as_encoded_bytes());
                listing.entry(name.to_lowercase()).or_default().push(path);
            }
            listing
        })
    }
}
