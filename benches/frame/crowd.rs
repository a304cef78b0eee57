//! A busy scene: 32 avatars, 2,000 particles and 8 moving lights, all in plain view.

use fastrand::Rng;
use formats::search::TextureSearch;
use formats::{Log, model};
use glam::{Affine3A, Vec2, Vec3};
use render::{Blend, Camera, Light, Mesh, Particle, Picture, Scene};
use world::mesh::{Cue, Posed, Skin};
use world::{Contents, Level, Sweep};

pub struct Crowd {
    avatar: world::mesh::Mesh,
    skins: Vec<Picture>,
    poses: [Posed; 32],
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
        let mut search = TextureSearch::in_memory(halfspace::BUILTIN);
        let avatar = model::find("avatar", &mut search, &mut Log::default()).unwrap().unwrap();
        let picture =
            |skin: &Skin| Picture::new(skin.width, skin.height, skin.pixels.as_flattened());
        let (skins, poses) = (avatar.skins.iter().map(picture).collect(), Default::default());
        let particles = (0..2000).map(particle).collect();
        Self { avatar, skins, poses, feet, particles }
    }

    /// Each avatar is between two clips, which is the most work.
    pub fn pose(&mut self, time: f32) {
        for (n, posed) in self.poses.iter_mut().enumerate() {
            let cue = |clip: usize| {
                Cue::looping(clip % self.avatar.clips.len(), f64::from(time) + n as f64 * 0.3)
            };
            self.avatar.pose(&[cue(n), cue(n + 1)], posed);
        }
    }

    /// Hands `show` the scene at `time`. The avatars move and turn, and the lights circle them.
    pub fn at<T>(&mut self, time: f32, show: impl FnOnce(&Scene) -> T) -> T {
        self.pose(time);
        let parts = (0..32).flat_map(|n| self.avatar.parts.iter().map(move |part| (n, part)));
        let meshes = parts.map(|(n, part)| Mesh {
            transform: Affine3A::from_translation(self.feet[n])
                * Affine3A::from_rotation_z(time + n as f32),
            positions: &self.poses[n].positions[part.vertices.clone()],
            normals: &self.poses[n].normals[part.vertices.clone()],
            uvs: &self.avatar.uvs[part.vertices.clone()],
            triangles: &part.triangles,
            skin: &self.skins[part.finish.skins.start],
            two_sided: false,
            fullbright: false,
            highlight: false,
            alpha: 1.0,
            shading: render::Shading::Soft,
        });
        let meshes: Vec<Mesh> = meshes.collect();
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
