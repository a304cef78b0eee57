//! A fight as it is seen. Every pose is worked out from the game's state alone, so a frame is the
//! same after a load, and in a picture that is taken with no play before it.

use std::f32::consts::FRAC_PI_2;

use game::cast::{Goods, Role};
use game::combat::{ATTACK_SECONDS, Attack, Doing, EnemyState};
use game::{EYE_HEIGHT, TICK, ticks};
use glam::{Affine3A, Quat, Vec2, Vec3};
use render::{Billboard, Blend, Light, Mesh, Picture};
use smallvec::SmallVec;
use world::mesh::{Cue, Posed};
use world::{Bounds, Placement};

use super::{Moment, Viewer};
use crate::scenery::{Kit, Outfit, sprites};

/// The speeds at which the feet of the clips `walk` and `run` do not slide.
const CLIP_SPEEDS: [f32; 2] = [50.0, 170.0];
/// The seconds in which one clip fades into the next.
const FADE: f32 = 0.12;
/// A model that has no clip to die with falls on its back in this time.
const TOPPLE_SECONDS: f32 = 0.5;
/// From the eye: ahead, left and up.
const MUZZLE: Vec3 = Vec3::new(14.0, -2.6, -2.4);
/// How far the muzzle kicks while it flashes.
const RECOIL: Vec3 = Vec3::new(-1.2, 0.0, 2.2);
const FLASH_SECONDS: f32 = 0.07;
const GLOW_RADIUS: f32 = 180.0;

const FIRE: Vec3 = Vec3::new(1.0, 0.72, 0.36);
const WITCHFIRE: Vec3 = Vec3::new(0.35, 1.0, 0.55);
const WARNING: Vec3 = Vec3::new(1.0, 0.25, 0.12);

/// Something of a fight that can be seen, by its number among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Weapon,
    /// That of another player.
    Sidearm(usize),
    Bolt(usize),
    Bullet(usize),
    Enemy(usize),
    Shrine(usize),
    Pickup(usize),
}

/// Which of the kit's outfits something wears.
#[derive(Clone, Copy)]
enum Look {
    Weapon,
    Enemy { entity: usize },
    Shrine { is_lit: bool },
    Goods(Goods),
}

impl Look {
    fn outfit(self, kit: &Kit) -> Option<&Outfit> {
        match self {
            Self::Weapon => kit.weapon.as_ref(),
            Self::Enemy { entity } => kit.enemy(entity),
            Self::Shrine { is_lit } => kit.shrine[usize::from(is_lit)].as_ref(),
            Self::Goods(Goods::Health) => kit.health.as_ref(),
            Self::Goods(Goods::Ammo) => kit.ammo.as_ref(),
        }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Bolt,
    Spark,
    Flash,
}

pub(super) struct Fray {
    /// Each with whether it is brightened. Its pose is the one of the same number.
    models: Vec<(Look, Affine3A, bool)>,
    /// It only grows, so that their vertices are not allocated again.
    poses: Vec<Posed>,
    /// Each with its place, its width and its colour.
    glows: Vec<(Shape, Vec3, f32, Vec3)>,
    /// One for each [`Shape`].
    pictures: [Picture; 3],
}

impl Default for Fray {
    fn default() -> Self {
        let pictures = [sprites::bolt(), sprites::spark(), sprites::flash()];
        Self { models: Vec::new(), poses: Vec::new(), glows: Vec::new(), pictures }
    }
}

impl Fray {
    /// All that is there to be seen, each with a box that holds its light too.
    pub fn pieces(moment: &Moment, kit: &Kit) -> impl Iterator<Item = (Bounds, Piece)> {
        let (game, state) = (moment.game, &moment.game.state);
        let around = |place: Vec3, reach: f32| Bounds::around([place]).grown(reach);
        let is_held = moment.seen_by != Viewer::Onlooker && state.player.is_tangible();
        let weapon =
            is_held.then_some((around(state.player.eye(moment.blend), 48.0), Piece::Weapon));
        let enemies = state.enemies.iter().zip(0..).filter(|it| it.0.doing != Doing::Absent);
        let bolts = state.enemies.iter().zip(0..).filter_map(|(it, n)| Some((it.bolt?, n)));
        let bullets = state.bullets.iter().zip(0..);
        let pickups = game.cast.pickups.iter().zip(0..).filter(|it| game.lies_there(it.1));
        let peers = game.peers().iter().zip(0..).filter(|it| !game.is_down(it.0.id));
        let fight = (enemies.map(move |(it, n)| (around(it.origin, 72.0), Piece::Enemy(n))))
            .chain(bolts.map(move |(it, n)| (around(it.origin, GLOW_RADIUS), Piece::Bolt(n))))
            .chain(bullets.map(|(it, n)| (Bounds::around([it.from, it.to]), Piece::Bullet(n))))
            .chain(pickups.map(move |(it, n)| (around(it.foot, 40.0), Piece::Pickup(n))))
            .chain(peers.map(move |(it, n)| (around(it.origin, 48.0), Piece::Sidearm(n))))
            .chain(weapon);
        let shrines = kit.shrines.iter().zip(0..);
        (shrines
            .map(move |(it, n)| (around(it.1.translation.into(), GLOW_RADIUS), Piece::Shrine(n))))
        .chain(game.fights().then_some(fight).into_iter().flatten())
    }

    pub fn begin_frame(&mut self) {
        self.models.clear();
        self.glows.clear();
    }

    /// Puts a piece that is in view into this frame.
    pub fn dress(&mut self, moment: &Moment, kit: &Kit, piece: Piece, lights: &mut Vec<Light>) {
        let (game, seconds) = (moment.game, moment.seconds());
        let mut light =
            |position, color| lights.push(Light { position, radius: GLOW_RADIUS, color });
        match piece {
            Piece::Weapon => self.dress_weapon(moment, kit, light),
            Piece::Sidearm(number) => {
                let peer = &game.peers()[number];
                self.show(kit, Look::Weapon, at_the_hip(peer.origin, peer.yaw), false, &[]);
            }
            Piece::Enemy(number) => self.dress_enemy(moment, kit, number, light),
            Piece::Bolt(number) => {
                let Some(bolt) = game.state.enemies[number].bolt else { return };
                let at = |lag: f32| bolt.after(moment.blend - 1.0 - lag);
                for (lag, size) in [(0.0, 20.0), (0.9, 14.0), (1.7, 10.0), (2.4, 6.0)] {
                    self.glows.push((Shape::Bolt, at(lag), size, WITCHFIRE));
                }
                self.glows.push((Shape::Spark, at(0.0), 14.0, Vec3::ONE));
                light(at(0.0), WITCHFIRE * 0.7);
            }
            Piece::Bullet(number) => {
                let bullet = &game.state.bullets[number];
                let (way, length) = (bullet.to - bullet.from).normalize_and_length();
                let flown =
                    length * (bullet.age as f32 - 1.0 + moment.blend) / bullet.flight() as f32;
                // It grows with distance, or it would be lost from sight within a tick or two.
                let size = (2.0 + flown * 0.035).min(16.0);
                for tail in (0..5).map(|it| it as f32).filter(|tail| tail * 7.0 < flown) {
                    let place = bullet.from + way * (flown - tail * 7.0);
                    self.glows.push((Shape::Bolt, place, size * (1.0 - tail * 0.15), FIRE));
                }
            }
            Piece::Shrine(number) => {
                let (entity, transform) = kit.shrines[number];
                let role = game.cast.roles[entity];
                let is_lit =
                    matches!(role, Role::Trigger(id) if game.state.triggers[id.index()].spent);
                self.show(
                    kit,
                    Look::Shrine { is_lit },
                    transform,
                    false,
                    &[("idle", seconds, 1.0)],
                );
                if is_lit {
                    light(transform.transform_point3(Vec3::Z * 48.0), FIRE * 0.8);
                }
            }
            Piece::Pickup(number) => {
                let (pickup, phase) = (game.cast.pickups[number], seconds + number as f64 * 0.9);
                let place = pickup.foot + Vec3::Z * (6.0 + 2.5 * (phase * 2.5).sin() as f32);
                let turn = Quat::from_rotation_z((phase * 1.7 % std::f64::consts::TAU) as f32);
                let transform = Affine3A::from_rotation_translation(turn, place);
                self.show(kit, Look::Goods(pickup.goods), transform, true, &[]);
                let color = if pickup.goods == Goods::Health { WARNING } else { FIRE };
                self.glows.push((Shape::Bolt, place + Vec3::Z * 10.0, 44.0, color * 0.22));
            }
        }
    }

    fn dress_weapon(&mut self, moment: &Moment, kit: &Kit, mut light: impl FnMut(Vec3, Vec3)) {
        let (state, seconds) = (&moment.game.state, moment.seconds());
        let walker = &state.player.walker;
        let speed = walker.ground.map_or(0.0, |_| walker.velocity.length() / 320.0).min(1.0);
        let (sway, bounce) = ((seconds * 9.0).sin() as f32, (seconds * 18.0).cos() as f32);
        let bob = Vec3::new(0.0, 0.22 * sway, -0.12 * (1.0 + bounce)) * speed;
        let eye = Placement::new(moment.camera.position, moment.camera.angles);
        let attack = state.arms.attack.map(|(attack, at)| (attack, moment.seconds_since(at)));
        let clip = match attack.filter(|(attack, age)| *age < attack.ticks() as f32 * TICK) {
            Some((Attack::Shot, age)) => ("shoot", age.into(), 1.0),
            Some((Attack::Swing, age)) => ("melee", age.into(), 1.0),
            _ => ("idle", seconds, 1.0),
        };
        let transform = match moment.seen_by {
            Viewer::Player => Affine3A::from_rotation_translation(eye.rotation, eye.to_world(bob)),
            _ => at_the_hip(state.player.eye(moment.blend) - Vec3::Z * EYE_HEIGHT, walker.yaw),
        };
        self.show(kit, Look::Weapon, transform, false, &[clip]);
        if let Some((Attack::Shot, age @ ..FLASH_SECONDS)) = attack {
            let left = 1.0 - age / FLASH_SECONDS;
            let muzzle = transform.transform_point3(MUZZLE + RECOIL * (1.0 - left));
            self.glows.push((Shape::Flash, muzzle, 4.0 + 4.0 * left, FIRE));
            light(muzzle, FIRE * left);
        }
    }

    fn dress_enemy(
        &mut self,
        moment: &Moment,
        kit: &Kit,
        number: usize,
        mut light: impl FnMut(Vec3, Vec3),
    ) {
        let (game, enemy) = (moment.game, &moment.game.state.enemies[number]);
        let (origin, age) = (enemy.shown(moment.blend), moment.seconds_since(enemy.since));
        let look = Look::Enemy { entity: game.cast.enemies[number].entity.index() };
        let mut turn = Quat::from_rotation_z(enemy.facing.truncate().to_angle());
        let mut foot = origin - Vec3::Z * 24.0;
        if enemy.doing == Doing::Dead
            && let Some(Outfit { figure, .. }) = look.outfit(kit)
            && figure.mesh.clip("die").is_none()
        {
            let tilt = -FRAC_PI_2 * (age / TOPPLE_SECONDS).min(1.0).powi(2);
            turn *= Quat::from_rotation_y(tilt);
            foot.z += figure.rest_bounds.min.x * tilt.sin();
        }
        let transform = Affine3A::from_rotation_translation(turn, foot);
        let faded = (age / FADE).min(1.0);
        let mut clips = clips_of(moment, enemy, enemy.doing, age, faded);
        if faded < 1.0 {
            let (doing, lasted) = enemy.before;
            clips.extend(clips_of(moment, enemy, doing, lasted as f32 * TICK + age, 1.0 - faded));
        }
        // No two breathe in step.
        clips.iter_mut().filter(|it| it.0 == "idle").for_each(|it| it.1 += number as f64 * 0.37);
        let is_struck = enemy.hurt_at.is_some_and(|at| game.state.tick < at + ticks(0.1));
        self.show(kit, look, transform, is_struck, &clips);

        // What is about to strike glows, brighter until it does.
        let wound = age / (ATTACK_SECONDS / 2.0);
        match enemy.doing {
            Doing::Shoot if wound < 1.0 => {
                self.glows.push((Shape::Bolt, enemy.hand(), 6.0 + 22.0 * wound, WITCHFIRE));
                light(enemy.hand(), WITCHFIRE * 0.7 * wound);
            }
            Doing::Melee if wound < 1.0 => {
                light(origin + enemy.facing * 24.0, WARNING * 0.8 * wound)
            }
            _ => {}
        }
    }

    fn show(
        &mut self,
        kit: &Kit,
        look: Look,
        transform: Affine3A,
        is_bright: bool,
        clips: &[Clip],
    ) {
        let Some(mesh) = look.outfit(kit).map(|outfit| &outfit.figure.mesh) else { return };
        let cues = clips.iter().filter_map(|&(name, seconds, weight)| {
            let looping = matches!(name, "idle" | "walk" | "run");
            Some(Cue { clip: mesh.clip(name)?, seconds, looping, weight })
        });
        self.poses.resize_with(self.poses.len().max(self.models.len() + 1), Posed::default);
        mesh.pose(&cues.collect::<SmallVec<[_; 6]>>(), &mut self.poses[self.models.len()]);
        self.models.push((look, transform, is_bright));
    }

    pub fn meshes<'a>(&'a self, kit: &'a Kit) -> impl Iterator<Item = Mesh<'a>> {
        self.models.iter().zip(&self.poses).flat_map(|(&(look, transform, highlight), posed)| {
            let meshes =
                look.outfit(kit).into_iter().flat_map(move |it| it.meshes(posed, transform));
            meshes.map(move |mesh| Mesh { highlight, ..mesh })
        })
    }

    pub fn billboards(&self) -> impl Iterator<Item = Billboard<'_>> {
        self.glows.iter().map(|&(shape, center, width, color)| Billboard {
            center,
            size: Vec2::splat(width),
            picture: &self.pictures[shape as usize],
            color: color.extend(1.0).to_array().map(|part| (part * 255.0) as u8),
            blend: Blend::Add,
        })
    }
}

/// Where the weapon of a player at `origin` is, seen from outside. Its model is made small and near,
/// to be seen from the eye.
fn at_the_hip(origin: Vec3, yaw: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_z(yaw.to_radians()), origin)
        * Affine3A::from_translation(Vec3::new(-6.0, 1.0, 22.0))
        * Affine3A::from_scale(Vec3::splat(2.2))
}

/// A clip's name, the seconds into it, and its share in the pose.
type Clip = (&'static str, f64, f32);

/// The clips of an enemy that has been `doing` something for `age` seconds.
fn clips_of(
    moment: &Moment,
    enemy: &EnemyState,
    doing: Doing,
    age: f32,
    share: f32,
) -> SmallVec<[Clip; 6]> {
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
            return SmallVec::from_slice(&[
                ("idle", moment.seconds(), share * (1.0 - moving)),
                ("walk", walk, share * moving * (1.0 - running)),
                ("run", run, share * moving * running),
            ]);
        }
    };
    SmallVec::from_slice(&[(name, age.into(), share)])
}

impl Moment<'_> {
    fn seconds_since(&self, tick: u32) -> f32 {
        (self.game.state.tick.saturating_sub(tick) as f32 + self.blend) * TICK
    }
}
