//! A busy scene: 32 figures, 2,000 particles and 8 moving lights, all in plain view.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};
use render::{Blend, Camera, Light, Mesh, Particle, Picture, Scene};
use world::{Contents, Level, Sweep};

pub struct Crowd {
    figure: Figure,
    skin: Picture,
    /// Where each figure stands.
    feet: Vec<Vec3>,
    particles: Vec<Particle>,
}

impl Crowd {
    pub fn before(level: &Level, camera: &Camera) -> Self {
        let mut rng = Rng::with_seed(1);
        let places = (0..100_000).filter_map(|_| place_in_view(level, camera, &mut rng));
        let feet: Vec<Vec3> = places.take(32).collect();
        assert_eq!(feet.len(), 32, "there is no room for a crowd before {camera:?}");
        let particle = |n: usize| Particle {
            position: feet[n % 32]
                + (Vec3::new(rng.f32(), rng.f32(), rng.f32() + 0.5) - 0.5) * 64.0,
            radius: 1.0,
            color: [255, rng.u8(80..220), 40, 200],
            blend: if n.is_multiple_of(2) { Blend::Add } else { Blend::Alpha },
        };
        let texel = |n: usize| [90 + (n % 128) as u8, 60 + (n / 128 % 16 * 8) as u8, 70, 255];
        let rgba: Vec<u8> = (0..128 * 128).flat_map(texel).collect();
        let particles = (0..2000).map(particle).collect();
        Self { figure: Figure::new(), skin: Picture::new(128, 128, &rgba), feet, particles }
    }

    /// Hands `show` the scene at `time`. The figures turn, and the lights circle them.
    pub fn at<T>(&self, time: f32, show: impl FnOnce(&Scene) -> T) -> T {
        let meshes: [Mesh; 32] = std::array::from_fn(|n| Mesh {
            transform: Affine3A::from_translation(self.feet[n])
                * Affine3A::from_rotation_z(time + n as f32),
            positions: &self.figure.positions,
            normals: &self.figure.normals,
            uvs: &self.figure.uvs,
            triangles: &self.figure.triangles,
            skin: &self.skin,
            two_sided: false,
            fullbright: false,
            highlight: false,
        });
        let lights: [Light; 8] = std::array::from_fn(|n| Light {
            position: self.feet[n] + (Vec2::from_angle(time + n as f32) * 24.0).extend(40.0),
            radius: 200.0,
            color: Vec3::new(1.0, n as f32 / 8.0, 0.3),
        });
        let (time, particles) = (time.into(), &self.particles[..]);
        show(&Scene { time, meshes: &meshes, lights: &lights, particles, ..Scene::default() })
    }
}

/// A spot on the floor from 150 to 600 units away, if a figure there can be seen.
fn place_in_view(level: &Level, camera: &Camera, rng: &mut Rng) -> Option<Vec3> {
    let trace = |from, to| level.trace(&Sweep::ray(from, to, Contents::SOLID));
    let yaw = (camera.angles.y + (rng.f32() - 0.5) * 0.9 * camera.fov).to_radians();
    let distance = 150.0 + 450.0 * rng.f32();
    let head = camera.position + (Vec2::from_angle(yaw) * distance).extend(0.0);
    let down = trace(head, head - Vec3::Z * distance * 0.35);
    let in_view =
        [head, down.end + Vec3::Z * 28.0].iter().all(|&to| !trace(camera.position, to).hit());
    (down.hit() && in_view).then_some(down.end)
}

/// A player's size, in seven ellipsoids of 100 triangles.
#[derive(Default)]
struct Figure {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
}

impl Figure {
    fn new() -> Self {
        let mut figure = Self::default();
        figure.ellipsoid(Vec3::Z * 51.0, Vec3::splat(5.0));
        figure.ellipsoid(Vec3::Z * 38.0, Vec3::new(5.0, 8.0, 9.0));
        figure.ellipsoid(Vec3::Z * 28.0, Vec3::new(5.0, 7.0, 5.0));
        for side in [-1.0, 1.0] {
            figure.ellipsoid(Vec3::new(0.0, 10.0 * side, 35.0), Vec3::new(3.0, 3.0, 11.0));
            figure.ellipsoid(Vec3::new(0.0, 4.0 * side, 14.0), Vec3::new(4.0, 4.0, 14.0));
        }
        figure
    }

    fn ellipsoid(&mut self, center: Vec3, radii: Vec3) {
        const AROUND: u32 = 10;
        const DOWN: u32 = 6;
        for (ring, step) in (0..=DOWN).flat_map(|ring| (0..=AROUND).map(move |step| (ring, step))) {
            let uv = Vec2::new(step as f32 / AROUND as f32, ring as f32 / DOWN as f32);
            let out = (Vec2::from_angle(uv.x * TAU) * (uv.y * PI).sin()).extend((uv.y * PI).cos());
            let (here, below) =
                (self.positions.len() as u32, self.positions.len() as u32 + AROUND + 1);
            self.positions.push(center + out * radii);
            self.normals.push((out / radii).normalize());
            self.uvs.push(uv);
            if step < AROUND && ring < DOWN {
                self.triangles.extend((ring > 0).then_some([here, below, here + 1]));
                self.triangles.extend((ring < DOWN - 1).then_some([here + 1, below, below + 1]));
            }
        }
    }
}
