//! What the user does, as a window or a page tells it.

use glam::Vec2;

/// One thing that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// A key or a mouse button went down, or is repeating.
    Press(Key),
    Release(Key),
    /// The key whose press comes next bears this letter, in the user's layout. Not every host knows.
    Legend(char),
    /// A letter was typed. It comes after the press of its key.
    Text(char),
    /// The captured mouse moved by so many pixels, to the right and down.
    Look(Vec2),
    /// The free pointer is over this pixel.
    Point(Vec2),
    /// The wheel turned away from the user by so many notches.
    Wheel(f32),
    /// The keyboard or the pointer went to something else.
    Blur,
}

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key by its place, named for what a US keyboard has there; or a mouse button.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key { $($key),* }

        impl Key {
            const ALL: &[(Self, &str)] = &[$((Self::$key, stringify!($key))),*];
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Up Down Left Right Home End PageUp PageDown Insert Delete
    Escape Enter Space Tab Backspace CapsLock
    LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt
    Apostrophe Backquote Backslash Comma Equal LeftBracket Minus Period RightBracket Semicolon Slash
    MouseLeft MouseMiddle MouseRight
}

impl Key {
    /// Its name in the settings file, which is the name of its variant.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The number that it bears, if it is in the row of digits.
    pub fn digit(self) -> Option<u8> {
        self.name().strip_prefix("Key")?.parse().ok()
    }

    /// The key with this name, in any case. A digit needs no `Key` before it.
    pub fn from_name(name: &str) -> Option<Self> {
        let is_it = |known: &str| {
            known.eq_ignore_ascii_case(name) || known.strip_prefix("Key") == Some(name)
        };
        Self::ALL.iter().find(|(_, known)| is_it(known)).map(|(key, _)| *key)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeySet(u128);

impl KeySet {
    pub fn contains(self, key: Key) -> bool {
        self.0 >> key as u32 & 1 != 0
    }

    pub fn modifiers(self) -> Modifiers {
        let either = |left, right| self.contains(left) || self.contains(right);
        Modifiers {
            ctrl: either(Key::LeftCtrl, Key::RightCtrl),
            shift: either(Key::LeftShift, Key::RightShift),
            alt: either(Key::LeftAlt, Key::RightAlt),
        }
    }

    pub fn set(&mut self, key: Key, down: bool) {
        self.0 = self.0 & !(1 << key as u32) | u128::from(down) << key as u32;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}
