//! The models in one frame, each in its pose.

use std::f32::consts::FRAC_PI_2;

use game::snapshot::{ClipCue, Instance, Posture};
use glam::{Affine3A, Vec3};
use render::{Camera, Mesh, Shading};
use smallvec::SmallVec;
use world::mesh::{Cue, Posed};

use crate::scenery::{Model, Outfit};

/// Of the models that move in one frame. Those that come after stand at rest.
const MAX_POSED_VERTICES: usize = 4_000_000;
/// A model that has no clip to die with falls on its back in this time.
const TOPPLE_SECONDS: f32 = 0.5;

pub(super) struct Shown {
    outfit: Outfit,
    transform: Affine3A,
    /// Its place in [`Figures::poses`], if it moves.
    pose: Option<usize>,
    highlight: bool,
    alpha: f32,
    shading: Shading,
}

#[derive(Default)]
pub(super) struct Figures {
    shown: Vec<Shown>,
    /// It only grows, so that their vertices are not allocated again.
    poses: Vec<Posed>,
    poses_used: usize,
    posed_vertices: usize,
}

impl Figures {
    pub fn clear(&mut self) {
        self.shown.clear();
        (self.poses_used, self.posed_vertices) = (0, 0);
    }

    pub fn add(&mut self, outfit: &Outfit, transform: Affine3A, cues: &[Cue]) -> &mut Shown {
        let mut pose = None;
        if !cues.is_empty() && self.posed_vertices < MAX_POSED_VERTICES {
            self.poses.resize_with(self.poses.len().max(self.poses_used + 1), Posed::default);
            outfit.figure.mesh.pose(cues, &mut self.poses[self.poses_used]);
            self.posed_vertices += self.poses[self.poses_used].positions.len();
            pose = Some(self.poses_used);
            self.poses_used += 1;
        }
        let (outfit, shading) = (outfit.clone(), Shading::Soft);
        self.shown.push_mut(Shown {
            outfit,
            transform,
            pose,
            highlight: false,
            alpha: 1.0,
            shading,
        })
    }

    pub fn add_instance(&mut self, model: &Model, instance: &Instance, time: f64, camera: &Camera) {
        let outfit = model.outfit(instance, time);
        let mut transform = model.transform(instance, camera);
        let cues: SmallVec<[Cue; 6]> = match &instance.posture {
            Posture::Clips(clips) => {
                transform *= toppled(outfit, clips);
                let cue = |&ClipCue { clip, seconds, weight }: &ClipCue| {
                    let looping = matches!(clip, "idle" | "walk" | "run");
                    Some(Cue { clip: outfit.figure.mesh.clip(clip)?, seconds, looping, weight })
                };
                clips.iter().filter_map(cue).collect()
            }
            &Posture::Frames { from, to, blend, phase } => {
                let time = time + f64::from(phase);
                let frames = [(from, 1.0 - blend), (to, blend)].into_iter();
                let shares = frames.filter(|&(_, weight)| weight > 0.0);
                shares.filter_map(|(frame, weight)| model.cue(frame, time, weight)).collect()
            }
        };
        let shown = self.add(outfit, transform, &cues);
        (shown.highlight, shown.alpha, shown.shading) =
            (instance.highlight, instance.alpha, model.shading);
    }

    pub fn meshes(&self) -> impl Iterator<Item = Mesh<'_>> {
        self.shown.iter().flat_map(
            |&Shown { ref outfit, transform, pose, highlight, alpha, shading }| {
                let posed = pose.map_or(&outfit.figure.rest, |number| &self.poses[number]);
                outfit.meshes(posed, transform).map(move |mesh| Mesh {
                    highlight,
                    alpha,
                    shading,
                    ..mesh
                })
            },
        )
    }
}

/// How a model that is to die, and has no clip for it, has fallen so far.
fn toppled(Outfit { figure, .. }: &Outfit, clips: &[ClipCue]) -> Affine3A {
    match clips.first() {
        Some(&ClipCue { clip: "die", seconds, .. }) if figure.mesh.clip("die").is_none() => {
            let tilt = -FRAC_PI_2 * (seconds as f32 / TOPPLE_SECONDS).min(1.0).powi(2);
            Affine3A::from_translation(Vec3::Z * figure.rest_bounds.min.x * tilt.sin())
                * Affine3A::from_rotation_y(tilt)
        }
        _ => Affine3A::IDENTITY,
    }
}
