//! The skeleton of 15 joints that every figure has, and the postures that it can take.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use world::mesh::{Bone, JointPose, Skeleton};

use super::reel::Pose;

pub(super) const HIPS: u16 = 0;
pub(super) const CHEST: u16 = 1;
pub(super) const HEAD: u16 = 2;
/// The joints of the left side. Those of the right are [`RIGHT`] further on.
pub(super) const THIGH: u16 = 3;
pub(super) const SHIN: u16 = 4;
pub(super) const FOOT: u16 = 5;
pub(super) const ARM: u16 = 6;
pub(super) const FOREARM: u16 = 7;
pub(super) const HAND: u16 = 8;
pub(super) const RIGHT: u16 = 6;

/// Where the joints of the middle and the left side are, standing straight with the arms down.
pub(super) struct Build {
    pub spine: [[f32; 3]; 3],
    pub leg: [[f32; 3]; 3],
    pub arm: [[f32; 3]; 3],
}

/// The joint that answers to `joint` on this `side`, which is 0 or [`RIGHT`].
pub(super) fn on_side(joint: u16, side: u16) -> u16 {
    if joint < THIGH { joint } else { joint + side }
}

pub(super) fn skeleton(build: &Build) -> Skeleton {
    let mirror = |limb: [[f32; 3]; 3]| limb.map(|[x, y, z]| [x, -y, z]);
    let chains = [
        (None, build.spine),
        (Some(HIPS), build.leg),
        (Some(CHEST), build.arm),
        (Some(HIPS), mirror(build.leg)),
        (Some(CHEST), mirror(build.arm)),
    ];
    let mut joints = Vec::new();
    for (root, [first, second, third]) in chains {
        let next = joints.len();
        joints.extend([
            (root.map(usize::from), first),
            (Some(next), second),
            (Some(next + 1), third),
        ]);
    }
    jointed(&joints)
}

/// A skeleton at rest, from each joint's parent and place. Each joint has the bone of its number.
pub(super) fn jointed(joints: &[(Option<usize>, [f32; 3])]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    for (joint, &(parent, place)) in joints.iter().enumerate() {
        let (from, place) =
            (parent.map_or(Vec3::ZERO, |it| joints[it].1.into()), Vec3::from(place));
        skeleton.parents.push(parent);
        skeleton.frames.push(JointPose::new(place - from, Quat::IDENTITY));
        skeleton.bones.push(Bone { joint, inverse_bind: Affine3A::from_translation(-place) });
    }
    skeleton
}

/// Positive pitch tips the top of a joint forward, and so swings what hangs from it back.
pub(super) fn degrees(yaw: f32, pitch: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::ZYX, yaw.to_radians(), pitch.to_radians(), roll.to_radians())
}

/// Degrees that one side is bent, each the way that it naturally goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Limbs {
    pub hip: f32,
    pub knee: f32,
    /// The toes, up from where a straight leg would have them.
    pub ankle: f32,
    pub shoulder: f32,
    pub elbow: f32,
    pub wrist: f32,
    /// The arm, away from the body.
    pub spread: f32,
    /// The arm, across the chest.
    pub sweep: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Posture {
    /// Units that the hips are raised, and moved forward.
    pub lift: f32,
    pub lunge: f32,
    /// The whole figure, forward about its hips.
    pub topple: f32,
    pub lean: f32,
    pub twist: f32,
    pub glance: f32,
    pub nod: f32,
    /// Left, then right.
    pub sides: [Limbs; 2],
}

impl Posture {
    /// With the left (0) or right (1) leg bent so.
    pub fn leg(mut self, side: usize, hip: f32, knee: f32) -> Self {
        self.sides[side] = Limbs { hip, knee, ankle: (knee - hip).min(35.0), ..self.sides[side] };
        self
    }

    /// With an arm's shoulder, elbow, wrist, spread and sweep so.
    pub fn arm(mut self, side: usize, [shoulder, elbow, wrist, spread, sweep]: [f32; 5]) -> Self {
        self.sides[side] = Limbs { shoulder, elbow, wrist, spread, sweep, ..self.sides[side] };
        self
    }

    pub fn arms(self, angles: [f32; 5]) -> Self {
        self.arm(0, angles).arm(1, angles)
    }
}

impl Pose for Posture {
    fn apply(&self, poses: &mut [JointPose]) {
        let mut turn = |joint: u16, yaw: f32, pitch: f32, roll: f32| {
            poses[usize::from(joint)].rotation = degrees(yaw, pitch, roll);
        };
        turn(HIPS, -self.twist / 2.0, self.topple, 0.0);
        turn(CHEST, self.twist * 1.5, self.lean, 0.0);
        turn(HEAD, self.glance - self.twist, self.nod - self.lean * 0.7, 0.0);
        for (limbs, (side, outwards)) in self.sides.iter().zip([(0, 1.0), (RIGHT, -1.0)]) {
            let to_level = (limbs.hip - limbs.knee + limbs.ankle).clamp(-14.0, 8.0);
            turn(THIGH + side, 0.0, -limbs.hip, 0.0);
            turn(SHIN + side, 0.0, limbs.knee, 0.0);
            turn(FOOT + side, 0.0, to_level - limbs.ankle, 0.0);
            turn(ARM + side, -limbs.sweep * outwards, -limbs.shoulder, limbs.spread * outwards);
            turn(FOREARM + side, 0.0, -limbs.elbow, 0.0);
            turn(HAND + side, 0.0, -limbs.wrist, 0.0);
        }
        poses[usize::from(HIPS)].translation += Vec3::new(self.lunge, 0.0, self.lift);
    }
}

/// Raises or lowers each frame until an ankle or a knee is on the floor, or the trunk, which is
/// `girth` deep on each side of the spine. So no posture need say how high its hips are.
pub(super) fn stand_on_floor(skeleton: &mut Skeleton, girth: f32) {
    let ankle = -skeleton.bones[usize::from(FOOT)].inverse_bind.translation.z;
    let feet = [(FOOT, ankle), (FOOT + RIGHT, ankle), (SHIN, ankle), (SHIN + RIGHT, ankle)];
    let contacts = [[(HIPS, girth), (HEAD, girth)].as_slice(), &feet].concat();
    for frame in skeleton.frames.chunks_exact_mut(skeleton.parents.len()) {
        let gap = |&(joint, clearance): &(u16, f32)| {
            let chain = std::iter::successors(Some(usize::from(joint)), |&it| skeleton.parents[it]);
            chain.fold(Vec3::ZERO, |at, it| frame[it].matrix().transform_point3(at)).z - clearance
        };
        let lowest = contacts.iter().map(gap).fold(f32::MAX, f32::min);
        frame[usize::from(HIPS)].translation.z -= lowest;
    }
}
