//! Saving and loading. The app makes and reads the text, and its host keeps it.

use formats::Diagnostic;

use super::controls::Control;
use super::menu::{Menu, Page};
use super::{App, Request};

impl App {
    /// Goes on from a saved game of the level in play. If it is refused, nothing changes.
    pub fn load_game(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let no_level = || Diagnostic::error("cannot-load", "there is no level to load a game into");
        self.game_mut().ok_or_else(no_level)?.load(bytes)?;
        self.has_earlier_save = false;
        self.notify("Loaded");
        Ok(())
    }

    /// The name under which the level in play is saved.
    pub fn save_slot(&self) -> Option<String> {
        self.play.as_ref().map(|play| play.game.fingerprint())
    }

    /// Call it after [`start`](Self::start), if there is a save in that slot already.
    pub fn offer_saved_game(&mut self) {
        self.has_earlier_save = true;
        let key = self.settings.keys(Control::Load).next();
        let key = key.map(|key| format!("{} or ", key.name())).unwrap_or_default();
        self.notify(&format!("You have a saved game of this level: {key}the menu loads it"));
    }

    pub(super) fn ask_to_save(&mut self) {
        if self.has_earlier_save {
            self.menu = Some(Menu::new(Page::EarlierSave));
            return;
        }
        let Some(game) = self.game_mut() else { return };
        match (game.fingerprint(), game.save()) {
            (slot, Ok(text)) => self.requests.push(Request::SaveGame { slot, text }),
            (_, Err(refusal)) => self.notify(&format!("You {}", refusal.message)),
        }
    }

    pub(super) fn ask_to_load(&mut self) {
        let slot = self.save_slot();
        self.requests.extend(slot.map(|slot| Request::LoadGame { slot }));
    }
}
