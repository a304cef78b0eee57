//! The one type that every model becomes: textured triangles, still or in motion.
//!
//! Motion is a row of frames at an even rate. A frame holds every vertex (keyframes), or every joint
//! of a [`Skeleton`]. A model stands on z = 0 or as its file has it, and faces +x.

mod build;
mod pose;
mod prop;
#[cfg(test)]
mod tests;

use std::ops::{Deref, Range};

use glam::{Affine3A, Quat, Vec2, Vec3};

pub use self::build::Patch;
pub use self::pose::{Cue, Posed};
use crate::Bounds;
pub use prop::{is_prop, placement};

/// A mesh in the making.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// One for each vertex. A skin runs from (0, 0) at its top left to (1, 1), and repeats.
    pub uvs: Vec<Vec2>,
    /// One for each vertex, keyframe after keyframe.
    pub positions: Vec<Vec3>,
    /// One for each position.
    pub normals: Vec<Vec3>,
    pub parts: Vec<Part>,
    pub skins: Vec<Skin>,
    pub skeleton: Option<Skeleton>,
    pub clips: Vec<Clip>,
}

/// Triangles that are drawn alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub vertices: Range<usize>,
    /// Anticlockwise from the front, and counted from the first of `vertices`.
    pub triangles: Vec<[u32; 3]>,
    pub finish: Finish,
}

/// How a part looks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish {
    /// Its usual skin, and then any that a map may choose in its place.
    pub skins: Range<usize>,
    pub two_sided: bool,
    /// It ignores light, as a flame does.
    pub fullbright: bool,
    /// It takes the colour of its player or prop.
    pub tinted: bool,
}

impl Finish {
    pub fn of(skin: usize) -> Self {
        Self { skins: skin..skin + 1, two_sided: false, fullbright: false, tinted: false }
    }
}

/// A true-colour picture. Pixels of less than half alpha are holes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skin {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl Skin {
    pub fn plain([red, green, blue]: [u8; 3]) -> Self {
        Self { width: 1, height: 1, pixels: vec![[red, green, blue, 255]] }
    }

    /// Multiplies red, green and blue.
    pub fn tinted(mut self, color: Vec3) -> Self {
        if color != Vec3::ONE {
            for pixel in &mut self.pixels {
                (0..3).for_each(|n| pixel[n] = (f32::from(pixel[n]) * color[n]) as u8);
            }
        }
        self
    }
}

/// One movement, such as a walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    pub name: String,
    pub frames: Range<usize>,
    /// Frames a second.
    pub rate: f32,
    /// How long a loop lasts. It leaves out the step from the last frame back to the first, where
    /// those two are the same.
    pub seconds: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skeleton {
    /// One for each joint. A parent comes before its children.
    pub parents: Vec<Option<usize>>,
    /// One for each joint, frame after frame. The first frame is the pose at rest.
    pub frames: Vec<JointPose>,
    pub bones: Vec<Bone>,
    /// One for each vertex.
    pub weights: Vec<Weights>,
}

/// What ties vertices to a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    pub joint: usize,
    /// From the space of the positions to that of the joint.
    pub inverse_bind: Affine3A,
}

/// Where a joint is, as seen from its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointPose {
    pub rotation: Quat,
    pub translation: Vec3,
    pub scale: Vec3,
}

impl JointPose {
    pub fn new(translation: Vec3, rotation: Quat) -> Self {
        Self { rotation, translation, scale: Vec3::ONE }
    }

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// The four bones that move a vertex most, the strongest first. Their shares add up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights([(u16, f32); 4]);

impl Weights {
    pub fn new(shares: impl IntoIterator<Item = (u16, f32)>) -> Self {
        let mut strongest = [(0, 0.0f32); 4];
        for share in shares {
            if share.1 > strongest[3].1 && share.1.is_finite() {
                strongest[3] = share;
                strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
        }
        match strongest.iter().map(|share| share.1).sum::<f32>() {
            total if total.is_normal() => Self(strongest.map(|(bone, part)| (bone, part / total))),
            _ => Self::only(0),
        }
    }

    pub fn only(bone: u16) -> Self {
        Self([(bone, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)])
    }
}

/// Why a [`MeshData`] cannot be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InvalidMesh(&'static str);

/// A [`MeshData`] whose indices are all in range and whose places are all finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Mesh {
    data: MeshData,
    bounds: Bounds,
}

impl Deref for Mesh {
    type Target = MeshData;
    fn deref(&self) -> &MeshData {
        &self.data
    }
}

impl Mesh {
    /// No vertex lies further out than this, so that products of places stay finite.
    const FARTHEST: f32 = 1e7;

    pub fn new(data: MeshData) -> Result<Self, InvalidMesh> {
        data.check()?;
        let bounds = data.reach();
        let near = |corner: Vec3| corner.abs().cmplt(Vec3::splat(Self::FARTHEST)).all();
        require(near(bounds.min) && near(bounds.max), "a vertex is too far away")?;
        Ok(Self { data, bounds })
    }

    pub fn into_data(self) -> MeshData {
        self.data
    }

    /// A box that holds it in every frame.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The clip of this name, in any case.
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(name))
    }
}

impl MeshData {
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    fn check(&self) -> Result<(), InvalidMesh> {
        let vertices = self.uvs.len();
        require(self.triangle_count() > 0, "it has no triangles")?;
        let whole_frames = self.positions.len().is_multiple_of(vertices);
        let paired = self.normals.len() == self.positions.len();
        require(!self.positions.is_empty() && whole_frames && paired, "a frame lacks vertices")?;
        let finite = self.positions.iter().chain(&self.normals).all(|vector| vector.is_finite());
        require(finite && self.uvs.iter().all(|uv| uv.is_finite()), "a vertex is not a number")?;
        let fits = |range: &Range<usize>, len| !range.is_empty() && range.end <= len;
        for part in &self.parts {
            let mut corners = part.triangles.as_flattened().iter();
            let known = corners.all(|&corner| (corner as usize) < part.vertices.len());
            require(known && fits(&part.vertices, vertices), "a triangle's vertex is not there")?;
            require(fits(&part.finish.skins, self.skins.len()), "a part's skin is not there")?;
        }
        let filled = |skin: &Skin| {
            skin.pixels.len() as u64 == u64::from(skin.width) * u64::from(skin.height)
        };
        require(self.skins.iter().all(filled), "a skin lacks pixels")?;
        let frames = match &self.skeleton {
            Some(skeleton) => skeleton.check(vertices)?,
            None => self.positions.len() / vertices,
        };
        let lasts = |clip: &Clip| [clip.rate, clip.seconds].iter().all(|n| (1e-6..1e6).contains(n));
        let sound = self.clips.iter().all(|clip| fits(&clip.frames, frames) && lasts(clip));
        require(sound, "an animation has no frames, or no length")
    }

    /// A skinned vertex is a mean of where its bones would put it, so the bones' boxes hold it.
    fn reach(&self) -> Bounds {
        let Some(skeleton) = &self.skeleton else {
            return Bounds::around(self.positions.iter().copied());
        };
        let mut held = vec![Bounds::EMPTY; skeleton.bones.len()];
        for (&position, weights) in self.positions.iter().zip(&skeleton.weights) {
            for (bone, _) in weights.0.into_iter().filter(|share| share.1 > 0.0) {
                let held = &mut held[usize::from(bone)];
                *held = held.union(Bounds::new(position, position));
            }
        }
        let (mut joints, mut all) = (Vec::new(), Bounds::EMPTY);
        for frame in skeleton.frames.chunks_exact(skeleton.parents.len()) {
            skeleton.place_joints(frame.iter().copied(), &mut joints);
            for (bone, held) in skeleton.bones.iter().zip(&held).filter(|it| !it.1.is_empty()) {
                all = all.union(held.transformed(joints[bone.joint] * bone.inverse_bind));
            }
        }
        all
    }
}

impl Skeleton {
    /// Gives the number of frames.
    fn check(&self, vertices: usize) -> Result<usize, InvalidMesh> {
        let joints = self.parents.len();
        let whole = !self.frames.is_empty() && self.frames.len().is_multiple_of(joints);
        require(whole, "a frame lacks joints")?;
        let finite = self.frames.iter().all(|pose| pose.matrix().is_finite())
            && self.bones.iter().all(|bone| bone.inverse_bind.is_finite());
        require(finite, "a joint is not a number")?;
        let mut parents = self.parents.iter().enumerate();
        require(parents.all(|(joint, &up)| up < Some(joint)), "a joint comes before its parent")?;
        let mut bones = self.weights.iter().flat_map(|weights| weights.0);
        let tied = bones.all(|(bone, _)| usize::from(bone) < self.bones.len())
            && self.bones.iter().all(|bone| bone.joint < joints);
        require(tied && self.weights.len() == vertices, "a vertex's joint is not there")?;
        Ok(self.frames.len() / joints)
    }
}

impl Bounds {
    /// A box that holds this one after `transform`.
    pub fn transformed(self, transform: Affine3A) -> Self {
        let reach = transform.matrix3.abs() * (self.size() * 0.5);
        Self::new(-reach, reach).moved(transform.transform_point3(self.center()))
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), InvalidMesh> {
    if holds { Ok(()) } else { Err(InvalidMesh(fault)) }
}
