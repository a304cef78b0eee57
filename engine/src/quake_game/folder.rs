//! A Quake game's files, found along a search path.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use formats::search::TextureSearch;
use formats::{Diagnostic, Log, bsp};
use quake::GameFiles;
use world::Level;

pub(super) struct Folder(Mutex<Contents>);

pub(super) struct Contents {
    pub search: TextureSearch,
    pub log: Log,
    /// A level that is none of the game's files, such as one that has just been compiled.
    pub guest: Option<(String, Arc<Level>)>,
    /// The server and the client each ask for the level in play.
    last: Option<(String, Arc<Level>)>,
}

impl Folder {
    pub fn new(search: TextureSearch) -> Self {
        Self(Mutex::new(Contents { search, log: Log::default(), guest: None, last: None }))
    }

    pub fn open(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl GameFiles for Folder {
    fn file(&self, name: &str) -> Option<Vec<u8>> {
        let Contents { search, log, .. } = &mut *self.open();
        search.file(name, log)
    }

    fn level(&self, path: &str) -> Result<Arc<Level>, String> {
        let Contents { search, log, guest, last } = &mut *self.open();
        if let Some((_, level)) = guest.iter().chain(&*last).find(|known| known.0 == path) {
            return Ok(level.clone());
        }
        let bytes = search.file(path, log).ok_or("there is no such level")?;
        let lit = search.file(&format!("{}.lit", path.trim_end_matches(".bsp")), log);
        let read = |log: &mut Log| bsp::read(&bytes, log)?.complete(lit.as_deref(), search, log);
        let read: Result<_, Diagnostic> = log.in_file(path.as_ref(), read);
        let level = Arc::new(read.map_err(|error| error.message.clone())?.level);
        // An item's box must not put out the level that it stands in.
        if level.entities.len() > 1 && level.visibility.is_some() || level.models.len() > 1 {
            *last = Some((path.to_owned(), level.clone()));
        }
        Ok(level)
    }
}
