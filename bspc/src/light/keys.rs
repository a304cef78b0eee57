//! Reads an entity's lighting keys, and says so when a value makes no sense.
//!
//! A key counts with or without its leading underscore, in any case. `a|b` names a key with two
//! spellings.

use std::ops::RangeInclusive;

use formats::{Diagnostic, Log};
use glam::Vec3;
use smallvec::SmallVec;
use world::Entity;

/// No key means anything beyond this, and products of a few of them stay finite.
const LARGEST: f32 = 1e7;

/// The last of an entity's keys that has one of `names`, and its value. An empty one is unset.
fn find<'a>(entity: &'a Entity, names: &str) -> Option<(&'a str, &'a str)> {
    let matching = entity.pairs().filter(|(key, value)| {
        let key = key.strip_prefix('_').unwrap_or(key).trim_end();
        key.len() <= names.len()
            && names
                .as_bytes()
                .split(|&c| c == b'|')
                .any(|n| n.eq_ignore_ascii_case(key.as_bytes()))
            && !value.trim().is_empty()
    });
    matching.last()
}

pub fn text<'a>(entity: &'a Entity, names: &str) -> Option<&'a str> {
    find(entity, names).map(|(_, value)| value.trim())
}

/// A warning that points at `entity`.
pub fn warning(entity: &Entity, code: &'static str, message: String) -> Diagnostic {
    let warning = Diagnostic::warning(code, message).at_line(entity.line);
    let warning = warning.in_entity(entity.classname());
    entity.origin().into_iter().fold(warning, Diagnostic::near)
}

/// A colour from three numbers, which run either to 1 or to 255.
pub fn color(numbers: [f32; 3]) -> Vec3 {
    let color = Vec3::from(numbers).max(Vec3::ZERO);
    if color.max_element() > 1.0 { color / 255.0 } else { color }
}

pub struct Keys<'a, 'log> {
    pub entity: &'a Entity,
    pub log: &'log mut Log,
}

impl<'a> Keys<'a, '_> {
    pub fn text(&self, names: &str) -> Option<&'a str> {
        text(self.entity, names)
    }

    pub fn warn(&mut self, code: &'static str, message: String, help: &str) {
        self.log.push(warning(self.entity, code, message).with_help(help));
    }

    /// The numbers of a key, which must be as many as one of `counts`.
    pub fn numbers(
        &mut self,
        names: &str,
        counts: RangeInclusive<usize>,
        expected: &str,
    ) -> Option<SmallVec<[f32; 4]>> {
        let (key, value) = find(self.entity, names)?;
        let number = |word: &str| word.parse().ok().filter(|number: &f32| number.abs() <= LARGEST);
        let numbers: Option<SmallVec<_>> = value.split_whitespace().map(number).collect();
        let numbers = numbers.filter(|numbers| counts.contains(&numbers.len()));
        if numbers.is_none() {
            let message = format!("`{key}` is \"{value}\", which is not {expected}; it is ignored");
            self.warn("bad-light-key", message, "write plain numbers, with a point for decimals");
        }
        numbers
    }

    pub fn number(&mut self, names: &str) -> Option<f32> {
        self.numbers(names, 1..=4, "a number").map(|numbers| numbers[0])
    }

    /// A number, brought within `range` with a warning.
    pub fn within(&mut self, names: &str, range: RangeInclusive<f32>) -> Option<f32> {
        let number = self.number(names)?;
        let used = number.clamp(*range.start(), *range.end());
        if used != number {
            let (key, _) = find(self.entity, names)?;
            let help = format!("give it a value from {} to {}", range.start(), range.end());
            self.warn("bad-light-key", format!("`{key}` is {number}; {used} is used"), &help);
        }
        Some(used)
    }

    /// A number that is above zero. Editors fill in 0 for "as usual".
    pub fn positive(&mut self, names: &str) -> Option<f32> {
        self.number(names).filter(|&number| number > 0.0)
    }

    /// On if above zero.
    pub fn flag(&mut self, names: &str) -> Option<bool> {
        self.number(names).map(|number| number > 0.0)
    }

    /// On at 1 and off at -1, while 0 leaves the choice to the default.
    pub fn switch(&mut self, names: &str) -> Option<bool> {
        self.number(names).filter(|&number| number != 0.0).map(|number| number > 0.0)
    }

    pub fn is_on(&mut self, names: &str) -> bool {
        self.flag(names) == Some(true)
    }

    /// A bit mask or an identifier, which `f32` would round.
    pub fn integer(&mut self, names: &str) -> Option<u32> {
        let whole = self.text(names)?.parse::<i64>().ok();
        whole.or_else(|| Some(self.number(names)? as i64)).map(|whole| whole as u32)
    }

    pub fn style(&mut self, names: &str) -> Option<u8> {
        self.within(names, 0.0..=254.0).map(|style| style as u8)
    }

    pub fn vector(&mut self, names: &str) -> Option<Vec3> {
        self.numbers(names, 3..=4, "three numbers").map(|numbers| Vec3::from_slice(&numbers))
    }

    pub fn color(&mut self, names: &str) -> Option<Vec3> {
        self.vector(names).map(|numbers| color(numbers.into()))
    }

    /// The direction of "yaw pitch roll", where positive pitch is up.
    pub fn mangle(&mut self, names: &str) -> Option<Vec3> {
        let angles = self.numbers(names, 2..=3, "a yaw and a pitch")?;
        let [yaw, pitch] = [angles[0], angles[1]].map(|angle| f64::from(angle).to_radians());
        let direction = [yaw.cos() * pitch.cos(), yaw.sin() * pitch.cos(), pitch.sin()];
        Some(direction.map(|part| part as f32).into())
    }
}
