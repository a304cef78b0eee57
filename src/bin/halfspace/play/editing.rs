//! The editor's part in the window's loop.

use formats::Log;
use halfspace::cli::library::Source;
use halfspace::cli::print_log;

use super::Session;
use crate::edit::{Editing, Rebuilt, Start};

impl Session {
    /// Opens the editor on the level in play, or says why that cannot be done.
    pub(super) fn edit_level(&mut self) {
        let Some((source, log)) = self.playing.clone() else { return };
        match Start::of(&source, &self.context.library) {
            Ok(start) => {
                // A .bsp may be older than the .map beside it.
                let is_current = !self.loader.is_busy() && !start.is_stand_in && !start.is_blank;
                self.begin_editing(start, if is_current { log } else { None });
            }
            Err(error) => self.complain(error),
        }
    }

    pub(super) fn begin_editing(&mut self, start: Start, played: Option<Log>) {
        self.loader.rest();
        self.together.leave_as_guest();
        let source = Source::File(start.path.clone());
        self.show_name(&source.name());
        if self.levels.is_empty() {
            self.offer_levels(&source);
        }
        let (library, pool) = (&self.context.library, self.loader.pool.clone());
        self.editing = Some(Editing::begin(start, played, library, pool, &mut self.app));
    }

    pub(super) fn tend_editor(&mut self) {
        let Some(editing) = &mut self.editing else { return };
        let before = editing.path().to_owned();
        let rebuilt = editing.tend(&mut self.app);
        let source = Source::File(editing.path().to_owned());
        if editing.path() != before {
            self.show_name(&source.name());
        }
        let Some(Rebuilt { level, log, is_first, is_patch }) = rebuilt else { return };
        // The editor lists them from then on, and the terminal would fill with the same ones.
        if is_first {
            print_log(&log, self.context.verbose);
            print_log(level.as_ref().err().cloned().as_slice(), false);
        }
        match level {
            Ok(loaded) => {
                if !is_patch {
                    self.together.note_level(&source, &loaded);
                }
                self.app.set_leak(&log);
                self.app.reload(loaded);
            }
            Err(error) => self.app.set_problem(Some(error.to_string())),
        }
    }

    pub(super) fn end_editing(&mut self) {
        if let Some(words) = self.editing.take().and_then(|editing| editing.end(&mut self.app)) {
            self.app.notify(&format!("Note: {words}"));
        }
    }
}
