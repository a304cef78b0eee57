//! How a face's luxels are laid on it: along its texture, or along the world's axes.

use glam::{DMat3, DVec3, Vec2, Vec3, Vec3A};
use world::{CLASSIC_SHIFT, Face, LevelData, Lightmap};

use super::facet::Look;
use super::settings::Settings;

/// Far more luxels than any engine takes for one face; a guard against absurd scales.
pub const MOST_LUXELS: usize = 1 << 18;

/// The lightmap that is baked for a face. Its `first` means nothing yet.
pub fn choose(level: &LevelData, face: &Face, look: &Look, settings: &Settings) -> Lightmap {
    let fits = |it: &Lightmap| it.count() <= MOST_LUXELS && it.size.max_element() <= 2048;
    let own = match settings.luxel_size {
        Some(usual) => {
            let sizes =
                (0..16).map(|doublings| look.luxel_size.unwrap_or(usual) * (1 << doublings) as f32);
            sizes.map(|size| along_world(level, face, size)).find(fits)
        }
        None => {
            let shifts = settings.shift.unwrap_or(look.shift)..=16;
            let own = shifts.take_while(|&shift| shift != CLASSIC_SHIFT);
            own.map(|shift| level.lightmap_along_texture(face, shift, 0)).find(fits)
        }
    };
    own.unwrap_or_else(|| level.lightmap_along_texture(face, CLASSIC_SHIFT, 0))
}

/// Luxels at every multiple of `size`, seen along the axis that the face is nearest to.
fn along_world(level: &LevelData, face: &Face, size: f32) -> Lightmap {
    let nearest = level.face_plane(face).normal.abs().max_position();
    let axes = [1, 2].map(|step| Vec3::AXES[(nearest + step) % 3] / size);
    let places = level.face_points(face).map(|point| Vec2::from(axes.map(|axis| axis.dot(point))));
    let (min, max) =
        places.fold((Vec2::MAX, Vec2::MIN), |(min, max), it| (min.min(it), max.max(it)));
    let (first, last) = (min.floor(), max.ceil());
    let size = (last - first + 1.0).as_uvec2().max(glam::UVec2::ONE);
    Lightmap { first: 0, size, axes: [0, 1].map(|it| axes[it].extend(-first[it])), shift: None }
}

/// The luxels of a face, in its model's space.
pub struct Grid {
    pub origin: Vec3,
    pub steps: [Vec3; 2],
    pub size: [usize; 2],
}

impl Grid {
    /// If the mapping does not span the face, all its luxels are at `center`.
    pub fn new(level: &LevelData, face: &Face, mapping: &Lightmap, center: Vec3) -> Self {
        let [s, t] = mapping.axes.map(|axis| axis.as_dvec4());
        let plane = level.face_plane(face).as_f64();
        let to_luxels = DMat3::from_cols(s.truncate(), t.truncate(), plane.normal).transpose();
        let size = [mapping.size.x as usize, mapping.size.y as usize];
        if to_luxels.determinant().abs() < 4e-12 {
            return Self { origin: center, steps: [Vec3::ZERO; 2], size };
        }
        let to_world = to_luxels.inverse();
        let origin = to_world * DVec3::new(-s.w, -t.w, plane.dist);
        Self { origin: origin.as_vec3(), steps: [0, 1].map(|it| to_world.col(it).as_vec3()), size }
    }

    pub fn at(&self, column: f32, row: f32) -> Vec3 {
        self.origin + self.steps[0] * column + self.steps[1] * row
    }

    /// For each of its own luxels, the mean of those of `luxels` that it covers, which lie by `from`.
    pub fn resample(&self, from: &Lightmap, luxels: &[Vec3A]) -> Vec<Vec3A> {
        const MOST_TAPS: f32 = 4.0;
        let origin = from.place(self.origin);
        let steps = self.steps.map(|step| from.place(self.origin + step) - origin);
        let taps = steps.map(|step| (step.length() - 0.01).ceil().clamp(1.0, MOST_TAPS) as usize);
        let from = Lightmap { first: 0, ..*from };
        let mean = |at: usize| {
            let mut sum = Vec3A::ZERO;
            for tap in 0..taps[0] * taps[1] {
                let along = |luxel: usize, tap: usize, taps: usize| {
                    luxel as f32 + (tap as f32 + 0.5) / taps as f32 - 0.5
                };
                let place = origin
                    + steps[0] * along(at % self.size[0], tap % taps[0], taps[0])
                    + steps[1] * along(at / self.size[0], tap / taps[0], taps[1]);
                sum += from
                    .around(place, 0)
                    .iter()
                    .map(|&(it, share)| luxels[it] * share)
                    .sum::<Vec3A>();
            }
            sum / (taps[0] * taps[1]) as f32
        };
        (0..self.size[0] * self.size[1]).map(mean).collect()
    }
}
