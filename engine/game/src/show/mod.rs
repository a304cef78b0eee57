//! Our own game as a [`Snapshot`].

mod audio;
mod camera;
mod combat;
mod hud;

use glam::{Vec2, Vec3};
use world::{Contents, Id, Sweep};

pub use self::audio::SOUNDS;
pub use self::camera::Rig;
use crate::cast::{Action, Mover, Role};
use crate::snapshot::{
    Avatar, Burst, DynamicLight, Eye, Glow, GlowShape, Instance, ModelRef, Posture, Warp,
};
use crate::{Body, EYE_HEIGHT, Effect, Event, Simulation, Snapshot, TICK, ticks};

const KEY_GLOW_RADIUS: f32 = 140.0;
const MAX_BURSTS: usize = 48;
/// No burst lasts longer.
const BURST_SECONDS: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// The player, through their own eyes.
    Player,
    /// The player, from outside.
    Follower,
    /// No one who plays: there is no avatar, highlight or pain.
    Onlooker,
}

/// What is shown of a game but is no part of its state: the camera, and puffs of particles.
#[derive(Default)]
pub struct Presenter {
    pub rig: Rig,
    /// Each with the tick at which it began.
    bursts: Vec<(Effect, Vec3, u32)>,
}

impl Presenter {
    /// Lets `seconds` pass, in which the game's events took place. Their sounds go to `snapshot`.
    pub fn advance(&mut self, game: &Simulation, seconds: f32, snapshot: &mut Snapshot) {
        let (tick, player) = (game.state.tick, &game.state.player);
        self.rig.advance(game, seconds);
        self.bursts.retain(|&(.., began)| (began..began + ticks(BURST_SECONDS)).contains(&tick));
        for event in &game.events {
            if let Event::Effect(effect, place) = *event {
                self.bursts.push((effect, place, tick));
            }
        }
        self.bursts.drain(..self.bursts.len().saturating_sub(MAX_BURSTS));
        audio::note_events(game, &mut snapshot.audio);
        snapshot.audio.listener = player.eye(1.0);
        snapshot.audio.yaw = self.rig.side_yaw().unwrap_or(player.walker.yaw);
    }

    /// The game as its player sees it, looking along `gaze`: pitch, then yaw.
    pub fn show(&mut self, game: &Simulation, blend: f32, gaze: Vec2, snapshot: &mut Snapshot) {
        let (eye, seen_by) = self.rig.eye(game, blend, gaze);
        let moment = Moment { game, blend, eye, seen_by };
        moment.show(snapshot);
        snapshot.bursts.extend(self.bursts.iter().map(|&(effect, position, began)| Burst {
            effect,
            position,
            age: moment.seconds_since(began),
            seed: began,
        }));
        snapshot.hud = hud::of(&moment, self.rig.side_yaw().is_none());
    }
}

/// A game at one instant, seen from one place.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub game: &'a Simulation,
    /// How far it is from the last tick but one to the last, from 0 to 1.
    pub blend: f32,
    pub eye: Eye,
    pub seen_by: Viewer,
}

impl Moment<'_> {
    /// Fills in all that is seen, but for the HUD.
    pub fn show(&self, snapshot: &mut Snapshot) {
        let state = &self.game.state;
        snapshot.clear();
        (snapshot.time, snapshot.eye, snapshot.tint) = (self.seconds(), self.eye, self.tint());
        snapshot.speed = state.player.walker.velocity.length();
        snapshot.styles.extend(self.game.light_styles());
        snapshot.warp = match state.meter.distortion() {
            strength if strength > 0.0 && self.seen_by != Viewer::Onlooker => {
                Warp::Deterioration(strength)
            }
            _ => Warp::None,
        };
        self.show_movers(snapshot);
        self.show_keys(snapshot);
        self.show_decor(snapshot);
        self.show_avatars(snapshot);
        self.show_shrines(snapshot);
        if self.game.fights() {
            self.show_fight(snapshot);
        }
    }

    /// The time since the level began.
    fn seconds(&self) -> f64 {
        (f64::from(self.game.state.tick) + f64::from(self.blend)) * f64::from(TICK)
    }

    fn seconds_since(&self, tick: u32) -> f32 {
        (self.game.state.tick.saturating_sub(tick) as f32 + self.blend) * TICK
    }

    fn show_movers(&self, snapshot: &mut Snapshot) {
        let (movers, state) = (&self.game.cast.movers, &self.game.state);
        let usable_team: Option<Id<Mover>> = match self.game.usable() {
            Some(Body::Mover(used)) if self.seen_by != Viewer::Onlooker => {
                Some(movers[used].leader)
            }
            _ => None,
        };
        for id in movers.ids().filter(|id| state.movers[id.index()].present) {
            let (mover, pose) = (&movers[id], self.game.mover_pose(id, self.blend));
            snapshot.instances.extend(mover.model.map(|model| Instance {
                angles: pose.angles,
                posture: Posture::frame(state.movers[id.index()].lit.into()),
                alpha: mover.alpha * mover.guise.opacity(state.meter.felt()),
                additive: mover.additive,
                highlight: usable_team == Some(mover.leader),
                ..Instance::new(ModelRef::Brush(model), pose.origin)
            }));
            if let Some(glow) = mover.glow {
                let color = glow.color * snapshot.styles.get(glow.style).copied().unwrap_or(1.0);
                let light = DynamicLight { position: pose.origin, radius: glow.radius, color };
                snapshot.lights.push(light);
            }
        }
    }

    fn show_keys(&self, snapshot: &mut Snapshot) {
        let cast = &self.game.cast;
        let bob = Vec3::Z * (4.0 + 3.0 * (self.seconds() * 2.5).sin() as f32);
        for (trigger, state) in cast.triggers.iter().zip(&self.game.state.triggers) {
            if let (&Action::GiveKey(key), Some(volume)) = (&trigger.action, trigger.volume)
                && !state.spent
            {
                let [_, red, green, blue] = cast.key_color(key).to_be_bytes();
                let (position, color) = (volume.center() + bob, [red, green, blue, 255]);
                snapshot.glows.push(Glow { shape: GlowShape::Key, position, width: 32.0, color });
                let color = Vec3::from([red, green, blue].map(f32::from)) / 400.0;
                snapshot.lights.push(DynamicLight { position, radius: KEY_GLOW_RADIUS, color });
            }
        }
    }

    fn show_decor(&self, snapshot: &mut Snapshot) {
        let (game, decor) = (self.game, snapshot.decor.get_or_insert_default());
        decor.taken.clear();
        decor.taken.extend((0..game.cast.roles.len()).filter(|&entity| self.is_spent(entity)));
        if decor.switched != game.state.switched {
            decor.switched.clone_from(&game.state.switched);
        }
        (decor.has_fight, decor.second_look) = (game.fights(), game.state.meter.shift());
    }

    fn is_spent(&self, entity: usize) -> bool {
        let triggers = &self.game.state.triggers;
        matches!(self.game.cast.roles[entity], Role::Trigger(id) if triggers[id.index()].spent)
    }

    fn show_avatars(&self, snapshot: &mut Snapshot) {
        let (game, player) = (self.game, &self.game.state.player);
        let own = Avatar {
            player: None,
            name: None,
            // It follows the eye, which glides up stairs.
            origin: match player.is_alive() {
                true => player.eye(self.blend) - Vec3::Z * EYE_HEIGHT,
                false => player.walker.origin,
            },
            yaw: player.walker.yaw,
            velocity: player.walker.velocity,
            is_airborne: player.walker.ground.is_none(),
            aims: game.fights(),
            is_down: !player.is_alive(),
            is_shown: self.seen_by == Viewer::Follower,
        };
        for peer in game.peers() {
            let head = peer.origin + Vec3::Z * EYE_HEIGHT;
            let sight = Sweep::ray(self.eye.position, head, Contents::SOLID);
            snapshot.avatars.push(Avatar {
                player: Some(peer.id),
                name: (!game.solids().trace(&sight).0.hit()).then(|| peer.name.clone()),
                origin: peer.origin,
                yaw: peer.yaw,
                velocity: peer.velocity,
                is_airborne: peer.airborne,
                aims: own.aims,
                is_down: game.is_down(peer.id),
                is_shown: true,
            });
        }
        snapshot.avatars.push(own);
    }

    /// The colour of pain, or of the liquid that the eye is in.
    fn tint(&self) -> [u8; 4] {
        let state = &self.game.state;
        let since_hurt = match state.player.hurt_at {
            Some(at) if self.seen_by != Viewer::Onlooker => Some(state.tick - at),
            _ => None,
        };
        match (since_hurt, self.game.solids().contents(self.eye.position)) {
            (Some(_), _) if !state.player.is_alive() => [120, 0, 0, 130],
            (_, liquid) if liquid.contains(Contents::LAVA) => [255, 80, 0, 150],
            (Some(age), _) if age < ticks(0.4) => [200, 0, 0, (90 - 90 * age / ticks(0.4)) as u8],
            (_, liquid) if liquid.contains(Contents::SLIME) => [10, 60, 10, 130],
            (_, liquid) if liquid.contains(Contents::WATER) => [30, 70, 100, 90],
            _ => [0; 4],
        }
    }
}
