//! The last level that was made of a map, kept so that the next edit can be patched into it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bspc::Inventory;
use world::Level;

#[derive(Clone)]
pub struct Baseline {
    pub path: PathBuf,
    pub level: Arc<Level>,
    pub inventory: Arc<Inventory>,
}

/// Its clones share the one that it keeps.
#[derive(Clone, Default)]
pub struct Keeper(Arc<Mutex<Option<Baseline>>>);

impl Keeper {
    pub fn get(&self, path: &Path) -> Option<Baseline> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone().filter(|it| it.path == path)
    }

    pub fn keep(&self, path: &Path, level: &Arc<Level>, inventory: Option<Inventory>) {
        let baseline = inventory.map(|it| Baseline {
            path: path.into(),
            level: level.clone(),
            inventory: it.into(),
        });
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = baseline;
    }
}
