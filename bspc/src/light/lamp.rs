//! Lights that shine from a point, and how they fade.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::facet::MAIN_CHANNEL;
use super::lanes::{Wide, Wide3, lanes_of, only};
use super::lightmap::Role;
use super::projector::Projector;
use super::settings::DirtCurve;

/// Light this dim is not worth a ray. A luxel's step is 1 or 2, and a hundred lamps may add up.
pub const GATE: f32 = 0.01;
/// The distance at which an inverse falloff gives a light's own value.
const UNIT_DISTANCE: f32 = 128.0;
/// Nearer than this, a piece of a glowing face gets no brighter.
const HOT_SPOT: f32 = 16.0;
/// A cosine this far below zero is still a graze, and not from behind.
pub const GRAZING: f32 = -0.01;

/// What a lamp and a light from the sky have in common.
#[derive(Clone, Copy)]
pub struct Glow {
    pub color: Vec3,
    /// Above zero; `role` says if it is taken away.
    pub power: f32,
    pub role: Role,
    pub style: u8,
    /// How much the angle of incidence counts, from 0 to 1.
    pub angle_scale: f32,
    pub dirt: Option<DirtCurve>,
    /// The share of it that bounces.
    pub bounce: f32,
}

impl Glow {
    /// A steady light of `value`, which may be negative.
    pub fn new(color: Vec3, value: f32, angle_scale: f32, dirt: Option<DirtCurve>) -> Self {
        let role = if value < 0.0 { Role::Shade } else { Role::Light };
        Self { color, power: value.abs(), role, style: 0, angle_scale, dirt, bounce: 1.0 }
    }

    /// The share that a surface takes of light that meets it at this cosine.
    #[inline(always)]
    pub fn incidence<S: Simd>(&self, cosine: Wide<S>) -> Wide<S> {
        cosine.max(0.0) * self.angle_scale + (1.0 - self.angle_scale)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Falloff {
    Linear,
    Inverse,
    InverseSquare,
    /// Inverse square from farther back, with no glare near the lamp.
    SoftInverseSquare,
    None,
    /// A piece of a glowing face.
    Area,
}

/// The directions in which a lamp shines.
#[derive(Clone, Copy)]
pub enum Spread {
    Everywhere,
    /// With the cosines at which it ends, and within which it is full.
    Cone {
        axis: Vec3,
        outer: f32,
        inner: f32,
    },
    /// The same, and dimmer by the cosine too, as Half-Life's spots are.
    Beam {
        axis: Vec3,
        outer: f32,
        inner: f32,
    },
    /// Forwards from a face; `sideways` is the share that is left along the face.
    Lobe {
        axis: Vec3,
        sideways: f32,
    },
}

/// A piece of a glowing face is one lamp from afar, and many from near by. Between `radius` from its
/// centre and twice that, the one fades into the others.
#[derive(Clone, Copy)]
pub struct Handover {
    pub center: Vec3,
    pub radius: f32,
    pub is_near: bool,
}

#[derive(Clone, Copy)]
pub struct Lamp {
    pub handover: Option<Handover>,
    /// Where it is dimmer than the first it shines with that strength, as far as it is brighter
    /// than the second. See [`thin_out_far_light`].
    pub stand_in: [f32; 2],
    pub glow: Glow,
    pub origin: Vec3,
    pub falloff: Falloff,
    /// Multiplies the distance from it.
    pub distance_scale: f32,
    pub spread: Spread,
    /// It lights the backs of faces too.
    pub bleeds: bool,
    /// There is no dirt within the first distance, and all of it beyond the second.
    pub dirt_radii: Option<[f32; 2]>,
    pub projector: Option<Projector>,
    pub channels: u32,
    pub shadow_channels: u32,
}

impl Lamp {
    pub fn new(glow: Glow, origin: Vec3, falloff: Falloff, distance_scale: f32) -> Self {
        Self {
            glow,
            origin,
            falloff,
            distance_scale,
            spread: Spread::Everywhere,
            handover: None,
            stand_in: [0.0; 2],
            bleeds: false,
            dirt_radii: None,
            projector: None,
            channels: MAIN_CHANNEL,
            shadow_channels: MAIN_CHANNEL,
        }
    }

    /// The distance beyond which it is dimmer than [`GATE`].
    pub fn reach(&self) -> f32 {
        let gates = self.glow.power / GATE.max(self.stand_in[1]);
        let scaled = match self.falloff {
            Falloff::Linear => self.glow.power,
            Falloff::Inverse => UNIT_DISTANCE * gates,
            Falloff::InverseSquare | Falloff::SoftInverseSquare => UNIT_DISTANCE * gates.sqrt(),
            Falloff::None => f32::INFINITY,
            Falloff::Area => gates.sqrt(),
        };
        let most = match self.handover {
            Some(Handover { center, radius, is_near: true }) => {
                2.0 * radius + center.distance(self.origin)
            }
            _ => 1e6,
        };
        (scaled / self.distance_scale).min(most)
    }

    /// How bright it is at `points`, shadows aside, and how far away they are.
    #[inline(always)]
    pub fn shine<S: Simd>(
        &self,
        points: Wide3<S>,
        normals: Wide3<S>,
        two_sided: bool,
    ) -> (Wide<S>, Wide<S>) {
        let simd = points.x.simd;
        let (one, power) = (Wide::splat(simd, 1.0), Wide::splat(simd, self.glow.power));
        let towards = Wide3::splat(simd, self.origin) - points;
        let distance = towards.dot(towards).sqrt().max(0.1);
        let nearness = one / distance;
        let scaled = distance * self.distance_scale;
        let faded = match self.falloff {
            Falloff::Linear => (power - scaled).max(0.0),
            Falloff::Inverse => power * UNIT_DISTANCE / scaled.max(0.01),
            Falloff::InverseSquare => power / square(scaled.max(0.01) / UNIT_DISTANCE),
            Falloff::SoftInverseSquare => power / square(scaled / UNIT_DISTANCE + 1.0),
            Falloff::None => power,
            Falloff::Area => power / square(scaled.max(HOT_SPOT)),
        };
        let faded = match self.stand_in {
            [0.0, _] => faded,
            [strength, end] => only(lanes_of(faded.simd_gt(end)), faded.max(strength)),
        };
        let mut share = match self.spread {
            Spread::Everywhere => one,
            Spread::Cone { axis, outer, inner } => {
                let cosine = -towards.along(axis) * nearness;
                ((cosine - outer) / (inner - outer).max(1e-6)).max(0.0).min(1.0)
            }
            Spread::Beam { axis, outer, inner } => {
                let cosine = -towards.along(axis) * nearness;
                ((cosine - outer) / (inner - outer).max(1e-6)).max(0.0).min(1.0) * cosine.max(0.0)
            }
            Spread::Lobe { axis, sideways } => {
                let cosine = -towards.along(axis) * nearness;
                let share = cosine.max(0.0) * (1.0 - sideways) + sideways;
                only(lanes_of(cosine.simd_ge(GRAZING)), share)
            }
        };
        if let Some(Handover { center, radius, is_near }) = self.handover {
            let away = points - Wide3::splat(simd, center);
            let far = (away.dot(away).sqrt() / radius - 1.0).max(0.0).min(1.0);
            share *= if is_near { one - far } else { far };
        }
        if self.glow.role == Role::Floor {
            return (faded, distance);
        }
        let cosine = towards.dot(normals) * nearness;
        let cosine = if two_sided || self.bleeds { cosine.abs() } else { cosine };
        let behind = if self.falloff == Falloff::Area { GRAZING } else { -1e-5 };
        let facing = lanes_of(cosine.simd_ge(behind));
        (only(facing, faded * share * self.glow.incidence(cosine)), distance)
    }
}

/// A lamp that fades by the inverse square reaches every face of an open level, so the work would grow
/// with the square of a town. From afar, such a lamp is taken only with a chance that falls as its light
/// does, and is that much brighter. Each draws its lot once, so the sum is right and leaves no seam.
pub fn thin_out_far_light(lamps: &mut [Lamp]) {
    const FAR: f32 = 1536.0;
    /// Half of a luxel's usual step.
    const BRIGHTEST: f32 = 1.0;
    /// Fewer would not even out.
    const FEWEST: usize = 200;
    let fades =
        |lamp: &Lamp| matches!(lamp.falloff, Falloff::InverseSquare | Falloff::SoftInverseSquare);
    if lamps.iter().filter(|it| fades(it)).count() < FEWEST {
        return;
    }
    let steady = lamps.iter_mut().filter(|it| fades(it) && it.glow.role == Role::Light);
    for (lamp, number) in steady.zip(1u32..) {
        // Steps of the golden ratio spread the lots evenly among neighbours.
        let lot = number.wrapping_mul(0x9E37_79B9) as f32 / u32::MAX as f32;
        let strength = (lamp.glow.power * (UNIT_DISTANCE / (FAR * lamp.distance_scale)).powi(2))
            .min(BRIGHTEST);
        lamp.stand_in = [strength, (strength * lot).max(GATE)];
    }
}

#[inline(always)]
fn square<S: Simd>(value: Wide<S>) -> Wide<S> {
    value * value
}
