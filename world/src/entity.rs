//! An entity: a list of keys and values.

use glam::DVec3;

/// A light, a door, a start or the world itself, as the keys that the mapper gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pairs: Vec<(String, String)>,
    /// Its line in the source, from 1; 0 if it has none.
    pub line: u32,
}

impl Entity {
    pub fn new(classname: &str) -> Self {
        Self::default().with("classname", classname)
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.set(key, value);
        self
    }

    /// Gives `key` a value, in the place that the key has if it is there already.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.pairs.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.pairs.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.pairs.retain(|(known, _)| known != key);
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    pub fn classname(&self) -> &str {
        self.get("classname").unwrap_or("")
    }

    /// The finite numbers that the value of `key` starts with.
    pub fn numbers(&self, key: &str) -> impl Iterator<Item = f64> {
        let words = self.get(key).unwrap_or("").split_whitespace();
        words.map_while(|word| word.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).next()
    }

    /// Whether the value of `key` is a number other than 0. `None` if it is no number.
    pub fn switch(&self, key: &str) -> Option<bool> {
        self.number(key).map(|number| number != 0.0)
    }

    pub fn is_set(&self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    pub fn vector(&self, key: &str) -> Option<DVec3> {
        let mut numbers = self.numbers(key);
        Some(DVec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
    }

    pub fn origin(&self) -> Option<DVec3> {
        self.vector("origin")
    }

    /// The number of its brush model, from a `model` key such as `*3`.
    pub fn brush_model(&self) -> Option<usize> {
        self.get("model")?.strip_prefix('*')?.parse().ok()
    }
}
