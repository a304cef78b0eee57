//! The players' figures: which clips each plays, how fast, and which way it faces.

use game::snapshot::Avatar;
use glam::{Affine3A, Quat, Vec3};
use world::PLAYER_BOX;
use world::mesh::Cue;

use super::figures::Figures;
use crate::scenery::Outfit;

const CLIPS: [&str; 4] = ["idle", "walk", "run", "jump"];
/// Units that the figure covers in two steps, at a walk and at a run.
const STRIDES: [f32; 2] = [56.0, 176.0];
/// The speeds between which a walk becomes a run.
const RUN_FROM: [f32; 2] = [70.0, 170.0];
/// How quickly it takes up a new clip or heading, in parts a second.
const EASE_RATE: f32 = 12.0;

#[derive(Default)]
pub(super) struct Avatars(Vec<Gait>);

impl Avatars {
    /// Lets `seconds` pass. `usual` is the figure before it is given a player's colour.
    pub fn advance(&mut self, avatars: &[Avatar], usual: &Outfit, seconds: f32) {
        self.0.retain(|gait| avatars.iter().any(|avatar| avatar.player == gait.player));
        for avatar in avatars {
            match self.0.iter_mut().find(|gait| gait.player == avatar.player) {
                Some(gait) => gait.advance(avatar, seconds),
                None => self.0.push(Gait::new(usual, avatar)),
            }
        }
    }

    pub fn show(&self, avatar: &Avatar, figures: &mut Figures) {
        let Some(gait) = self.0.iter().find(|gait| gait.player == avatar.player) else { return };
        let transform = match avatar.is_down {
            false => gait.transform(avatar.origin),
            true => {
                gait.transform(avatar.origin + Vec3::Z * 6.0)
                    * Affine3A::from_rotation_y(-90f32.to_radians())
            }
        };
        figures.add(&gait.outfit, transform, &gait.cues());
    }
}

/// How one player's figure is moving.
struct Gait {
    player: Option<u16>,
    outfit: Outfit,
    was_airborne: bool,
    /// The share of each of the clips.
    weights: [f32; 4],
    seconds: f64,
    strides: f32,
    seconds_aloft: f32,
    heading: f32,
}

impl Gait {
    fn new(usual: &Outfit, avatar: &Avatar) -> Self {
        Self {
            player: avatar.player,
            outfit: Outfit::new(usual.figure.clone(), 0, avatar.player.map(jacket_color)),
            was_airborne: avatar.is_airborne,
            weights: [1.0, 0.0, 0.0, 0.0],
            seconds: 0.0,
            strides: 0.0,
            seconds_aloft: 0.0,
            heading: avatar.yaw,
        }
    }

    /// It faces the way that it goes. At rest another player's turns to where they look, but one's
    /// own stays, so that the camera can go round it.
    fn advance(&mut self, avatar: &Avatar, seconds: f32) {
        let Avatar { player, yaw, velocity, is_airborne: airborne, aims, .. } = *avatar;
        let speed = velocity.truncate().length();
        let moving = (speed / 30.0).min(1.0);
        let running = ((speed - RUN_FROM[0]) / (RUN_FROM[1] - RUN_FROM[0])).clamp(0.0, 1.0);
        let goals = match airborne {
            false => [1.0 - moving, moving * (1.0 - running), moving * running, 0.0],
            true => [0.0, 0.0, 0.0, 1.0],
        };
        let ease = 1.0 - (-EASE_RATE * seconds).exp();
        self.weights.iter_mut().zip(goals).for_each(|(now, goal)| *now += (goal - *now) * ease);
        self.seconds += f64::from(seconds);
        let stride = STRIDES[0] + (STRIDES[1] - STRIDES[0]) * running;
        self.strides = (self.strides + speed * seconds / stride).fract();
        let takes_off = airborne && !self.was_airborne;
        self.seconds_aloft = if takes_off { 0.0 } else { self.seconds_aloft + seconds };
        let at_rest = if player.is_some() || aims { yaw } else { self.heading };
        let goal = if moving > 0.5 && !aims {
            velocity.truncate().to_angle().to_degrees()
        } else {
            at_rest
        };
        self.heading += ((goal - self.heading + 180.0).rem_euclid(360.0) - 180.0) * ease;
        self.was_airborne = airborne;
    }

    fn cues(&self) -> [Cue; 4] {
        let mesh = &self.outfit.figure.mesh;
        std::array::from_fn(|n| {
            let clip = mesh.clip(CLIPS[n]).unwrap_or(usize::MAX);
            let stepping = mesh.clips.get(clip).map_or(0.0, |it| it.seconds * self.strides).into();
            let seconds = [self.seconds, stepping, stepping, self.seconds_aloft.into()][n];
            Cue { clip, seconds, looping: CLIPS[n] != "jump", weight: self.weights[n] }
        })
    }

    /// Stands it in the box of a player at `origin`.
    fn transform(&self, origin: Vec3) -> Affine3A {
        let turn = Quat::from_rotation_z(self.heading.to_radians());
        Affine3A::from_rotation_translation(turn, origin + Vec3::Z * PLAYER_BOX.min.z)
    }
}

/// Hues go round by the golden angle, so that those who join one after another differ most.
fn jacket_color(player: u16) -> Vec3 {
    let hue = f32::from(player) * 2.4;
    Vec3::from([0.0, 2.1, 4.2].map(|channel: f32| 0.52 + 0.38 * (hue - channel).cos()))
}
