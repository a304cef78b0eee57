//! What the app asks of its host.

/// Something that the app needs its host to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Load one of the levels that were given to [`App::set_levels`](crate::App::set_levels).
    Load(String),
    /// Keep [`App::settings`](crate::App::settings) for next time.
    SaveSettings,
    /// Save the frame that has just been drawn.
    Screenshot,
    ToggleFullScreen,
    /// Serve the level to other machines, or only to this one.
    Host {
        open: bool,
        combat: bool,
    },
    /// Keep `text` under this name, which is made of letters and digits and differs for each level.
    SaveGame {
        slot: String,
        text: String,
    },
    /// Give what was kept under this name to [`App::load_game`](crate::App::load_game).
    LoadGame {
        slot: String,
    },
    /// Keep a Quake game's save or demo. `name` is a plain word with an ending.
    WriteGameFile {
        game: String,
        name: String,
        bytes: Vec<u8>,
    },
    /// Give what was kept so to [`App::open_game_file`](crate::App::open_game_file).
    ReadGameFile {
        game: String,
        name: String,
    },
    /// Start one of the games that were given to [`App::set_mods`](crate::App::set_mods).
    PlayMod(String),
    /// Let the player type a line of chat. Only a host that shows the chat itself is asked.
    Chat,
    /// Stop hosting, or leave another's game.
    Leave,
    /// Open the editor on the level in play, if it was made from a map.
    Edit,
    Quit,
}
