//! The light that has fallen on one face, while it is still open to change.

use glam::Vec3A;
use smallvec::SmallVec;

use super::lanes::{Lanes, Vectors};
use super::sample::Packet;

/// What a layer of light does to the face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is added.
    Light,
    /// It raises darker places to its own level.
    Floor,
    /// It is taken away, last of all.
    Shade,
    /// The part of `Light` that does not bounce.
    Absorbed,
    /// No light, but the sum of the ways that `Light` comes from, each as long as it is bright.
    Direction,
}

pub struct Layer {
    pub style: u8,
    pub role: Role,
    pub luxels: Vec<Vec3A>,
}

#[derive(Clone, Copy, Default)]
pub struct Coverage {
    /// How many of the luxel's samples are in the open.
    pub samples: f32,
    /// The share of light that dirt leaves.
    pub cleanness: f32,
}

#[derive(Default)]
pub struct Lightmap {
    pub size: [usize; 2],
    pub coverage: Vec<Coverage>,
    pub layers: SmallVec<[Layer; 1]>,
}

impl Lightmap {
    pub fn new(size: [usize; 2]) -> Self {
        let coverage = vec![Coverage::default(); size[0] * size[1]];
        Self { size, coverage, layers: SmallVec::new() }
    }

    pub fn layer(&mut self, style: u8, role: Role) -> &mut [Vec3A] {
        let known = self.layers.iter().position(|it| (it.style, it.role) == (style, role));
        let index = known.unwrap_or_else(|| {
            self.layers.push(Layer { style, role, luxels: vec![Vec3A::ZERO; self.coverage.len()] });
            self.layers.len() - 1
        });
        &mut self.layers[index].luxels
    }

    /// Takes out every layer that has `role`.
    pub fn take(&mut self, role: Role) -> Vec<Layer> {
        let mut taken = Vec::new();
        while let Some(index) = self.layers.iter().position(|layer| layer.role == role) {
            taken.push(self.layers.remove(index));
        }
        taken
    }

    /// Notes which luxels a packet has samples of.
    pub fn count(&mut self, packet: &Packet, cleanness: &Lanes) {
        for (&luxel, cleanness) in packet.luxels().iter().zip(cleanness) {
            let coverage = &mut self.coverage[luxel as usize];
            coverage.samples += 1.0;
            coverage.cleanness += cleanness;
        }
    }

    pub fn add(&mut self, style: u8, role: Role, packet: &Packet, light: &Vectors) {
        let luxels = self.layer(style, role);
        for (lane, &luxel) in packet.luxels().iter().enumerate() {
            luxels[luxel as usize] += Vec3A::from(light.get(lane));
        }
    }

    /// Turns the sums over each luxel's samples into their means.
    pub fn average(&mut self) {
        for (index, coverage) in self.coverage.iter_mut().enumerate() {
            if coverage.samples > 1.0 {
                coverage.cleanness /= coverage.samples;
                self.layers.iter_mut().for_each(|layer| layer.luxels[index] /= coverage.samples);
            }
        }
    }

    /// Adds the light of `other`. A luxel that it has no sample of takes that of its neighbours.
    pub fn merge(&mut self, mut other: Self) {
        if !other.layers.is_empty() {
            other.fill_gaps();
        }
        for Layer { style, role, luxels } in other.layers {
            self.layer(style, role).iter_mut().zip(luxels).for_each(|(sum, light)| *sum += light);
        }
    }

    /// Blurs as a box of `radius` samples to each side would, at `density` samples to a luxel.
    pub fn soften(&mut self, radius: usize, density: usize) {
        let reach = radius.div_ceil(density) as isize;
        let weight = |step: isize| -> f32 {
            let shifts =
                (-(radius as isize)..=radius as isize).map(|it| it as f32 / density as f32);
            shifts.map(|shift| (1.0 - (step as f32 - shift).abs()).max(0.0)).sum::<f32>()
                / (2 * radius + 1) as f32
        };
        let taps: Vec<_> = (-reach..=reach).map(|step| (step, weight(step))).collect();
        let [width, height] = self.size;
        for Layer { luxels, .. } in &mut self.layers {
            for (stride, count) in [(1, width), (width, height)] {
                let blurred = |at: usize| {
                    let place = at / stride % count;
                    let moved = |step| {
                        at - place * stride
                            + place.saturating_add_signed(step).min(count - 1) * stride
                    };
                    taps.iter().map(|&(step, weight)| luxels[moved(step)] * weight).sum()
                };
                *luxels = (0..width * height).map(blurred).collect();
            }
        }
    }

    /// The sum of a layer's luxels that are in the open.
    pub fn total(&self, layer: &Layer) -> Vec3A {
        let luxels = layer.luxels.iter().zip(&self.coverage);
        luxels.filter(|(_, coverage)| coverage.samples > 0.0).map(|(light, _)| *light).sum()
    }

    pub fn open_luxels(&self) -> usize {
        self.coverage.iter().filter(|coverage| coverage.samples > 0.0).count()
    }

    /// Lets the `Floor` layers raise the light under them.
    pub fn apply_floors(&mut self) {
        for floor in self.take(Role::Floor) {
            let luxels = self.layer(floor.style, Role::Light).iter_mut();
            luxels.zip(floor.luxels).for_each(|(light, floor)| *light = light.max(floor));
        }
    }

    /// Gives each luxel with no sample the darkest of its neighbours, ring by ring, so that light
    /// does not creep under a wall.
    pub fn fill_gaps(&mut self) {
        let [width, height] = self.size;
        let is_gap = |index: &usize| self.coverage[*index].samples == 0.0;
        let mut gaps: Vec<usize> = (0..self.coverage.len()).filter(is_gap).collect();
        let mut ring = Vec::new();
        while !gaps.is_empty() {
            gaps.retain(|&gap| {
                let (column, row) = (gap % width, gap / width);
                let neighbours = [
                    (column > 0).then(|| gap - 1),
                    (column + 1 < width).then_some(gap + 1),
                    (row > 0).then(|| gap - width),
                    (row + 1 < height).then_some(gap + width),
                ];
                let known = neighbours.into_iter().flatten();
                let known = known.filter(|&index| self.coverage[index].samples > 0.0);
                let Some(first) = known.clone().next() else { return true };
                for Layer { luxels, .. } in &mut self.layers {
                    luxels[gap] = known.clone().fold(luxels[first], |all, it| all.min(luxels[it]));
                }
                ring.push((gap, self.coverage[first]));
                false
            });
            if ring.is_empty() {
                return;
            }
            ring.drain(..).for_each(|(gap, coverage)| self.coverage[gap] = coverage);
        }
    }
}
