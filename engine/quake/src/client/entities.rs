//! The entities between two messages: blended in place and in pose, with their trails and lights.

use game::Snapshot;
use game::snapshot::{Instance, Posture};
use glam::Vec3;

use super::effects::Flash;
use super::particles::Trail;
use super::{Model, Visit};
use crate::angles;
use crate::protocol::{Effects, EntityState, EntityUpdate};

/// A monster thinks, and a frame lasts, for this long.
const THOUGHT: f64 = 0.1;
/// A move of more than this between two messages is a teleport, and is not blended.
const LEAP: f32 = 100.0;
const MAX_STATICS: usize = 32_000;
/// The model flag of what turns on the spot, as a weapon that lies waiting does.
const SPINS: u32 = 8;

/// A value that changes in jumps, and is shown as moving from each to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Stepped<T> {
    pub from: T,
    pub to: T,
    since: f64,
}

impl<T: Copy + PartialEq> Stepped<T> {
    pub fn steady(value: T) -> Self {
        Self { from: value, to: value, since: 0.0 }
    }

    pub fn follow(&mut self, value: T, now: f64) {
        if value != self.to {
            *self = Self { from: self.to, to: value, since: now };
        }
    }

    pub fn part(&self, time: f64, lasts: f64) -> f32 {
        ((time - self.since) / lasts).clamp(0.0, 1.0) as f32
    }
}

#[derive(Clone, Default)]
struct Entity {
    update: EntityUpdate,
    /// Its origin and angles in the message before.
    before: [Vec3; 2],
    /// The number of the last frame that it was in.
    seen_in: u64,
    steps: Stepped<[Vec3; 2]>,
    pose: Stepped<u16>,
    /// Where its trail has come to.
    trailed_to: Vec3,
    /// It has fired since it was last shown.
    flashes: bool,
}

#[derive(Default)]
pub(super) struct Entities {
    all: Vec<Entity>,
    /// The numbers of those in the last frame.
    present: Vec<u16>,
    frame: u64,
    statics: Vec<EntityState>,
}

impl Entities {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.present.clear();
    }

    pub fn add_static(&mut self, state: EntityState) {
        if self.statics.len() < MAX_STATICS && state.origin.is_finite() && state.angles.is_finite()
        {
            self.statics.push(state);
        }
    }

    pub fn update(&mut self, update: &EntityUpdate, now: f64) {
        let (number, state) = (usize::from(update.entity), &update.state);
        if !(state.origin.is_finite() && state.angles.is_finite()) {
            return;
        }
        self.all.resize(self.all.len().max(number + 1), Entity::default());
        let entity = &mut self.all[number];
        let (old, place) = (entity.update.state, [state.origin, state.angles]);
        if entity.seen_in != self.frame {
            self.present.push(update.entity);
        }
        let is_new =
            entity.seen_in + 1 < self.frame || entity.seen_in == 0 || old.model != state.model;
        if is_new || (state.origin - old.origin).abs().max_element() > LEAP {
            (entity.before, entity.trailed_to) = (place, state.origin);
            (entity.steps, entity.pose) = (Stepped::steady(place), Stepped::steady(state.frame));
        } else {
            entity.before = [old.origin, old.angles];
            entity.steps.follow(place, now);
            entity.pose.follow(state.frame, now);
        }
        entity.flashes |= state.effects.contains(Effects::MUZZLE_FLASH);
        (entity.update, entity.seen_in) = (*update, self.frame);
    }

    pub fn origin_of(&self, entity: u16) -> Vec3 {
        self.all.get(usize::from(entity)).map_or(Vec3::ZERO, |it| it.update.state.origin)
    }

    pub fn angles_of(&self, entity: u16) -> Vec3 {
        self.all.get(usize::from(entity)).map_or(Vec3::ZERO, |it| it.update.state.angles)
    }
}

impl Visit {
    /// Gives the place of the entity that the eye is in, which is not shown.
    pub(super) fn show_entities(
        &mut self,
        blend: f32,
        seconds: f32,
        snapshot: &mut Snapshot,
    ) -> Vec3 {
        let (time, mut viewer_origin) = (snapshot.time, self.entities.origin_of(self.viewer));
        let model_of =
            |state: &EntityState| self.models.get(usize::from(state.model).checked_sub(1)?);
        for &number in &self.entities.present {
            let entity = &mut self.entities.all[usize::from(number)];
            let (state, lasts) = (
                entity.update.state,
                entity.update.next_think.map_or(THOUGHT, |it| f64::from(it).max(0.01)),
            );
            let (from, part) = match entity.update.steps {
                true => (entity.steps.from, entity.steps.part(time, lasts)),
                false => (entity.before, blend),
            };
            let (origin, angles) =
                (from[0].lerp(state.origin, part), angles::between(from[1], state.angles, part));
            if number == self.viewer {
                viewer_origin = origin;
            }
            if std::mem::take(&mut entity.flashes) {
                let muzzle = origin + Vec3::Z * 16.0 + angles::axes(angles)[0] * 18.0;
                self.effects
                    .flash(Flash { entity: Some(number), ..Flash::new(muzzle, 216.0, time + 0.1) });
            }
            self.effects.glow(state.effects, origin, time, seconds, snapshot);
            let Some(model) = model_of(&state) else { continue };
            let trailed_to = std::mem::replace(&mut entity.trailed_to, origin);
            if let Some(trail) = model.header.and_then(|header| Trail::of(header.flags)) {
                self.effects.trail(trail, [trailed_to, origin], snapshot);
            }
            if number != self.viewer {
                let blend = entity.pose.part(time, lasts);
                let frames = (entity.pose.from, blend);
                snapshot.instances.extend(instance(
                    model,
                    &EntityState { origin, angles, ..state },
                    frames,
                    number.into(),
                    time,
                ));
            }
        }
        for (number, state) in self.entities.statics.iter().enumerate() {
            snapshot.instances.extend(
                model_of(state)
                    .and_then(|model| instance(model, state, (state.frame, 1.0), number, time)),
            );
        }
        viewer_origin
    }
}

/// `earlier` is the frame that it is leaving, and how far it has left it. `None` if it is unseen.
pub(super) fn instance(
    model: &Model,
    state: &EntityState,
    earlier: (u16, f32),
    seed: usize,
    time: f64,
) -> Option<Instance> {
    let (mut angles, mut phase) = (state.angles, 0.0);
    if let Some(header) = model.header {
        // Of all that has angles, only an .mdl takes positive pitch to be up.
        angles.x = -angles.x;
        if header.flags & SPINS != 0 {
            angles.y = (time * 100.0 % 360.0) as f32;
        }
        if header.is_out_of_step {
            phase = (seed as f32 * 0.618).fract();
        }
    }
    (state.alpha >= 0.0).then(|| Instance {
        angles,
        scale: state.scale,
        posture: Posture::Frames {
            from: earlier.0.into(),
            to: state.frame.into(),
            blend: earlier.1,
            phase,
        },
        skin: state.skin.into(),
        alpha: if state.alpha == 0.0 { 1.0 } else { state.alpha },
        ..Instance::new(model.reference.clone(), state.origin)
    })
}
