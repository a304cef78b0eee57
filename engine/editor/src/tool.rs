//! What the left mouse button does.

use world::Entity;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Tool {
    Select,
    Rotate,
    Scale,
    Face,
    Draw(Form),
    Sculpt(Dab),
    /// Puts down a point entity with these keys.
    Place(Entity),
    Link,
}

/// What a drag draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Box,
    Wedge,
    /// A flat patch of terrain.
    Land,
    /// A box that is a brush entity of this class.
    Entity(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dab {
    Raise,
    Lower,
    Smooth,
}

impl Tool {
    /// How to use it, for the foot of the window.
    pub fn advice(&self, has_selection: bool) -> String {
        match self {
            Self::Select if has_selection => {
                "Drag moves (Alt: up and down, Ctrl: a copy) · Shift+drag pulls a face · \
                 Ctrl+click adds · Esc deselects"
            }
            Self::Select => {
                "Click selects (Shift: a face) · Drag draws a box · Right-drag looks · \
                 WASD, Q, X fly · F1 for more"
            }
            Self::Rotate if has_selection => "Drag a ring: steps of 15° (Shift: 1°)",
            Self::Scale if has_selection => {
                "Drag a handle (Shift: all ways at once, Alt: from the middle)"
            }
            Self::Rotate | Self::Scale => "Click something to select it",
            Self::Face => "Drag a face in or out · Click selects it (Ctrl adds)",
            Self::Draw(Form::Land) => "Drag over the ground to lay a patch of terrain",
            Self::Draw(Form::Entity(class)) => {
                return format!("Drag to draw the {class} · Alt or the wheel sets its height");
            }
            Self::Draw(_) => "Drag on any surface · Alt or the wheel sets the height as you drag",
            Self::Sculpt(_) => "Hold the button over terrain · Ctrl+wheel, [ and ] set the size",
            Self::Place(keys) => {
                let name = keys.get("model").unwrap_or(keys.classname());
                return format!("Click to place the {name} (Shift: and go on) · Esc stops");
            }
            Self::Link if has_selection => "Click what it is to set off · Esc stops",
            Self::Link => "Click a trigger, a button or another entity that gives a signal",
        }
        .to_owned()
    }
}
