//! A fight as it is seen. Every pose is worked out from the game's state alone, so a frame is the
//! same after a load, and in a picture that is taken with no play before it.

use glam::{Quat, Vec3};
use smallvec::{SmallVec, smallvec};
use world::Placement;

use super::{Moment, Viewer};
use crate::cast::{Goods, Keys, Role, floor_under, takes_part};
use crate::combat::{ATTACK_SECONDS, Attack, Bullet, Doing, EnemyState};
use crate::snapshot::{ClipCue, DynamicLight, Glow, GlowShape, Instance, ModelRef, Posture};
use crate::{EYE_HEIGHT, Snapshot, TICK, ticks};

/// The speeds at which the feet of the clips `walk` and `run` do not slide.
const CLIP_SPEEDS: [f32; 2] = [50.0, 170.0];
/// The seconds in which one clip fades into the next.
const FADE: f32 = 0.12;

/// From the eye: ahead, left and up.
const MUZZLE: Vec3 = Vec3::new(14.0, -2.6, -2.4);
/// How far the muzzle kicks while it flashes.
const RECOIL: Vec3 = Vec3::new(-1.2, 0.0, 2.2);
const FLASH_SECONDS: f32 = 0.07;
const GLOW_RADIUS: f32 = 180.0;

const FIRE: Vec3 = Vec3::new(1.0, 0.72, 0.36);
const WITCHFIRE: Vec3 = Vec3::new(0.35, 1.0, 0.55);
const WARNING: Vec3 = Vec3::new(1.0, 0.25, 0.12);

impl Moment<'_> {
    pub(super) fn show_shrines(&self, snapshot: &mut Snapshot) {
        let level = &self.game.level;
        for (number, entity) in level.entities.iter().enumerate() {
            let is_trigger = matches!(self.game.cast.roles[number], Role::Trigger(_));
            if !(is_trigger && entity.classname() == "info_checkpoint" && takes_part(entity)) {
                continue;
            }
            let (foot, is_lit) = (floor_under(level, entity.place()), self.is_spent(number));
            let model = ModelRef::BuiltIn(if is_lit { "shrine_lit" } else { "shrine" });
            snapshot.instances.push(Instance {
                angles: Vec3::Y * entity.yaw(),
                posture: playing("idle", self.seconds()),
                ..Instance::new(model, foot)
            });
            if is_lit {
                light(snapshot, foot + Vec3::Z * 48.0, FIRE * 0.8);
            }
        }
    }

    pub(super) fn show_fight(&self, snapshot: &mut Snapshot) {
        let (game, state) = (self.game, &self.game.state);
        if self.seen_by != Viewer::Onlooker && state.player.is_tangible() {
            self.show_weapon(snapshot);
        }
        let standing = game.peers().iter().filter(|peer| !game.is_down(peer.id));
        snapshot.instances.extend(standing.map(|peer| at_the_hip(peer.origin, peer.yaw)));
        for (number, enemy) in state.enemies.iter().enumerate() {
            if let Some(bolt) = enemy.bolt {
                let at = |lag: f32| bolt.after(self.blend - 1.0 - lag);
                for (lag, size) in [(0.0, 20.0), (0.9, 14.0), (1.7, 10.0), (2.4, 6.0)] {
                    glow(snapshot, GlowShape::Bolt, at(lag), size, WITCHFIRE);
                }
                glow(snapshot, GlowShape::Spark, at(0.0), 14.0, Vec3::ONE);
                light(snapshot, at(0.0), WITCHFIRE * 0.7);
            }
            if enemy.doing != Doing::Absent {
                self.show_enemy(number, snapshot);
            }
        }
        for bullet in &state.bullets {
            self.show_bullet(bullet, snapshot);
        }
        for number in (0..game.cast.pickups.len()).filter(|&number| game.lies_there(number)) {
            self.show_pickup(number, snapshot);
        }
    }

    fn show_bullet(&self, bullet: &Bullet, snapshot: &mut Snapshot) {
        let (way, length) = (bullet.to - bullet.from).normalize_and_length();
        let flown = length * (bullet.age as f32 - 1.0 + self.blend) / bullet.flight() as f32;
        // It grows with distance, or it would be lost from sight within a tick or two.
        let size = (2.0 + flown * 0.035).min(16.0);
        for tail in (0..5).map(|it| it as f32).filter(|tail| tail * 7.0 < flown) {
            let place = bullet.from + way * (flown - tail * 7.0);
            glow(snapshot, GlowShape::Bolt, place, size * (1.0 - tail * 0.15), FIRE);
        }
    }

    fn show_pickup(&self, number: usize, snapshot: &mut Snapshot) {
        let (pickup, phase) =
            (self.game.cast.pickups[number], self.seconds() + number as f64 * 0.9);
        let place = pickup.foot + Vec3::Z * (6.0 + 2.5 * (phase * 2.5).sin() as f32);
        let (model, color) = match pickup.goods {
            Goods::Health => ("health", WARNING),
            Goods::Ammo => ("ammo", FIRE),
        };
        snapshot.instances.push(Instance {
            angles: Vec3::Y * ((phase * 1.7).to_degrees() % 360.0) as f32,
            posture: Posture::Clips(SmallVec::new()),
            highlight: true,
            ..Instance::new(ModelRef::BuiltIn(model), place)
        });
        glow(snapshot, GlowShape::Bolt, place + Vec3::Z * 10.0, 44.0, color * 0.22);
    }

    fn show_weapon(&self, snapshot: &mut Snapshot) {
        let (state, seconds) = (&self.game.state, self.seconds());
        let walker = &state.player.walker;
        let speed = walker.ground.map_or(0.0, |_| walker.velocity.length() / 320.0).min(1.0);
        let (sway, bounce) = ((seconds * 9.0).sin() as f32, (seconds * 18.0).cos() as f32);
        let bob = Vec3::new(0.0, 0.22 * sway, -0.12 * (1.0 + bounce)) * speed;
        let attack = state.arms.attack.map(|(attack, at)| (attack, self.seconds_since(at)));
        let posture = match attack.filter(|(attack, age)| *age < attack.ticks() as f32 * TICK) {
            Some((Attack::Shot, age)) => playing("shoot", age.into()),
            Some((Attack::Swing, age)) => playing("melee", age.into()),
            _ => playing("idle", seconds),
        };
        let weapon = if self.seen_by == Viewer::Player {
            let origin = Placement::new(self.eye.position, self.eye.angles).to_world(bob);
            Instance {
                angles: self.eye.angles,
                ..Instance::new(ModelRef::BuiltIn("weapon"), origin)
            }
        } else {
            at_the_hip(state.player.eye(self.blend) - Vec3::Z * EYE_HEIGHT, walker.yaw)
        };
        if let Some((Attack::Shot, age @ ..FLASH_SECONDS)) = attack {
            let left = 1.0 - age / FLASH_SECONDS;
            let muzzle = weapon.transform().transform_point3(MUZZLE + RECOIL * (1.0 - left));
            glow(snapshot, GlowShape::Flash, muzzle, 4.0 + 4.0 * left, FIRE);
            light(snapshot, muzzle, FIRE * left);
        }
        snapshot.weapon = Some(Instance { posture, ..weapon });
    }

    fn show_enemy(&self, number: usize, snapshot: &mut Snapshot) {
        let (game, enemy) = (self.game, &self.game.state.enemies[number]);
        let (origin, age) = (enemy.shown(self.blend), self.seconds_since(enemy.since));
        let faded = (age / FADE).min(1.0);
        let mut clips = clips_of(self, enemy, enemy.doing, age, faded);
        if faded < 1.0 {
            let (doing, lasted) = enemy.before;
            clips.extend(clips_of(self, enemy, doing, lasted as f32 * TICK + age, 1.0 - faded));
        }
        // No two breathe in step.
        for cue in clips.iter_mut().filter(|cue| cue.clip == "idle") {
            cue.seconds += number as f64 * 0.37;
        }
        let model = ModelRef::OfEntity(game.cast.enemies[number].entity.index());
        snapshot.instances.push(Instance {
            angles: Vec3::Y * enemy.facing.truncate().to_angle().to_degrees(),
            posture: Posture::Clips(clips),
            highlight: enemy.hurt_at.is_some_and(|at| game.state.tick < at + ticks(0.1)),
            ..Instance::new(model, origin - Vec3::Z * 24.0)
        });

        // What is about to strike glows, brighter until it does.
        let wound = age / (ATTACK_SECONDS / 2.0);
        match enemy.doing {
            Doing::Shoot if wound < 1.0 => {
                glow(snapshot, GlowShape::Bolt, enemy.hand(), 6.0 + 22.0 * wound, WITCHFIRE);
                light(snapshot, enemy.hand(), WITCHFIRE * 0.7 * wound);
            }
            Doing::Melee if wound < 1.0 => {
                light(snapshot, origin + enemy.facing * 24.0, WARNING * 0.8 * wound)
            }
            _ => {}
        }
    }
}

fn glow(snapshot: &mut Snapshot, shape: GlowShape, position: Vec3, width: f32, color: Vec3) {
    let color = color.extend(1.0).to_array().map(|part| (part * 255.0) as u8);
    snapshot.glows.push(Glow { shape, position, width, color });
}

fn light(snapshot: &mut Snapshot, position: Vec3, color: Vec3) {
    snapshot.lights.push(DynamicLight { position, radius: GLOW_RADIUS, color });
}

fn playing(clip: &'static str, seconds: f64) -> Posture {
    Posture::Clips(smallvec![ClipCue { clip, seconds, weight: 1.0 }])
}

/// The weapon of a player at `origin`, seen from outside. Its model is made small and near, to be
/// seen from the eye.
fn at_the_hip(origin: Vec3, yaw: f32) -> Instance {
    let hip = origin + Quat::from_rotation_z(yaw.to_radians()) * Vec3::new(-6.0, 1.0, 22.0);
    Instance {
        angles: Vec3::Y * yaw,
        scale: 2.2,
        posture: Posture::Clips(SmallVec::new()),
        ..Instance::new(ModelRef::BuiltIn("weapon"), hip)
    }
}

/// The clips of an enemy that has been `doing` something for `age` seconds.
fn clips_of(
    moment: &Moment,
    enemy: &EnemyState,
    doing: Doing,
    age: f32,
    share: f32,
) -> SmallVec<[ClipCue; 6]> {
    let cue = |clip, seconds, weight| ClipCue { clip, seconds, weight };
    let name = match doing {
        Doing::Melee => "melee",
        Doing::Shoot => "shoot",
        Doing::Flinch => "flinch",
        Doing::Dead => "die",
        _ => {
            let moving = (enemy.pace / 30.0).min(1.0);
            let running = ((enemy.pace - 70.0) / 30.0).clamp(0.0, 1.0);
            let walked = enemy.walked + enemy.pace * TICK * moment.blend;
            let [walk, run] = CLIP_SPEEDS.map(|speed| f64::from(walked / speed));
            return smallvec![
                cue("idle", moment.seconds(), share * (1.0 - moving)),
                cue("walk", walk, share * moving * (1.0 - running)),
                cue("run", run, share * moving * running),
            ];
        }
    };
    smallvec![cue(name, age.into(), share)]
}
