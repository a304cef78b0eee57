//! Turning poses into the frames of clips.

use std::f32::consts::TAU;

use world::mesh::{Clip, JointPose, MeshData, Skeleton};

use super::shape::Workshop;

const FRAMES: usize = 24;

/// A way to hold a skeleton.
pub(super) trait Pose {
    /// Moves the joints, which are at rest.
    fn apply(&self, poses: &mut [JointPose]);
}

pub(super) struct Reel {
    pub skeleton: Skeleton,
    clips: Vec<Clip>,
}

impl Reel {
    pub fn new(skeleton: Skeleton) -> Self {
        Self { skeleton, clips: Vec::new() }
    }

    /// A clip that goes round, from the pose at each phase from 0 to 2π.
    pub fn looped<P: Pose>(&mut self, name: &str, seconds: f32, pose: impl Fn(f32) -> P) {
        let phases = (0..FRAMES).map(|frame| frame as f32 / FRAMES as f32 * TAU);
        let frames = phases.flat_map(|phase| self.joints(&pose(phase))).collect();
        self.add(name, seconds, frames);
    }

    /// A clip that eases from each key pose to the next. Their times rise from 0 to 1.
    pub fn once(&mut self, name: &str, seconds: f32, keys: &[(f32, impl Pose)]) {
        let mut frames = Vec::new();
        for time in (0..=FRAMES).map(|frame| frame as f32 / FRAMES as f32) {
            let next = keys.partition_point(|key| key.0 < time).clamp(1, keys.len() - 1);
            let ((start, from), (end, to)) = (&keys[next - 1], &keys[next]);
            let part = (time - start) / (end - start);
            let eased = part * part * (3.0 - 2.0 * part);
            frames.extend(self.joints(from).iter().zip(self.joints(to)).map(|(from, to)| {
                let place = from.translation.lerp(to.translation, eased);
                JointPose::new(place, from.rotation.slerp(to.rotation, eased))
            }));
        }
        self.add(name, seconds, frames);
    }

    pub fn finish(self, shop: Workshop) -> MeshData {
        MeshData { clips: self.clips, ..shop.finish(Some(self.skeleton)) }
    }

    fn joints(&self, pose: &impl Pose) -> Vec<JointPose> {
        let mut poses = self.skeleton.frames[..self.skeleton.parents.len()].to_vec();
        pose.apply(&mut poses);
        poses
    }

    fn add(&mut self, name: &str, seconds: f32, frames: Vec<JointPose>) {
        let joints = self.skeleton.parents.len();
        let first = self.skeleton.frames.len() / joints;
        self.skeleton.frames.extend(frames);
        let frames = first..self.skeleton.frames.len() / joints;
        self.clips.push(Clip { name: name.into(), frames, rate: FRAMES as f32 / seconds, seconds });
    }
}
