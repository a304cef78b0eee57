//! Which picture an animated texture shows.

use std::collections::{BTreeMap, HashMap};

use world::{Game, Id, Layout, Level, Texture};

pub(crate) struct Animations {
    game: Game,
    /// For each texture, its usual frames and its other frames; both empty if it is still.
    frames: Vec<[Vec<Id<Texture>>; 2]>,
}

impl Animations {
    pub fn new(level: &Level) -> Self {
        let mut named: HashMap<String, [BTreeMap<u8, _>; 2]> = HashMap::new();
        for id in level.textures.ids() {
            if let Some((stem, set, order)) = split_name(&level.textures[id].name) {
                named.entry(stem).or_default()[set].insert(order, id);
            }
        }
        let frames = level.textures.ids().map(|id| {
            let texture = &level.textures[id];
            match split_name(&texture.name) {
                Some((stem, set, _)) if texture.next_frame.is_none() => {
                    [set, 1 - set].map(|set| named[&stem][set].values().copied().collect())
                }
                _ => [chain(level, id), Vec::new()],
            }
        });
        Self { game: level.game, frames: frames.collect() }
    }

    /// `frame` is that of a brush model, and 0 in the world.
    #[inline]
    pub fn pick(&self, texture: Id<Texture>, time: f64, frame: u32) -> Id<Texture> {
        let [usual, other] = &self.frames[texture.index()];
        if usual.is_empty() {
            return texture;
        }
        let frames = if frame != 0 && !other.is_empty() { other } else { usual };
        let target = self.game.target();
        let step = match target.layout {
            Layout::Quake2 if frame != 0 && other.is_empty() => frame as usize,
            _ => (time * target.frames_per_second) as usize,
        };
        frames[step % frames.len()]
    }
}

/// Quake 1 names frames `+0stem` to `+9stem`, and a second set `+astem` to `+jstem`.
fn split_name(name: &str) -> Option<(String, usize, u8)> {
    let name = name.to_ascii_lowercase();
    match name.as_bytes() {
        [b'+', order @ b'0'..=b'9', ..] => Some((name[2..].to_owned(), 0, *order)),
        [b'+', order @ b'a'..=b'j', ..] => Some((name[2..].to_owned(), 1, *order)),
        _ => None,
    }
}

/// Quake 2's frames each name the next.
fn chain(level: &Level, first: Id<Texture>) -> Vec<Id<Texture>> {
    /// Ends a chain that loops without coming back to its start.
    const MAX_FRAMES: usize = 64;
    if level.textures[first].next_frame.is_none() {
        return Vec::new();
    }
    let next = |&id: &Id<Texture>| level.textures[id].next_frame.filter(|&next| next != first);
    std::iter::successors(Some(first), next).take(MAX_FRAMES).collect()
}
