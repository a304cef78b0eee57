//! Quake's particles: dots in the palette's colours, each kind with its own way to move and fade.

use game::Snapshot;
use game::snapshot;
use glam::{Vec3, ivec3};
use world::Palette;

const MAX_PARTICLES: usize = 16_384;

/// Colours that a particle goes through, and then it is gone.
const FIREBALL: &[u8] = &[111, 109, 107, 105, 103, 101, 99, 97];
const EMBERS: &[u8] = &[111, 110, 109, 108, 107, 106, 104, 102];
const FLAME: &[u8] = &[109, 107, 6, 5, 4, 3];

#[derive(Clone, Copy, Default)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
    color: u8,
    seconds_left: f32,
    /// In twentieths of the level's gravity.
    weight: f32,
    /// The part of its speed that it gains in a second.
    spurt: f32,
    /// Its colours, how far it is through them, and how many it passes in a second.
    ramp: Option<(&'static [u8], f32, f32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trail {
    Rocket,
    Smoke,
    Blood,
    LittleBlood,
    /// Two streaks that part, in this colour.
    Tracer(u8),
    Voor,
}

impl Trail {
    /// That of a model with these flags.
    pub fn of(flags: u32) -> Option<Self> {
        let trails = [
            (4, Self::Blood),
            (32, Self::LittleBlood),
            (16, Self::Tracer(52)),
            (64, Self::Tracer(230)),
            (1, Self::Rocket),
            (2, Self::Smoke),
            (128, Self::Voor),
        ];
        trails.into_iter().find(|(flag, _)| flags & flag != 0).map(|(_, trail)| trail)
    }
}

pub(super) struct Particles {
    all: Vec<Particle>,
    pub random: fastrand::Rng,
}

impl Default for Particles {
    fn default() -> Self {
        Self { all: Vec::new(), random: fastrand::Rng::with_seed(0) }
    }
}

/// Up to `reach` along each axis.
fn scatter(random: &mut fastrand::Rng, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach))
}

impl Particles {
    fn add(&mut self, count: usize, mut make: impl FnMut(usize, &mut fastrand::Rng) -> Particle) {
        let count = count.min(MAX_PARTICLES - self.all.len());
        self.all.extend((0..count).map(|number| make(number, &mut self.random)));
    }

    /// `finish` completes each of a ball of particles that fly apart.
    fn burst(
        &mut self,
        at: Vec3,
        count: usize,
        finish: impl Fn(Particle, usize, &mut fastrand::Rng) -> Particle,
    ) {
        self.add(count, |number, random| {
            let (position, velocity) = (at + scatter(random, 16.0), scatter(random, 256.0));
            finish(
                Particle { position, velocity, weight: 1.0, spurt: 4.0, ..Particle::default() },
                number,
                random,
            )
        });
    }

    pub fn explosion(&mut self, at: Vec3) {
        self.burst(at, 1024, |particle, number, random| {
            let (colors, rate, spurt) =
                if number % 2 == 0 { (EMBERS, 15.0, -1.0) } else { (FIREBALL, 10.0, 4.0) };
            Particle {
                seconds_left: 5.0,
                spurt,
                ramp: Some((colors, random.u8(..4).into(), rate)),
                ..particle
            }
        });
    }

    pub fn colored_explosion(&mut self, at: Vec3, first_color: u8, colors: u8) {
        self.burst(at, 512, |particle, number, _| {
            let color = first_color.wrapping_add(number as u8 % colors.max(1));
            Particle { color, seconds_left: 0.3, ..particle }
        });
    }

    pub fn tar_explosion(&mut self, at: Vec3) {
        self.burst(at, 1024, |particle, number, random| {
            let (first_color, spurt) = if number % 2 == 0 { (150, -4.0) } else { (66, 4.0) };
            Particle {
                color: first_color + random.u8(..6),
                seconds_left: 1.0 + random.f32() * 0.4,
                spurt,
                ..particle
            }
        });
    }

    /// Sparks or blood, in the eight colours about `color`.
    pub fn puff(&mut self, at: Vec3, direction: Vec3, color: u8, count: usize) {
        self.add(count, |_, random| Particle {
            position: at + scatter(random, 8.0),
            velocity: direction * 15.0,
            color: (color & !7) + random.u8(..8),
            seconds_left: 0.1 * f32::from(random.u8(..5)),
            weight: 1.0,
            ..Particle::default()
        });
    }

    pub fn lava_splash(&mut self, at: Vec3) {
        self.add(32 * 32, |number, random| {
            let offset = ivec3(number as i32 % 32 - 16, number as i32 / 32 - 16, 0).as_vec3() * 8.0
                + scatter(random, 4.0);
            Particle {
                position: at + offset.with_z(random.f32() * 64.0),
                velocity: offset.with_z(256.0).normalize() * (50.0 + random.f32() * 64.0),
                color: 224 + random.u8(..8),
                seconds_left: 2.0 + random.f32() * 0.6,
                weight: 1.0,
                ..Particle::default()
            }
        });
    }

    pub fn teleport_splash(&mut self, at: Vec3) {
        self.add(8 * 8 * 14, |number, random| {
            let offset =
                ivec3(number as i32 % 8 - 4, number as i32 / 8 % 8 - 4, number as i32 / 64 - 6)
                    .as_vec3()
                    * 4.0;
            Particle {
                position: at + offset + scatter(random, 2.0),
                velocity: offset.normalize_or_zero() * (50.0 + random.f32() * 64.0),
                color: 7 + random.u8(..8),
                seconds_left: 0.2 + random.f32() * 0.14,
                weight: 1.0,
                ..Particle::default()
            }
        });
    }

    /// A shell of yellow dots that each go round in a small circle, for one frame.
    pub fn swarm(&mut self, at: Vec3, time: f32) {
        let mut same = fastrand::Rng::with_seed(1);
        self.add(162, |_, _| {
            let (home, rates) =
                (scatter(&mut same, 1.0).normalize_or_zero(), scatter(&mut same, 146.0));
            let position = at + home * 64.0 + crate::angles::axes(rates * time)[0] * 16.0;
            Particle { position, color: 111, ..Particle::default() }
        });
    }

    pub fn trail(&mut self, trail: Trail, [from, to]: [Vec3; 2]) {
        let (way, length) = (to - from).normalize_and_length();
        let spacing = if trail == Trail::LittleBlood { 6.0 } else { 3.0 };
        // By chance, so that a short way in each of many frames gives as many as a long one in few.
        let count = (length / spacing + self.random.f32()) as usize;
        self.add(count.min(100), |number, random| {
            let center = from + way * (number as f32 * spacing);
            let dot = Particle {
                position: center + scatter(random, 3.0),
                seconds_left: 2.0,
                ..Particle::default()
            };
            match trail {
                Trail::Rocket | Trail::Smoke => {
                    let start = random.u8(..4) + if trail == Trail::Smoke { 2 } else { 0 };
                    Particle { weight: -1.0, ramp: Some((FLAME, start.into(), 5.0)), ..dot }
                }
                Trail::Blood | Trail::LittleBlood => {
                    Particle { color: 67 + random.u8(..4), weight: 1.0, ..dot }
                }
                Trail::Tracer(color) => Particle {
                    position: center,
                    velocity: way.truncate().perp().extend(0.0)
                        * if random.bool() { 30.0 } else { -30.0 },
                    color: color + 8 * u8::from(random.bool()),
                    seconds_left: 0.5,
                    ..dot
                },
                Trail::Voor => Particle {
                    position: center + scatter(random, 8.0),
                    color: 152 + random.u8(..4),
                    seconds_left: 0.3,
                    ..dot
                },
            }
        });
    }

    /// Shows each, and then moves it on by `seconds`.
    pub fn show(&mut self, seconds: f32, gravity: f32, palette: &Palette, snapshot: &mut Snapshot) {
        let eye = snapshot.eye.position;
        self.all.retain_mut(|it| {
            if let Some((colors, along, rate)) = &mut it.ramp {
                let Some(&color) = colors.get(*along as usize) else { return false };
                (it.color, *along) = (color, *along + *rate * seconds);
            }
            let [red, green, blue] = palette.colors[usize::from(it.color)];
            // A far one is made larger, or it would be lost.
            let radius = 0.45 * (1.0 + 0.004 * it.position.distance(eye));
            snapshot.particles.push(snapshot::Particle {
                position: it.position,
                radius,
                color: [red, green, blue, 255],
            });
            it.position += it.velocity * seconds;
            it.velocity +=
                (it.velocity * it.spurt - Vec3::Z * (it.weight * gravity / 20.0)) * seconds;
            it.seconds_left -= seconds;
            it.seconds_left >= 0.0
        });
    }
}
