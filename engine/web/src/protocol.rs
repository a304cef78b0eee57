//! What the page and the engine say to each other. `page/protocol.d.ts` says the same in its terms.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::draft::{Draft, Room};

/// The page, as the engine sees it.
pub trait Page: Sync {
    /// The page copies what it keeps of `bytes`.
    fn tell_with(&self, news: &News, bytes: &[u8]);

    /// The time in milliseconds, from any start.
    fn now(&self) -> f64;

    fn tell(&self, news: &News) {
        self.tell_with(news, &[]);
    }
}

/// From the page to the engine.
#[derive(Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Order {
    /// With the bytes of a user's file. Those that came together have the same `batch`.
    File {
        name: String,
        batch: u32,
    },
    /// With the bytes of the settings file.
    Settings,
    /// With the bytes that [`News::Recall`] asked for; with none, if none were kept.
    SavedGame,
    /// The answer to [`News::Keep`], for a saved game.
    Kept {
        ok: bool,
    },
    /// With the bytes that [`News::Fetch`] asked for.
    Fetched,
    /// With the bytes of one of the page's own files, for [`Format::Site`].
    PageFile {
        name: String,
    },
    /// Joins the relay, and plays its level. With 32 random bytes.
    Join {
        name: String,
        password: String,
    },
    /// With the bytes of a message from the WebSocket.
    Datagram,
    /// Lets the relay's client work, also while no frames are drawn.
    Exchange,
    Say {
        line: String,
    },
    /// Plays `level`, unless batch `fresh` brings a level of its own. A plan starts from the one of
    /// `drafts` that has its name.
    Open {
        level: Option<String>,
        fresh: Option<u32>,
        #[serde(default)]
        drafts: BTreeMap<String, Draft>,
        /// The site has this one level, and none of the built-in ones.
        #[serde(default)]
        alone: bool,
    },
    /// Builds the plan again.
    Revise {
        draft: Box<Draft>,
    },
    Export {
        format: Format,
    },
    /// Asks for a small picture of each texture.
    Swatches,
    Bench {
        width: u16,
        height: u16,
    },
    Frame {
        seconds: f32,
        width: u16,
        height: u16,
    },
    /// `code` is that of a `KeyboardEvent`, or `Mouse` and the number of a button.
    Key {
        code: String,
        down: bool,
    },
    Text {
        letter: char,
    },
    Look {
        x: f32,
        y: f32,
    },
    /// From 0 to 1, across the picture and down it.
    Point {
        x: f32,
        y: f32,
    },
    Wheel {
        notches: f32,
    },
    /// A control by its name in the settings file, from a button on the screen.
    Touch {
        control: String,
        down: bool,
    },
    /// To the right and ahead, each from -1 to 1.
    Stick {
        x: f32,
        y: f32,
    },
    /// The least height of the game's own text.
    TextSize {
        pixels: i32,
    },
    Blur,
    Focus,
    /// Opens the explorer, or closes it.
    Explore,
}

/// From the engine to the page.
#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum News {
    Progress {
        doing: String,
        done: f32,
    },
    /// The level can be exported in `formats`. It is in play, unless it is a plan that is yet to be built.
    #[serde(rename_all = "camelCase")]
    Opened {
        level: String,
        levels: Vec<String>,
        formats: Vec<Format>,
        is_built: bool,
    },
    /// Asks for a file from beside the page, and then for the same [`Order::Open`] again.
    Fetch {
        name: String,
    },
    /// This is a plan, which only plans.wasm reads.
    NeedsPlans,
    /// With the bytes of a message for the WebSocket.
    Datagram,
    #[serde(rename_all = "camelCase")]
    Refused {
        why: String,
        wants_password: bool,
    },
    /// A line of chat; with no name, a notice. One that `is_passing` says who came or went.
    #[serde(rename_all = "camelCase")]
    Line {
        name: Option<String>,
        text: String,
        is_passing: bool,
    },
    Players {
        names: Vec<String>,
    },
    Tags {
        tags: Vec<Tag>,
    },
    /// The player wants to type a line.
    Chat,
    /// The last word on an order that takes time.
    Finished {
        messages: Vec<Message>,
    },
    /// A plan has been read. Each storey has a corner and a size, as strokes measure, and a file.
    Plan {
        level: String,
        draft: Box<Draft>,
        frames: Vec<[[f64; 2]; 2]>,
        files: Vec<String>,
    },
    /// With RGBA pixels: a storey as it was drawn, or as it was `understood`.
    Sheet {
        storey: usize,
        understood: bool,
        width: u32,
    },
    /// The plan has been built, with so many units to a unit of its strokes.
    Built {
        scale: f64,
        rooms: Vec<Room>,
    },
    /// With RGBA pixels: one square for each name, from the top down.
    Swatches {
        names: Vec<String>,
        width: u32,
    },
    /// With the bytes of a file for the user to keep.
    Download {
        name: String,
    },
    /// In milliseconds. `converting` is what it takes to put a frame in the order of a canvas.
    Timing {
        mean: f64,
        p99: f64,
        cold: f64,
        converting: f64,
        frames: usize,
    },
    /// With the RGBA pixels of a frame.
    Picture {
        width: usize,
    },
    /// With the samples that go with a frame, as `f32`: left, right, left, right.
    Sound {
        rate: u32,
    },
    Status(Status),
    /// The player has asked for another level.
    Load {
        level: String,
    },
    /// The settings or a saved game, to keep for next time.
    Keep {
        key: String,
        text: String,
    },
    /// Asks for a saved game.
    Recall {
        key: String,
    },
    Screenshot,
    FullScreen,
    /// The engine has panicked, and takes no more orders.
    Fault {
        cause: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    /// An [`engine::Mode`], in lower case.
    pub mode: String,
    pub eye: [i32; 3],
    pub yaw: i32,
    /// That of the explorer, while it is open.
    pub caption: String,
    /// In a plan: the storey that the player is on, and where.
    pub spot: Option<(usize, [f64; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Map,
    Hgts,
    Bsp,
    Site,
}

/// A player's name over their head.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tag {
    pub name: String,
    /// From 0 to 1, across the picture and down it.
    pub at: [f32; 2],
}

/// A diagnostic, as the terminal would show it.
#[derive(Clone, Debug, Serialize)]
pub struct Message {
    pub severity: &'static str,
    pub text: String,
}
