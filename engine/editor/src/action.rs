//! All that a key or a button can ask for, and which key asks for what.

use glam::{DVec2, DVec3};
use ui::{Key, Modifiers};

use super::panels::{Tab, Target};
use super::picture::Shows;
use super::tool::{Dab, Form, Tool};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Use(Tool),
    Undo,
    Redo,
    Save,
    Play,
    /// Backs out of whatever is going on, one step at a time.
    Escape,
    SelectAll,
    Duplicate,
    Delete,
    Hollow,
    /// One step of the grid: ahead, to the left and up, as the camera sees it.
    Nudge(DVec3),
    /// So many degrees about the vertical.
    Turn(f64),
    Mirror,
    /// Brings the selection into view.
    Focus,
    Grid(f64),
    /// Multiplies the grid.
    GridBy(f64),
    RadiusBy(f64),
    Show(Shows),
    Solid(bool),
    Visible(bool),
    /// Makes it the texture of new brushes, and of the selection.
    Texture(String),
    /// Shifts the selection's textures by steps of the grid, scales them, and turns them by degrees.
    Align {
        steps: DVec2,
        scale: f64,
        turn: f64,
    },
    /// Gets ready to add an entity of this class, or turns the selected brushes into one.
    Class(&'static str),
    Model(String),
    SetKey(String, String),
    RemoveKey(String),
    Flag {
        bit: u32,
        on: bool,
    },
    Open(Tab),
    TogglePanel,
    ToggleInUse,
    Help,
    Type(Target),
    ScrollBar,
    /// Goes to the place of one of the compiler's messages.
    Visit(usize),
    Answer(usize),
}

impl Action {
    /// Where TrenchBroom has a key for the job, it is the same here.
    pub fn of_key(key: Key, Modifiers { ctrl, shift, alt }: Modifiers) -> Option<Self> {
        Some(match key {
            Key::Z if ctrl && !shift => Self::Undo,
            Key::Z | Key::Y if ctrl => Self::Redo,
            Key::S if ctrl => Self::Save,
            Key::A if ctrl => Self::SelectAll,
            Key::D if ctrl => Self::Duplicate,
            Key::K if ctrl => Self::Hollow,
            Key::F if ctrl => Self::Mirror,
            Key::U if ctrl => Self::Focus,
            _ if ctrl => return None,
            Key::Left if alt => Self::Turn(90.0),
            Key::Right if alt => Self::Turn(-90.0),
            _ if alt => return None,
            Key::Escape => Self::Escape,
            Key::Delete | Key::Backspace => Self::Delete,
            Key::Up => Self::Nudge(DVec3::X),
            Key::Down => Self::Nudge(DVec3::NEG_X),
            Key::Left => Self::Nudge(DVec3::Y),
            Key::Right => Self::Nudge(DVec3::NEG_Y),
            Key::PageUp => Self::Nudge(DVec3::Z),
            Key::PageDown => Self::Nudge(DVec3::NEG_Z),
            Key::V => Self::Use(Tool::Select),
            Key::R => Self::Use(Tool::Rotate),
            Key::T => Self::Use(Tool::Scale),
            Key::F => Self::Use(Tool::Face),
            Key::B => Self::Use(Tool::Draw(Form::Box)),
            Key::N => Self::Use(Tool::Draw(Form::Wedge)),
            Key::G => Self::Use(Tool::Sculpt(Dab::Raise)),
            Key::H => Self::Use(Tool::Sculpt(Dab::Lower)),
            Key::J => Self::Use(Tool::Sculpt(Dab::Smooth)),
            Key::L => Self::Use(Tool::Link),
            Key::Minus => Self::GridBy(0.5),
            Key::Equal => Self::GridBy(2.0),
            Key::LeftBracket => Self::RadiusBy(0.8),
            Key::RightBracket => Self::RadiusBy(1.25),
            Key::Tab => Self::TogglePanel,
            Key::F1 => Self::Help,
            _ => Self::Grid(2f64.powi(key.digit()?.checked_sub(1)?.into())),
        })
    }

    /// Whether holding its key down does it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Nudge(_) | Self::RadiusBy(_))
    }
}
