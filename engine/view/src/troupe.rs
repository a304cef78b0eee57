//! The scenery as it is now: what is switched on, how each model is posed, where each particle is.

use game::cast::Role;
use game::{EYE_HEIGHT, Event, Peer, Simulation, TICK};
use glam::{Affine3A, Vec3};
use render::{Billboard, Mesh, Particle};
use world::mesh::{Cue, Posed};
use world::{Bounds, PLAYER_BOX};

use super::avatar::{Avatar, Walking, jacket_color};
use super::{Moment, Viewer};
use crate::scenery::{Emitter, Outfit, Scenery, Spray};

const MAX_BURSTS: usize = 48;
/// Of the models that move in one frame. Those that come after stand at rest.
const MAX_POSED_VERTICES: usize = 4_000_000;

/// One of the things on the scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Act {
    Prop(usize),
    Avatar(usize),
    Sprite(usize),
    Emitter(usize),
    Burst(usize),
}

#[derive(Default)]
pub(super) struct Troupe {
    pub scenery: Scenery,
    /// Each with the tick at which it began.
    bursts: Vec<(Emitter, u32)>,
    avatars: Vec<Avatar>,
    last_tick: u32,
    /// The models in this frame, each with its place in `poses` if it moves.
    models: Vec<(Act, Affine3A, Option<usize>)>,
    /// It only grows, so that their vertices are not allocated again.
    poses: Vec<Posed>,
    poses_used: usize,
    posed_vertices: usize,
    sprites: Vec<usize>,
    pub particles: Vec<Particle>,
}

impl Troupe {
    pub fn new(scenery: Scenery) -> Self {
        Self { scenery, ..Self::default() }
    }

    /// Lets `seconds` pass, in which the game's events took place.
    pub fn advance(&mut self, game: &Simulation, seconds: f32) {
        let (tick, walker) = (game.state.tick, &game.state.player.walker);
        if tick < std::mem::replace(&mut self.last_tick, tick) {
            (self.bursts, self.avatars) = Default::default();
        }
        self.avatars.retain_mut(|avatar| std::mem::take(&mut avatar.is_current));
        let (origin, yaw, velocity) = (walker.origin, walker.yaw, walker.velocity);
        let (airborne, aims) = (walker.ground.is_none(), game.fights());
        self.walk(
            Walking { key: None, origin, yaw, velocity, airborne, aims, tint: None },
            seconds,
        );
        for &Peer { id, origin, velocity, yaw, airborne, .. } in game.peers() {
            let (key, tint) = (Some(id), Some(jacket_color(id)));
            self.walk(Walking { key, origin, yaw, velocity, airborne, aims, tint }, seconds);
        }
        self.bursts.retain(|(burst, began)| (tick - began) as f32 * TICK < burst.spray.seconds);
        for event in &game.events {
            if let Event::Effect(effect, place) = *event
                && self.bursts.len() < MAX_BURSTS
            {
                let burst = Emitter::new(tick as usize, place, Spray::of(effect), 1.0);
                self.bursts.push((burst, tick));
            }
        }
    }

    /// Shows a player's avatar, for as long as this is called with each [`Self::advance`].
    fn walk(&mut self, walking: Walking, seconds: f32) {
        match self.avatars.iter_mut().find(|avatar| avatar.walking.key == walking.key) {
            Some(avatar) => avatar.advance(walking, seconds),
            None => {
                self.avatars.extend(self.scenery.avatar.iter().map(|it| Avatar::new(it, walking)))
            }
        }
    }

    /// All that is there to be seen.
    pub fn acts(&self, moment: &Moment) -> impl Iterator<Item = (Bounds, Act)> {
        let (scenery, game) = (&self.scenery, moment.game);
        let is_on = |entity, starts_on| game.state.switched.contains(&entity) != starts_on;
        let is_taken = |entity: usize| matches!(game.cast.roles[entity], Role::Trigger(id) if game.state.triggers[id.index()].spent);
        let props = scenery.props.iter().zip(0..).filter(move |it| !is_taken(it.0.entity));
        let props = props.filter(|it| it.0.showing.size(game.state.meter.shift()) > 0.0);
        let props = props.filter(|it| !(game.fights() && scenery.kit.replaces(it.0.entity)));
        let sprites =
            scenery.sprites.iter().zip(0..).filter(move |it| is_on(it.0.entity, it.0.starts_on));
        let emitters =
            scenery.emitters.iter().zip(0..).filter(move |it| is_on(it.0.entity, it.0.starts_on));
        let shows_own = moment.seen_by == Viewer::Follower;
        let avatars =
            self.avatars.iter().zip(0..).filter(move |it| shows_own || it.0.walking.key.is_some());
        (props.map(|(prop, n)| (prop.bounds, Act::Prop(n))))
            .chain(sprites.map(|(it, n)| {
                (Bounds::around([it.center]).grown(it.size.length() / 2.0), Act::Sprite(n))
            }))
            .chain(emitters.map(|(emitter, n)| (emitter.bounds(), Act::Emitter(n))))
            .chain(self.bursts.iter().zip(0..).map(|(it, n)| (it.0.bounds(), Act::Burst(n))))
            .chain(
                avatars.map(|(it, n)| {
                    (PLAYER_BOX.moved(it.walking.origin).grown(40.0), Act::Avatar(n))
                }),
            )
    }

    pub fn begin_frame(&mut self) {
        self.models.clear();
        self.sprites.clear();
        self.particles.clear();
        (self.poses_used, self.posed_vertices) = (0, 0);
    }

    /// Puts an act that is in view into this frame.
    pub fn dress(&mut self, moment: &Moment, act: Act) {
        let seconds = moment.seconds();
        match act {
            Act::Prop(number) => {
                let prop = &self.scenery.props[number];
                let size = Vec3::splat(prop.showing.size(moment.game.state.meter.shift()));
                let transform = prop.transform(seconds) * Affine3A::from_scale(size);
                self.pose(act, transform, prop.cue(seconds).as_slice());
            }
            Act::Avatar(number) => {
                let avatar = &self.avatars[number];
                self.pose(act, place(avatar, moment), &avatar.cues());
            }
            Act::Sprite(number) => self.sprites.push(number),
            Act::Emitter(number) => {
                self.particles.extend(self.scenery.emitters[number].stream(seconds))
            }
            Act::Burst(number) => {
                let (burst, began) = &self.bursts[number];
                self.particles
                    .extend(burst.burst((seconds - f64::from(*began) * f64::from(TICK)) as f32));
            }
        }
    }

    pub fn meshes(&self) -> impl Iterator<Item = Mesh<'_>> {
        let dressed = self.models.iter().filter_map(|&(act, transform, pose)| {
            let outfit = outfit(&self.scenery, &self.avatars, act)?;
            Some(outfit.meshes(pose.map_or(&outfit.figure.rest, |n| &self.poses[n]), transform))
        });
        dressed.flatten()
    }

    pub fn billboards(&self) -> impl Iterator<Item = Billboard<'_>> {
        self.sprites.iter().map(|&number| &self.scenery.sprites[number]).map(|it| Billboard {
            center: it.center,
            size: it.size,
            picture: &it.picture,
            color: it.color,
            blend: it.blend,
        })
    }

    fn pose(&mut self, act: Act, transform: Affine3A, cues: &[Cue]) {
        let moves = !cues.is_empty() && self.posed_vertices < MAX_POSED_VERTICES;
        let moving = outfit(&self.scenery, &self.avatars, act).filter(|_| moves);
        self.models.push((act, transform, moving.map(|_| self.poses_used)));
        if let Some(outfit) = moving {
            self.poses.resize_with(self.poses.len().max(self.poses_used + 1), Posed::default);
            outfit.figure.mesh.pose(cues, &mut self.poses[self.poses_used]);
            self.posed_vertices += self.poses[self.poses_used].positions.len();
            self.poses_used += 1;
        }
    }
}

/// One's own avatar follows the eye, which glides up stairs. When dead, it lies on its back.
fn place(avatar: &Avatar, moment: &Moment) -> Affine3A {
    let player = &moment.game.state.player;
    match avatar.walking.key {
        Some(id) if !moment.game.is_down(id) => avatar.transform(avatar.walking.origin),
        None if player.is_alive() => {
            avatar.transform(player.eye(moment.blend) - Vec3::Z * EYE_HEIGHT)
        }
        _ => {
            avatar.transform(avatar.walking.origin + Vec3::Z * 6.0)
                * Affine3A::from_rotation_y(-90f32.to_radians())
        }
    }
}

fn outfit<'a>(scenery: &'a Scenery, avatars: &'a [Avatar], act: Act) -> Option<&'a Outfit> {
    match act {
        Act::Prop(number) => Some(&scenery.props[number].outfit),
        Act::Avatar(number) => Some(&avatars[number].outfit),
        _ => None,
    }
}

/// An empty list with the same memory, and free of what it borrowed.
pub(super) fn recycled<'a>(meshes: Vec<Mesh<'_>>) -> Vec<Mesh<'a>> {
    meshes.into_iter().map_while(|_| None).collect()
}
