//! The player's view: bob, roll and kick, the weapon in hand, and the colours of pain and of water.

use game::Snapshot;
use game::snapshot::{Eye, Warp};
use glam::Vec3;
use world::Contents;

use super::Visit;
use super::entities::{Stepped, instance};
use super::status_bar::item;
use crate::angles;
use crate::console::Console;
use crate::protocol::EntityState;

/// The weapon is drawn this much smaller and nearer, which looks the same but keeps it out of walls.
const WEAPON_SCALE: f32 = 0.3;
const KICK_SECONDS: f64 = 0.5;

#[derive(Default)]
pub(super) struct Feelings {
    /// Each is how much of the picture its colour takes, in 255ths.
    pub bonus: f32,
    pain: f32,
    pain_color: [f32; 3],
    pub hurt_at: Option<f64>,
    /// Degrees of pitch and of roll, from the last blow.
    kick: Vec3,
    /// The height that the eye glides up a stair from.
    height: f32,
    /// With its model.
    weapon_pose: (u16, Stepped<u16>),
}

impl Feelings {
    /// `way` leads from the player to what has hurt them.
    pub fn hurt(&mut self, armor: u8, blood: u8, way: Vec3, gaze: Vec3, now: f64) {
        let force = ((f32::from(armor) + f32::from(blood)) / 2.0).max(10.0);
        self.pain = (self.pain + 3.0 * force).min(150.0);
        self.pain_color = match armor {
            0 => [255.0, 0.0, 0.0],
            _ if armor > blood => [200.0, 100.0, 100.0],
            _ => [220.0, 50.0, 50.0],
        };
        let ([forward, right, _], way) = (angles::axes(gaze.with_x(0.0)), way.normalize_or_zero());
        (self.kick, self.hurt_at) =
            (Vec3::new(way.dot(forward), 0.0, way.dot(right)) * force * 0.6, Some(now));
    }
}

impl Visit {
    pub(super) fn show_eye(
        &mut self,
        origin: Vec3,
        gaze: Vec3,
        blend: f32,
        seconds: f32,
        console: &Console,
        snapshot: &mut Snapshot,
    ) {
        let (time, player, earlier) = (snapshot.time, self.player, self.earlier_player);
        let velocity = earlier.velocity.lerp(player.velocity, blend);
        let fov = Some(console.number("fov").clamp(10.0, 170.0)).filter(|&fov| fov != 90.0);
        snapshot.speed = velocity.length();
        if self.interlude.is_some() {
            let angles = self.entities.angles_of(self.viewer) + sway(time);
            snapshot.eye = Eye { position: origin, angles, fov };
            return self.show_tint(seconds, snapshot);
        }
        let height = &mut self.feelings.height;
        let climbs = player.on_ground && origin.z > *height && *height != 0.0;
        *height = if climbs {
            (*height + 80.0 * seconds).clamp(origin.z - 12.0, origin.z)
        } else {
            origin.z
        };
        let swing = 0.3 + 0.7 * (time / 0.6 * std::f64::consts::TAU).sin() as f32;
        let bob =
            (velocity.truncate().length() * console.number("cl_bob") * swing).clamp(-7.0, 4.0);
        let head = origin.with_z(*height + player.view_height + bob);

        let since_blow = self.feelings.hurt_at.map_or(KICK_SECONDS, |at| time - at);
        let mut angles =
            gaze + self.feelings.kick * (1.0 - since_blow / KICK_SECONDS).clamp(0.0, 1.0) as f32;
        angles +=
            sway(time) * console.number("v_idlescale") + earlier.punch.lerp(player.punch, blend);
        angles.z = if player.health > 0 {
            angles.z + angles::lean(gaze.with_x(0.0), velocity)
        } else {
            80.0
        };
        // Just off the grid, so that the eye is never in the plane of the water.
        let position = head + 1.0 / 32.0;
        snapshot.eye = Eye { position, angles, fov };

        let (model, pose) = &mut self.feelings.weapon_pose;
        if std::mem::replace(model, player.weapon_model) != player.weapon_model {
            *pose = Stepped::steady(player.weapon_frame);
        }
        pose.follow(player.weapon_frame, time);
        let is_shown = player.health > 0
            && player.items & item::INVISIBILITY == 0
            && console.number("r_drawviewmodel") != 0.0;
        if is_shown
            && let Some(model) = self.models.get(usize::from(player.weapon_model).wrapping_sub(1))
        {
            let offset = angles::axes(gaze)[0] * bob * 0.4 + Vec3::Z * 2.0;
            let state = EntityState {
                origin: position + offset * WEAPON_SCALE,
                angles: gaze.with_x(-gaze.x),
                frame: player.weapon_frame,
                alpha: player.weapon_alpha,
                scale: WEAPON_SCALE,
                ..EntityState::default()
            };
            snapshot.weapon = instance(model, &state, (pose.from, pose.part(time, 0.1)), 0, time);
        }
        self.show_tint(seconds, snapshot);
    }

    fn show_tint(&mut self, seconds: f32, snapshot: &mut Snapshot) {
        let contents = self.level.contents_at(snapshot.eye.position);
        let liquids = [
            (Contents::LAVA, ([255.0, 80.0, 0.0], 150.0)),
            (Contents::SLIME, ([0.0, 25.0, 5.0], 150.0)),
            (Contents::WATER, ([130.0, 80.0, 50.0], 128.0)),
        ];
        let powers = [
            (item::QUAD, ([0.0, 0.0, 255.0], 30.0)),
            (item::SUIT, ([0.0, 255.0, 0.0], 20.0)),
            (item::INVISIBILITY, ([100.0; 3], 100.0)),
            (item::INVULNERABILITY, ([255.0, 255.0, 0.0], 30.0)),
        ];
        let liquid = liquids.into_iter().find(|it| contents.contains(it.0)).map(|it| it.1);
        let power = powers.into_iter().find(|it| self.player.items & it.0 != 0).map(|it| it.1);
        let Feelings { pain, pain_color, bonus, .. } = &mut self.feelings;
        let layers =
            [liquid, Some((*pain_color, *pain)), Some(([215.0, 186.0, 69.0], *bonus)), power];
        let (mut color, mut cover) = (Vec3::ZERO, 0.0);
        for (layer, amount) in layers.into_iter().flatten().filter(|layer| layer.1 > 0.0) {
            cover += amount / 255.0 * (1.0 - cover);
            color = color.lerp(layer.into(), amount / 255.0 / cover);
        }
        snapshot.tint = color.extend(cover * 255.0).to_array().map(|part| part as u8);
        snapshot.warp = if liquid.is_some() { Warp::Underwater } else { Warp::None };
        (*pain, *bonus) = ((*pain - 150.0 * seconds).max(0.0), (*bonus - 100.0 * seconds).max(0.0));
    }
}

/// The slow drift of an eye that is at rest, in degrees.
fn sway(time: f64) -> Vec3 {
    Vec3::new(
        0.3 * time.sin() as f32,
        0.3 * (2.0 * time).sin() as f32,
        0.1 * (0.5 * time).sin() as f32,
    )
}
