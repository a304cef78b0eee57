//! What the client plays out alone: flashes of light, beams, and the particles of an impact.

use game::Snapshot;
use game::snapshot::{DynamicLight, Instance, ModelRef, Name};
use glam::Vec3;
use world::Palette;

use super::particles::{Particles, Trail};
use crate::protocol::{self, Impact, TempEntity};

/// The model of each kind of beam.
pub(super) const BEAMS: [&str; 4] =
    ["progs/bolt.mdl", "progs/bolt2.mdl", "progs/bolt3.mdl", "progs/beam.mdl"];
/// The length of those models.
const BEAM_PIECE: f32 = 30.0;
const MAX_BEAMS: usize = 32;
const MAX_FLASHES: usize = 64;

/// A light that lasts for a moment.
#[derive(Clone, Copy)]
pub(super) struct Flash {
    /// An entity has only one at a time.
    pub entity: Option<u16>,
    pub position: Vec3,
    pub radius: f32,
    pub until: f64,
    /// Units of radius in a second.
    pub shrinks: f32,
}

impl Flash {
    pub fn new(position: Vec3, radius: f32, until: f64) -> Self {
        Self { entity: None, position, radius, until, shrinks: 0.0 }
    }
}

struct Beam {
    model: Name,
    entity: u16,
    ends: [Vec3; 2],
    until: f64,
}

#[derive(Default)]
pub(super) struct Effects {
    pub particles: Particles,
    flashes: Vec<Flash>,
    beams: Vec<Beam>,
}

impl Effects {
    /// Gives the sound that it makes, and where.
    pub fn begin(&mut self, effect: TempEntity, now: f64) -> Option<(&'static str, Vec3)> {
        const BANG: &str = "weapons/r_exp3.wav";
        let fireball = |at| Flash { shrinks: 300.0, ..Flash::new(at, 350.0, now + 0.5) };
        let (impact, at) = match effect {
            TempEntity::Impact(impact, at) => (impact, at),
            TempEntity::ColoredExplosion { origin, first_color, colors } => {
                self.particles.colored_explosion(origin, first_color, colors);
                self.flash(fireball(origin));
                return Some((BANG, origin));
            }
            TempEntity::Beam { kind, entity, start, end } => {
                self.beams.retain(|beam| beam.entity != entity && beam.until > now);
                if self.beams.len() < MAX_BEAMS {
                    let model = BEAMS[usize::from(kind) % BEAMS.len()].into();
                    self.beams.push(Beam { model, entity, ends: [start, end], until: now + 0.2 });
                }
                return None;
            }
        };
        let ricochet = match self.particles.random.u8(..15) {
            0 => "weapons/ric1.wav",
            1 => "weapons/ric2.wav",
            2 => "weapons/ric3.wav",
            _ => "weapons/tink1.wav",
        };
        let mut puff = |color, count, sound| {
            self.particles.puff(at, Vec3::ZERO, color, count);
            sound
        };
        let sound = match impact {
            Impact::Spike => puff(0, 10, Some(ricochet)),
            Impact::SuperSpike => puff(0, 20, Some(ricochet)),
            Impact::Gunshot => puff(0, 20, None),
            Impact::WizardSpike => puff(20, 30, Some("wizard/hit.wav")),
            Impact::KnightSpike => puff(226, 20, Some("hknight/hit.wav")),
            Impact::Explosion => {
                self.particles.explosion(at);
                self.flash(fireball(at));
                Some(BANG)
            }
            Impact::TarExplosion => {
                self.particles.tar_explosion(at);
                Some(BANG)
            }
            Impact::LavaSplash => {
                self.particles.lava_splash(at);
                None
            }
            Impact::Teleport => {
                self.particles.teleport_splash(at);
                None
            }
        };
        sound.map(|sound| (sound, at))
    }

    pub fn flash(&mut self, flash: Flash) {
        self.flashes.retain(|other| flash.entity.is_none() || other.entity != flash.entity);
        self.flashes.drain(..self.flashes.len().saturating_sub(MAX_FLASHES - 1));
        self.flashes.push(flash);
    }

    /// Shows an entity's `effects`, for one frame of `seconds`.
    pub fn glow(
        &mut self,
        effects: protocol::Effects,
        origin: Vec3,
        time: f64,
        seconds: f32,
        snapshot: &mut Snapshot,
    ) {
        use protocol::Effects as Bit;
        if effects.contains(Bit::BRIGHT_FIELD) && seconds > 0.0 {
            self.particles.swarm(origin, time as f32);
        }
        for (bit, radius, color) in [
            (Bit::BRIGHT_LIGHT, 400.0, Vec3::ONE),
            (Bit::DIM_LIGHT, 200.0, Vec3::ONE),
            (Bit::QUAD_LIGHT, 200.0, Vec3::new(0.25, 0.25, 1.0)),
            (Bit::PENTAGRAM_LIGHT, 200.0, Vec3::new(1.0, 0.25, 0.25)),
        ] {
            if effects.contains(bit) {
                snapshot.lights.push(light(
                    origin,
                    radius + self.particles.random.f32() * 32.0,
                    color,
                ));
            }
        }
    }

    pub fn trail(&mut self, trail: Trail, way: [Vec3; 2], snapshot: &mut Snapshot) {
        self.particles.trail(trail, way);
        if trail == Trail::Rocket {
            snapshot.lights.push(light(way[1], 200.0, Vec3::ONE));
        }
    }

    /// A beam of the `viewer`'s own starts where they are now.
    pub fn show(
        &mut self,
        origin: Vec3,
        viewer: u16,
        seconds: f32,
        gravity: f32,
        palette: &Palette,
        snapshot: &mut Snapshot,
    ) {
        let time = snapshot.time;
        self.flashes.retain(|flash| flash.until > time && flash.radius > 0.0);
        for flash in &mut self.flashes {
            snapshot.lights.push(light(flash.position, flash.radius, Vec3::ONE));
            flash.radius -= flash.shrinks * seconds;
        }
        for beam in self.beams.iter().filter(|beam| beam.until > time) {
            let start = if beam.entity == viewer { origin } else { beam.ends[0] };
            let (way, length) = (beam.ends[1] - start).normalize_and_length();
            let [pitch, yaw] = [-way.z.asin(), way.y.atan2(way.x)].map(f32::to_degrees);
            for piece in 0..((length / BEAM_PIECE).ceil() as u32).min(256) {
                let place = start + way * (piece as f32 * BEAM_PIECE);
                let angles = Vec3::new(pitch, yaw, self.particles.random.f32() * 360.0);
                snapshot.instances.push(Instance {
                    angles,
                    ..Instance::new(ModelRef::Named(beam.model.clone()), place)
                });
            }
        }
        self.particles.show(seconds, gravity, palette, snapshot);
    }
}

/// In Quake a light is as bright, close by, as it is wide.
fn light(position: Vec3, radius: f32, color: Vec3) -> DynamicLight {
    DynamicLight { position, radius, color: color * (radius / 170.0) }
}
