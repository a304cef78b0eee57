//! Saving and loading. The app makes and reads the text, and its host keeps it.

use formats::Diagnostic;

use super::{App, Request};

impl App {
    /// Goes on from a saved game of the level in play. If it is refused, nothing changes.
    pub fn load_game(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let no_level = || Diagnostic::error("cannot-load", "there is no level to load a game into");
        self.game_mut().ok_or_else(no_level)?.load(bytes)?;
        self.notify("Loaded");
        Ok(())
    }

    pub(super) fn ask_to_save(&mut self) {
        let Some(game) = self.game_mut() else { return };
        match (game.fingerprint(), game.save()) {
            (slot, Ok(text)) => self.requests.push(Request::SaveGame { slot, text }),
            (_, Err(refusal)) => self.notify(&format!("You {}", refusal.message)),
        }
    }

    pub(super) fn ask_to_load(&mut self) {
        let slot = self.game_mut().map(|game| game.fingerprint());
        self.requests.extend(slot.map(|slot| Request::LoadGame { slot }));
    }
}
