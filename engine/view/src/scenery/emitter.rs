//! Particles. Each is a function of the time and of its own number, so none is stored or stepped,
//! an emitter out of sight costs nothing, and one that comes into sight is already in full flow.

use std::f32::consts::TAU;

use game::Effect;
use game::cast::Keys;
use glam::{Vec2, Vec3, Vec4};
use render::{Blend, Particle};
use world::{Bounds, Entity};

use super::STARTS_OFF;

/// From one emitter at one time.
const MAX_PARTICLES: f32 = 4096.0;

/// A kind of particles.
#[derive(Clone, Copy)]
pub struct Spray {
    pub count: u32,
    pub seconds: f32,
    /// Half the width and half the height of where they start.
    source: [f32; 2],
    /// Their speed outwards at the most, and upwards.
    speed: [f32; 2],
    /// Upwards acceleration.
    lift: f32,
    /// At birth, and at death.
    radii: [f32; 2],
    colors: [[u8; 4]; 2],
    blend: Blend,
}

#[rustfmt::skip]
const SPRAYS: [(&str, Spray); 6] = [
    ("fire", Spray { count: 56, seconds: 0.8, source: [6.0, 1.0], speed: [-6.0, 18.0], lift: 50.0, radii: [5.0, 1.5], colors: [[255, 150, 40, 170], [220, 30, 0, 110]], blend: Blend::Add }),
    ("smoke", Spray { count: 28, seconds: 4.0, source: [3.0, 1.0], speed: [5.0, 24.0], lift: -2.0, radii: [4.0, 18.0], colors: [[70, 68, 66, 120], [150, 150, 150, 10]], blend: Blend::Alpha }),
    ("sparks", Spray { count: 40, seconds: 0.9, source: [1.0, 1.0], speed: [70.0, 120.0], lift: -400.0, radii: [1.1, 0.6], colors: [[255, 240, 180, 255], [255, 90, 10, 255]], blend: Blend::Add }),
    ("fountain", Spray { count: 260, seconds: 1.1, source: [1.0, 1.0], speed: [30.0, 190.0], lift: -400.0, radii: [1.3, 2.0], colors: [[235, 245, 255, 190], [170, 205, 235, 130]], blend: Blend::Alpha }),
    ("motes", Spray { count: 60, seconds: 7.0, source: [80.0, 48.0], speed: [4.0, 1.5], lift: 0.0, radii: [0.7, 0.7], colors: [[255, 235, 170, 200]; 2], blend: Blend::Add }),
    ("snow", Spray { count: 500, seconds: 6.0, source: [256.0, 4.0], speed: [8.0, -48.0], lift: 0.0, radii: [1.2, 1.2], colors: [[255, 255, 255, 230]; 2], blend: Blend::Alpha }),
];

impl Spray {
    pub fn named(name: &str) -> Option<Self> {
        SPRAYS.iter().find(|known| known.0.eq_ignore_ascii_case(name)).map(|known| known.1)
    }

    pub fn names() -> String {
        SPRAYS.map(|known| known.0).join(", ")
    }

    /// A burst for one of the game's events.
    #[rustfmt::skip]
    pub fn of(effect: Effect) -> Self {
        let [_, _, (_, sparks), (_, water), ..] = SPRAYS;
        match effect {
            Effect::Teleport => Self { count: 160, source: [20.0, 28.0], speed: [50.0, 20.0], lift: 0.0, colors: [[220, 235, 255, 255], [90, 110, 255, 255]], ..sparks },
            Effect::Splash => Self { count: 90, seconds: 0.7, source: [14.0, 2.0], speed: [70.0, 130.0], ..water },
            Effect::Sparks => Self { count: 26, seconds: 0.45, speed: [130.0, 90.0], radii: [1.5, 0.6], ..sparks },
            Effect::Blood => Self { count: 36, seconds: 0.5, source: [2.0, 4.0], speed: [90.0, 70.0], radii: [2.4, 1.2], colors: [[235, 40, 20, 255], [130, 8, 8, 255]], blend: Blend::Alpha, ..sparks },
            Effect::Bolt => Self { count: 40, seconds: 0.4, source: [3.0, 5.0], speed: [90.0, 10.0], lift: 0.0, radii: [1.0, 0.4], colors: [[220, 255, 230, 255], [40, 220, 120, 255]], ..sparks },
            Effect::Pickup => Self { seconds: 0.6, source: [18.0, 10.0], speed: [30.0, 50.0], lift: 0.0, ..sparks },
        }
    }
}

pub struct Emitter {
    /// It also sets this one's particles apart from any other's.
    pub entity: usize,
    pub starts_on: bool,
    origin: Vec3,
    scale: f32,
    pub spray: Spray,
}

impl Emitter {
    pub fn new(entity: usize, origin: Vec3, spray: Spray, scale: f32) -> Self {
        Self { entity, starts_on: true, origin, scale, spray }
    }

    pub fn of(number: usize, entity: &Entity, mut spray: Spray) -> Self {
        spray.count =
            entity.positive("count").map_or(spray.count, |it| it.min(MAX_PARTICLES) as u32);
        if let Some(color) = entity.color() {
            for (end, brightness) in spray.colors.iter_mut().zip([255.0, 170.0]) {
                (0..3).for_each(|n| end[n] = (color[n] * brightness) as u8);
            }
        }
        let scale = entity.positive("scale").unwrap_or(1.0);
        Self {
            starts_on: !entity.flag(STARTS_OFF),
            ..Self::new(number, entity.place(), spray, scale)
        }
    }

    pub fn bounds(&self) -> Bounds {
        let Spray { seconds, source, speed, lift, radii, .. } = self.spray;
        let across = source[0] + speed[0].abs() * seconds;
        let (flight, fall) = (speed[1] * seconds, lift * seconds * seconds / 2.0);
        let low = Vec2::splat(-across).extend(flight.min(0.0) + fall.min(0.0) - source[1]);
        let high = Vec2::splat(across).extend(flight.max(0.0) + fall.max(0.0) + source[1]);
        let room = radii[0].max(radii[1]);
        Bounds::new((low - room) * self.scale, (high + room) * self.scale).moved(self.origin)
    }

    /// A steady stream: each particle is born again as it dies.
    pub fn stream(&self, seconds: f64) -> impl Iterator<Item = Particle> {
        let lives = seconds / f64::from(self.spray.seconds);
        (0..self.spray.count).map(move |number| {
            let lives = lives + f64::from(number) / f64::from(self.spray.count);
            self.particle(number ^ (lives as u32) << 12, lives.fract() as f32)
        })
    }

    /// All of them at once, `seconds` after they were born.
    pub fn burst(&self, seconds: f32) -> impl Iterator<Item = Particle> {
        let age = (seconds / self.spray.seconds).clamp(0.0, 1.0);
        (0..self.spray.count).map(move |number| self.particle(number, age))
    }

    /// `age` goes from 0 to 1.
    fn particle(&self, number: u32, age: f32) -> Particle {
        let Spray { seconds, source, speed, lift, radii, colors, blend, .. } = self.spray;
        let [turn, out, height, vigour] = dice(u64::from(number) | (self.entity as u64) << 32);
        let time = age * seconds;
        let across = Vec2::from_angle(turn * TAU) * out.sqrt() * (source[0] + speed[0] * time);
        let rise = speed[1] * (0.8 + 0.2 * vigour) * time + lift * time * time / 2.0;
        let offset = across.extend(source[1] * (2.0 * height - 1.0) + rise);
        let [young, old] = colors.map(|color| Vec4::from(color.map(f32::from)));
        let mut color = young.lerp(old, age);
        color.w *= (age * 12.0).min((1.0 - age) * 4.0).min(1.0);
        Particle {
            position: self.origin + offset * self.scale,
            radius: (radii[0] + (radii[1] - radii[0]) * age) * self.scale,
            color: color.to_array().map(|part| part as u8),
            blend,
        }
    }
}

/// Four numbers from 0 to 1, by SplitMix64's mixing steps.
fn dice(seed: u64) -> [f32; 4] {
    let mixed = (seed ^ seed >> 30).wrapping_add(1).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    [0, 16, 32, 48].map(|shift| f32::from(((mixed ^ mixed >> 31) >> shift) as u16) / 65536.0)
}
