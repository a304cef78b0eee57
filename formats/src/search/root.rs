//! A place that holds files by name: a folder, a .pak, or memory. Case never matters, since maps
//! are made on Windows.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::archive::{Entry, Stretch};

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
    /// The names in each folder that has been looked into, by their lower case.
    listings: FxHashMap<PathBuf, FxHashMap<String, PathBuf>>,
}

/// `name` in lower case with forward slashes, or `None` if it could lead out of a root.
pub(super) fn inside_name(name: &str) -> Option<String> {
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
    pub fn find(&mut self, name: &str) -> Option<Located> {
        match &self.packed {
            Some(files) => {
                Some(Located { bytes: files.get(name)?.clone(), path: self.path.join(name) })
            }
            None => Located::on_disk(&self.resolve(name)?),
        }
    }

    /// Each step is taken from a folder's own listing, so no name can lead elsewhere.
    pub fn resolve(&mut self, name: &str) -> Option<PathBuf> {
        let start = self.path.clone();
        name.split('/').try_fold(start, |folder, part| self.listing(folder).get(part).cloned())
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
        let path = if folder.is_empty() { Some(self.path.clone()) } else { self.resolve(folder) };
        path.map_or(Vec::new(), |path| self.listing(path).keys().cloned().collect())
    }

    /// For a .pak, which lists no folders: all its files in `folder`, however deep.
    pub fn packed_under(&self, folder: &str) -> impl Iterator<Item = String> {
        let names = self.packed.iter().flat_map(|files| files.keys());
        names.filter(move |name| name.split('/').next() == Some(folder)).cloned()
    }

    fn listing(&mut self, folder: PathBuf) -> &FxHashMap<String, PathBuf> {
        self.listings.entry(folder).or_insert_with_key(|folder| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
            // Of two names that differ only in case, the same one must win each time.
            paths.sort();
            let named = |path: PathBuf| {
                let name = crate::text::name(path.file_name()?.as_encoded_bytes());
                Some((name.to_lowercase(), path))
            };
            paths.into_iter().filter_map(named).collect()
        })
    }
}
