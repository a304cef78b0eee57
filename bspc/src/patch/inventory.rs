//! What a map is made of, in a form that tells what has changed since.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use formats::Log;
use formats::map::{Map, MapBrush, Projection};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};
use world::{DBounds, Entity};

use crate::input::brush::brush_sides;
use crate::input::{entities, region, rewrite};

/// Keep one with a level, to [`patch`](crate::patch()) it by.
#[derive(Debug)]
pub struct Inventory {
    /// Each brush of the world: the number of its entity and its own, and its hash.
    places: Vec<([usize; 2], u64)>,
    bounds: FxHashMap<u64, DBounds>,
    /// The hash of what no patch can change: the world's keys, and the brush entities.
    rest: u64,
}

impl Inventory {
    /// `None` for a map that is not compiled as it is written.
    pub fn of(map: &Map) -> Option<Self> {
        Self::after(map, None)
    }

    /// The brushes that an `earlier` one has need not be measured again.
    pub(super) fn after(map: &Map, earlier: Option<&Self>) -> Option<Self> {
        let log = &mut Log::default();
        let is_plain = matches!(rewrite::apply(map), Cow::Borrowed(_))
            && matches!(region::apply(map, log), Ok(Cow::Borrowed(_)))
            && !map.entities.iter().any(|it| entities::is_class(&it.keys, "misc_external_map"));
        let parts = is_plain.then(|| entities::parts(map, log))?.ok()?;

        let mut rest = FxHasher::default();
        hash_of_keys(&parts[0].keys).hash(&mut rest);
        let is_doorway =
            |owner: &usize| entities::is_class(&map.entities[*owner].keys, "func_areaportal");
        let (doorways, world): (Vec<usize>, Vec<usize>) =
            parts[0].owners.iter().copied().partition(is_doorway);
        for &owner in parts[1..].iter().flat_map(|part| &part.owners).chain(&doorways) {
            let keys = hash_of_keys(&map.entities[owner].keys);
            map.entities[owner].brushes.iter().for_each(|it| hash_of(it, keys).hash(&mut rest));
        }

        let brushes = world.par_iter().flat_map(|&owner| {
            let keys = hash_of_keys(&map.entities[owner].keys);
            let brushes = map.entities[owner].brushes.par_iter().enumerate().with_min_len(256);
            brushes.map(move |(number, brush)| {
                let hash = hash_of(brush, keys);
                let known = earlier.and_then(|it| it.bounds.get(&hash).copied());
                let measure = || {
                    brush_sides(brush)
                        .iter()
                        .map(|it| it.2.bounds())
                        .fold(DBounds::EMPTY, DBounds::union)
                };
                (([owner, number], hash), (hash, known.unwrap_or_else(measure)))
            })
        });
        let (places, bounds): (Vec<_>, Vec<_>) = brushes.unzip();
        Some(Self { places, bounds: bounds.into_iter().collect(), rest: rest.finish() })
    }

    pub(super) fn brushes(&self) -> impl Iterator<Item = ([usize; 2], DBounds)> {
        self.places.iter().map(|(place, hash)| (*place, self.bounds[hash]))
    }

    /// The box of each brush that only one of the two has. `None` if they differ in more than that.
    pub(super) fn changes(&self, other: &Self) -> Option<Vec<DBounds>> {
        let only = |ours: &Self, theirs: &Self| -> Vec<DBounds> {
            let hashes = ours.places.iter().filter(|(_, hash)| !theirs.bounds.contains_key(hash));
            hashes.map(|(_, hash)| ours.bounds[hash]).filter(|it| !it.is_empty()).collect()
        };
        (self.rest == other.rest).then(|| [only(self, other), only(other, self)].concat())
    }
}

fn hash_of_keys(keys: &Entity) -> u64 {
    let mut hasher = FxHasher::default();
    keys.pairs()
        .filter(|(key, _)| !key.starts_with("_tb_"))
        .for_each(|pair| pair.hash(&mut hasher));
    hasher.finish()
}

fn hash_of(brush: &MapBrush, keys: u64) -> u64 {
    let mut hasher = FxHasher::with_seed(keys as usize);
    for face in &brush.faces {
        // A whole number has its bits at the top, where a product would lose them.
        let mut add = |numbers: &[f64]| {
            numbers.iter().for_each(|it| (it.to_bits() ^ it.to_bits() >> 32).hash(&mut hasher))
        };
        face.points.iter().for_each(|point| add(point.as_ref()));
        match face.projection {
            Projection::Standard { shift, rotation, scale } => {
                add(&[shift.x, shift.y, rotation, scale.x, scale.y])
            }
            Projection::Valve { axes, scale, .. } => {
                axes.iter().for_each(|axis| add(axis.as_ref()));
                add(scale.as_ref());
            }
            Projection::Quark { swapped } => add(&[u8::from(swapped).into()]),
            Projection::Primitive { rows } => rows.iter().for_each(|row| add(row.as_ref())),
        }
        let flags = face.flags.map(|it| (it.contents.bits(), it.surface.bits(), it.value));
        (&face.texture, flags).hash(&mut hasher);
    }
    hasher.finish()
}
