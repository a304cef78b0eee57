//! Ways in for the fuzzers, to readers that only the commands call. It is no part of the API.

use formats::search::TextureSearch;
use formats::{Diagnostic, Log};

use crate::editor::document::Document;
use crate::game::{Referee, Shared};
use crate::replay::Script;
use crate::{App, Loaded};

/// What the editor would save of a map that it has only opened.
pub fn resaved(map: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    Ok(Document::open(map, &mut Log::default())?.to_bytes())
}

pub fn edit(app: &mut App, map: &[u8], search: TextureSearch) -> Result<(), Diagnostic> {
    app.open_editor(Document::open(map, &mut Log::default())?, search, true);
    Ok(())
}

/// Plays a script of keys in the app's game, unless it is longer than `most_seconds`.
pub fn replay(app: &mut App, script: &[u8], most_seconds: f64) -> Result<(), Diagnostic> {
    let script = Script::parse(script)?;
    if let Some(game) = app.game_mut().filter(|_| script.seconds() <= most_seconds) {
        script.play(game, 10, |_, _| {});
    }
    Ok(())
}

/// The server's side of a fight in this level.
pub fn rules(loaded: &Loaded) -> Box<dyn server::Rules> {
    Box::new(Referee::with_combat(loaded.level.clone(), loaded.stage.obstacles.clone()))
}

/// Has the app, as player 1, take the server's word for one of its things.
pub fn put_right(app: &mut App, thing: usize, state: &[u8]) {
    if let Some(game) = app.game_mut() {
        game.shared.get_or_insert_with(Shared::default).id = 1;
        game.put_right(thing, state);
    }
}
