//! From the web's names for keys to the engine's. Both name a key by its place.

use engine::Key;

/// The key for a `KeyboardEvent.code`, or for `Mouse` and a `MouseEvent.button`.
pub fn from_code(code: &str) -> Option<Key> {
    Some(match code {
        "Mouse0" => Key::MouseLeft,
        "Mouse1" => Key::MouseMiddle,
        "Mouse2" => Key::MouseRight,
        "ShiftLeft" => Key::LeftShift,
        "ShiftRight" => Key::RightShift,
        "ControlLeft" => Key::LeftCtrl,
        "ControlRight" => Key::RightCtrl,
        "AltLeft" => Key::LeftAlt,
        "AltRight" => Key::RightAlt,
        "BracketLeft" => Key::LeftBracket,
        "BracketRight" => Key::RightBracket,
        "Quote" => Key::Apostrophe,
        "NumpadEnter" => Key::Enter,
        _ => {
            let name = ["Key", "Digit", "Arrow"].iter().find_map(|kind| code.strip_prefix(kind));
            Key::from_name(name.unwrap_or(code))?
        }
    })
}
