//! Where a mesh's vertices are at one instant.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

use super::{JointPose, Mesh, Skeleton, Weights};

/// An instant of one clip, and its share in a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub clip: usize,
    pub seconds: f64,
    /// If not, it stays on its last frame.
    pub looping: bool,
    pub weight: f32,
}

impl Cue {
    pub fn looping(clip: usize, seconds: f64) -> Self {
        Self { clip, seconds, looping: true, weight: 1.0 }
    }
}

/// The vertices of one pose. Keep it from frame to frame, and posing allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Posed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    joints: Vec<Affine3A>,
    bones: Vec<Affine3A>,
}

/// Frames, each with its share. The shares add up to 1.
type Mix = SmallVec<[(usize, f32); 8]>;

impl Mesh {
    /// Blends between the frames of each cue, and between the cues. With none, it is at rest.
    pub fn pose(&self, cues: &[Cue], posed: &mut Posed) {
        posed.positions.clear();
        posed.normals.clear();
        match &self.skeleton {
            Some(skeleton) => self.skin(skeleton, &self.mix(cues), posed),
            None => self.morph(&self.mix(cues), posed),
        }
    }

    fn mix(&self, cues: &[Cue]) -> Mix {
        let mut mix = Mix::new();
        for cue in cues {
            let Some(clip) = self.clips.get(cue.clip) else { continue };
            let count = clip.frames.len();
            let place = match cue.looping {
                true => cue.seconds.rem_euclid(clip.seconds.into()) as f32 * clip.rate,
                false => (cue.seconds as f32 * clip.rate).clamp(0.0, (count - 1) as f32),
            };
            let frame = |step: usize| clip.frames.start + (place as usize + step) % count;
            mix.push((frame(0), cue.weight * (1.0 - place.fract())));
            mix.push((frame(1), cue.weight * place.fract()));
        }
        mix.retain(|share| share.1 > 1e-4);
        if mix.is_empty() {
            mix.push((0, 1.0));
        }
        let total: f32 = mix.iter().map(|share| share.1).sum();
        mix.iter_mut().for_each(|share| share.1 /= total);
        mix
    }

    fn morph(&self, mix: &Mix, posed: &mut Posed) {
        let count = self.uvs.len();
        for (sums, frames) in
            [(&mut posed.positions, &self.positions), (&mut posed.normals, &self.normals)]
        {
            sums.resize(count, Vec3::ZERO);
            for &(frame, share) in mix {
                let pairs = sums.iter_mut().zip(&frames[frame * count..]);
                pairs.for_each(|(sum, &vector)| *sum += vector * share);
            }
        }
        posed.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
    }

    fn skin(&self, skeleton: &Skeleton, mix: &Mix, posed: &mut Posed) {
        let Posed { positions, normals, joints, bones } = posed;
        let poses = (0..skeleton.parents.len()).map(|joint| skeleton.blend(joint, mix));
        skeleton.place_joints(poses, joints);
        bones.clear();
        bones.extend(skeleton.bones.iter().map(|bone| joints[bone.joint] * bone.inverse_bind));
        let vertices = self.positions.iter().zip(&self.normals).zip(&skeleton.weights);
        for ((&position, &normal), weights) in vertices {
            let matrix = weights.blend(bones);
            positions.push(matrix.transform_point3(position));
            normals.push(matrix.transform_vector3a(normal.into()).normalize_or(Vec3A::Z).into());
        }
    }
}

impl Skeleton {
    /// From each joint's space to the mesh's, given where each is as seen from its parent.
    pub(super) fn place_joints(
        &self,
        poses: impl Iterator<Item = JointPose>,
        joints: &mut Vec<Affine3A>,
    ) {
        joints.clear();
        for (pose, parent) in poses.zip(&self.parents) {
            let own = pose.matrix();
            joints.push(parent.map_or(own, |parent| joints[parent] * own));
        }
    }

    fn blend(&self, joint: usize, mix: &Mix) -> JointPose {
        let (mut rotation, mut translation, mut scale) = (Vec4::ZERO, Vec3::ZERO, Vec3::ZERO);
        for &(frame, share) in mix {
            let pose = &self.frames[frame * self.parents.len() + joint];
            // A quaternion and its negative are the same turn: take the nearer.
            let turn = Vec4::from(pose.rotation);
            rotation += turn * share.copysign(rotation.dot(turn));
            translation += pose.translation * share;
            scale += pose.scale * share;
        }
        JointPose { rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)), translation, scale }
    }
}

impl Weights {
    #[inline]
    fn blend(&self, bones: &[Affine3A]) -> Affine3A {
        if self.0[1].1 == 0.0 {
            return bones[usize::from(self.0[0].0)];
        }
        let mut sum = Affine3A::ZERO;
        for (bone, share) in self.0 {
            let bone = &bones[usize::from(bone)];
            sum.matrix3 += bone.matrix3 * share;
            sum.translation += bone.translation * share;
        }
        sum
    }
}
