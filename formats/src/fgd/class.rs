//! Entity definitions, and the FGD format in which editors take them.

use std::fmt;

/// A kind of entity. It shows as its entry in an FGD.
pub struct Class {
    pub name: &'static str,
    pub about: &'static str,
    pub shape: Shape,
    /// The classes whose keys it has too.
    pub(super) bases: &'static [&'static str],
    pub(super) keys: &'static [Key],
}

/// What an editor draws for a class.
pub enum Shape {
    /// Only a set of keys for others to take.
    Base,
    Brush,
    /// Its box, and its colour.
    Point([i32; 3], [i32; 3], [u8; 3]),
}

/// A key that a class reads, or the meanings of the bits of its `spawnflags`.
pub enum Key {
    Value { key: Text, kind: Text, default: Text, about: Text, choices: &'static [(Text, Text)] },
    Flags(&'static [(u32, Text)]),
}

type Text = &'static str;

pub(super) const fn point(
    name: Text,
    about: Text,
    shape: Shape,
    bases: &'static [Text],
    keys: &'static [Key],
) -> Class {
    Class { name, about, shape, bases, keys }
}

pub(super) const fn brush(
    name: Text,
    about: Text,
    bases: &'static [Text],
    keys: &'static [Key],
) -> Class {
    point(name, about, Shape::Brush, bases, keys)
}

pub(super) const fn base(name: Text, bases: &'static [Text], keys: &'static [Key]) -> Class {
    point(name, "", Shape::Base, bases, keys)
}

const fn value(key: Text, kind: Text, default: Text, about: Text) -> Key {
    Key::Value { key, kind, default, about, choices: &[] }
}

pub(super) const fn text(key: Text, about: Text) -> Key {
    value(key, "string", "", about)
}

pub(super) const fn number(key: Text, default: Text, about: Text) -> Key {
    value(key, "float", default, about)
}

pub(super) const fn color(key: Text, about: Text) -> Key {
    value(key, "color255", "255 255 255", about)
}

pub(super) const fn name(key: Text, about: Text) -> Key {
    value(key, "target_source", "", about)
}

pub(super) const fn target(key: Text, about: Text) -> Key {
    value(key, "target_destination", "", about)
}

pub(super) const fn choice(
    key: Text,
    default: Text,
    about: Text,
    choices: &'static [(Text, Text)],
) -> Key {
    Key::Value { key, kind: "choices", default, about, choices }
}

pub(super) const fn flags(bits: &'static [(u32, Text)]) -> Key {
    Key::Flags(bits)
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.shape {
            Shape::Base => write!(f, "@BaseClass")?,
            Shape::Brush => write!(f, "@SolidClass")?,
            Shape::Point([x0, y0, z0], [x1, y1, z1], [r, g, b]) => {
                write!(f, "@PointClass size({x0} {y0} {z0}, {x1} {y1} {z1}) color({r} {g} {b})")?;
            }
        }
        if !self.bases.is_empty() {
            write!(f, " base({})", self.bases.join(", "))?;
        }
        write!(f, " = {}", self.name)?;
        if !self.about.is_empty() {
            write!(f, " : \"{}\"", self.about)?;
        }
        writeln!(f, "\n[")?;
        self.keys.iter().try_for_each(|key| writeln!(f, "    {key}"))?;
        writeln!(f, "]")
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let options: Vec<String> = match self {
            Self::Flags(bits) => {
                write!(f, "spawnflags(flags)")?;
                bits.iter().map(|(bit, about)| format!("{bit} : \"{about}\" : 0")).collect()
            }
            Self::Value { key, kind, default, about, choices } => {
                write!(f, "{key}({kind}) : \"{about}\"")?;
                if !default.is_empty() {
                    write!(f, " : {}", literal(default))?;
                }
                choices.iter().map(|(it, about)| format!("{} : \"{about}\"", literal(it))).collect()
            }
        };
        match options.is_empty() {
            true => Ok(()),
            false => write!(f, " =\n    [\n        {}\n    ]", options.join("\n        ")),
        }
    }
}

/// Only a whole number goes without quotes.
fn literal(value: &str) -> String {
    value.parse::<i32>().map_or_else(|_| format!("\"{value}\""), |number| number.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_is_written_as_editors_read_it() {
        const KEYS: &[Key] = &[number("wait", "0.5", "Pause"), flags(&[(4, "Off")])];
        let class =
            point("lamp", "A lamp", Shape::Point([-8; 3], [8; 3], [9; 3]), &["A", "B"], KEYS);
        let expected = r#"@PointClass size(-8 -8 -8, 8 8 8) color(9 9 9) base(A, B) = lamp : "A lamp"
            [ wait(float) : "Pause" : "0.5" spawnflags(flags) = [ 4 : "Off" : 0 ] ]"#;
        assert!(class.to_string().split_whitespace().eq(expected.split_whitespace()), "{class}");
    }
}
