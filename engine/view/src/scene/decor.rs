//! What a level's entities put on show by themselves, as it is now, and bursts of particles.

use game::Snapshot;
use game::snapshot::{Burst, Decor};
use glam::{Affine3A, Vec3};
use world::Bounds;

use super::{Lists, around};
use crate::scenery::{Emitter, Scenery, Spray};

/// Each by its number in the scenery; a burst by its number in the snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ornament {
    Prop(usize),
    Sprite(usize),
    Emitter(usize),
    Burst(usize),
}

/// All that is there to be seen.
pub(super) fn ornaments(
    scenery: &Scenery,
    snapshot: &Snapshot,
) -> impl Iterator<Item = (Bounds, Ornament)> {
    let bursts = snapshot.bursts.iter().map(emitter).zip(0..);
    let standing = snapshot.decor.iter().flat_map(|decor| standing(scenery, decor));
    standing.chain(bursts.map(|(it, n)| (it.bounds(), Ornament::Burst(n))))
}

fn standing(scenery: &Scenery, decor: &Decor) -> impl Iterator<Item = (Bounds, Ornament)> {
    let is_on = |entity, starts_on| decor.switched.contains(&entity) != starts_on;
    let props = scenery.props.iter().zip(0..).filter(|(prop, _)| {
        decor.taken.binary_search(&prop.entity).is_err()
            && prop.showing.size(decor.second_look) > 0.0
            && !(decor.has_fight && scenery.models.replaces(prop.entity))
    });
    let sprites =
        scenery.sprites.iter().zip(0..).filter(move |it| is_on(it.0.entity, it.0.starts_on));
    let emitters =
        scenery.emitters.iter().zip(0..).filter(move |it| is_on(it.0.entity, it.0.starts_on));
    (props.map(|(prop, n)| (prop.bounds, Ornament::Prop(n))))
        .chain(
            sprites.map(|(it, n)| (around(it.center, it.size.length() / 2.0), Ornament::Sprite(n))),
        )
        .chain(emitters.map(|(emitter, n)| (emitter.bounds(), Ornament::Emitter(n))))
}

impl Ornament {
    pub fn show(self, scenery: &Scenery, snapshot: &Snapshot, lists: &mut Lists) {
        let seconds = snapshot.time;
        match self {
            Self::Prop(number) => {
                let prop = &scenery.props[number];
                let second_look = snapshot.decor.as_ref().map_or(0.0, |decor| decor.second_look);
                let size = Affine3A::from_scale(Vec3::splat(prop.showing.size(second_look)));
                let transform = prop.transform(seconds) * size;
                lists.figures.add(&prop.outfit, transform, prop.cue(seconds).as_slice());
            }
            Self::Sprite(number) => lists.sprites.push(number),
            Self::Emitter(number) => {
                lists.particles.extend(scenery.emitters[number].stream(seconds))
            }
            Self::Burst(number) => {
                let burst = &snapshot.bursts[number];
                let emitter = emitter(burst);
                if burst.age < emitter.spray.seconds {
                    lists.particles.extend(emitter.burst(burst.age));
                }
            }
        }
    }
}

fn emitter(burst: &Burst) -> Emitter {
    Emitter::new(burst.seed as usize, burst.position, Spray::of(burst.effect), 1.0)
}
