//! Doom 3's .md5mesh, with each .md5anim beside it that fits, and a .skin file if there is one.

use std::str::FromStr;

use glam::{Quat, Vec2, Vec3};
use world::mesh::{Bone, Clip, Finish, JointPose, MeshData, Patch, Skeleton, Weights};

use super::companions::{Paint, Source};
use super::{Companions, damaged, limits};
use crate::{Diagnostic, text};

/// No exporter ties a vertex to more joints than this.
const MOST_WEIGHTS: usize = 64;

struct Joint {
    name: String,
    parent: Option<usize>,
    /// In the space of the whole model.
    pose: JointPose,
}

pub(super) fn read(bytes: &[u8], files: &mut Companions) -> Result<MeshData, Diagnostic> {
    let source = text::read(bytes);
    let words = &mut Words::new(&source);
    let meshes: usize = words.after("numMeshes")?;
    words.skip_to("joints")?;
    let joints = words.block(|words| {
        let (name, parent) = (words.word()?.to_owned(), words.number::<isize>()?.try_into().ok());
        Ok(Joint { name, parent, pose: pose(words.numbers()?) })
    })?;
    let mut data = MeshData { skeleton: Some(skeleton(&joints)?), ..MeshData::default() };
    let skin_file = skin_file(files);
    for number in 0..meshes {
        words.skip_to("shader")?;
        let shader = words.word()?;
        let (patch, number) = (patch(words, &joints)?, number.to_string());
        let swap = skin_file.iter().find(|(old, _)| *old == number || old == shader);
        let name = swap.map_or(shader, |swap| &swap.1);
        if !name.ends_with("nodraw") && !name.starts_with("textures/common/") {
            let paint = Paint { source: Source::File(name.into()), color: Vec3::ONE, holes: false };
            let skin = files.skin(&mut data, paint)?;
            data.add(patch, Finish::of(skin));
            limits::VERTICES.check(data.uvs.len())?;
        }
    }
    limits::TRIANGLES.check(data.triangle_count())?;
    for file in files.neighbours() {
        let Some(name) = file.strip_suffix(".md5anim") else { continue };
        let source = text::read(&files.file(&file).unwrap_or_default());
        if let Err(error) = add_clip(name, &mut Words::new(&source), &joints, &mut data) {
            let line = error.line.map_or(String::new(), |line| format!(" (line {line})"));
            files.warn("bad-animation", format!("`{file}` is left out: {}{line}", error.message));
        }
    }
    Ok(data)
}

/// A place, and three parts of a quaternion whose fourth is never positive.
fn pose([x, y, z, i, j, k]: [f32; 6]) -> JointPose {
    let w = -(1.0 - i * i - j * j - k * k).max(0.0).sqrt();
    JointPose::new(Vec3::new(x, y, z), Quat::from_xyzw(i, j, k, w).normalize())
}

fn skeleton(joints: &[Joint]) -> Result<Skeleton, Diagnostic> {
    limits::JOINTS.check(joints.len())?;
    let mut skeleton = Skeleton::default();
    for (joint, Joint { parent, pose, .. }) in joints.iter().enumerate() {
        skeleton.parents.push(*parent);
        skeleton.bones.push(Bone { joint, inverse_bind: pose.matrix().inverse() });
        skeleton.frames.push(parent.and_then(|parent| joints.get(parent)).map_or(
            *pose,
            |parent| {
                let back = parent.pose.rotation.conjugate();
                let offset = pose.translation - parent.pose.translation;
                JointPose::new(back * offset, back * pose.rotation)
            },
        ));
    }
    Ok(skeleton)
}

/// Each line of a .skin names a mesh, by its number or its shader, and then what it wears.
fn skin_file(files: &mut Companions) -> Vec<(String, String)> {
    let stem = files.stem();
    let names = [format!("{stem}_default.skin"), format!("{stem}.skin")];
    let source = text::read(&names.iter().find_map(|name| files.file(name)).unwrap_or_default());
    let pair = |line: &str| {
        let mut words = Words::new(line);
        Some((words.word().ok()?.to_owned(), words.word().ok()?.to_owned()))
    };
    source.lines().filter_map(pair).collect()
}

fn patch(words: &mut Words, joints: &[Joint]) -> Result<Patch, Diagnostic> {
    let vertices = words.rows("numverts", |words| {
        Ok((Vec2::from(words.numbers()?), words.number::<usize>()?, words.number::<usize>()?))
    })?;
    let triangles = words.rows("numtris", |words| {
        let [a, b, c] = [words.number()?, words.number()?, words.number()?];
        Ok([a, c, b])
    })?;
    let weights = words.rows("numweights", |words| {
        let number: u16 = words.number()?;
        let joint = joints.get(usize::from(number)).ok_or_else(|| words.fault("no such joint"))?;
        let [share, x, y, z] = words.numbers()?;
        Ok((number, share, joint.pose.matrix().transform_point3(Vec3::new(x, y, z))))
    })?;
    let mut patch = Patch { triangles, crease: 100.0, ..Patch::default() };
    for (uv, first, count) in vertices {
        let own = weights.get(first..).and_then(|rest| rest.get(..count.min(MOST_WEIGHTS)));
        let own = own.ok_or_else(|| words.fault("a vertex's weights are not there"))?;
        patch.uvs.push(uv);
        patch.positions.push(own.iter().map(|&(_, share, place)| place * share).sum());
        patch.weights.push(Weights::new(own.iter().map(|&(bone, share, _)| (bone, share))));
    }
    Ok(patch)
}

/// An animation with none of the mesh's joints is another model's, and is passed over.
fn add_clip(
    name: &str,
    words: &mut Words,
    joints: &[Joint],
    data: &mut MeshData,
) -> Result<(), Diagnostic> {
    let Some(skeleton) = &mut data.skeleton else { return Ok(()) };
    let (count, rate): (usize, f32) = (words.after("numFrames")?, words.after("frameRate")?);
    words.skip_to("hierarchy")?;
    let tracks = words.block(|words| {
        let (name, _parent) = (words.word()?, words.word()?);
        let joint = joints.iter().position(|joint| joint.name == name);
        Ok((joint, words.number::<u8>()?, words.number::<usize>()?))
    })?;
    if tracks.iter().filter(|track| track.0.is_some()).count() * 2 <= tracks.len() {
        return Ok(());
    }
    let widest = joints.len().max(tracks.len());
    limits::POSES.check(count.saturating_mul(widest).saturating_add(skeleton.frames.len()))?;
    if count == 0 || !(0.01..=1000.0).contains(&rate) {
        return Err(damaged("it has no frames, or no rate"));
    }
    words.skip_to("baseframe")?;
    let bases = words.block(Words::numbers::<6>)?;
    let mut frames = Vec::new();
    for _ in 0..count {
        let _number: usize = words.after("frame")?;
        let values = words.block(Words::numbers::<1>)?;
        let mut frame = skeleton.frames[..joints.len()].to_vec();
        for (&(joint, moving, first), &(mut parts)) in tracks.iter().zip(&bases) {
            let changed = parts.iter_mut().zip(0..).filter(|(_, bit)| moving >> bit & 1 != 0);
            changed.zip(values.iter().skip(first)).for_each(|((part, _), &[value])| *part = value);
            joint.into_iter().for_each(|joint| frame[joint] = pose(parts));
        }
        frames.append(&mut frame);
    }
    let first = skeleton.frames.len() / joints.len();
    skeleton.frames.append(&mut frames);
    let seconds = (count - 1).max(1) as f32 / rate;
    data.clips.push(Clip { name: name.into(), frames: first..first + count, rate, seconds });
    Ok(())
}

/// The words of a file. Round brackets and commas count as space.
#[derive(Clone, Copy)]
struct Words<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl<'a> Words<'a> {
    fn new(whole: &'a str) -> Self {
        Self { whole, rest: whole }
    }

    fn fault(&self, cause: impl ToString) -> Diagnostic {
        let read = &self.whole[..self.whole.len() - self.rest.len()];
        damaged(cause).at_line(read.lines().count() as u32)
    }

    fn word(&mut self) -> Result<&'a str, Diagnostic> {
        let is_space = |c: char| c.is_ascii_whitespace() || matches!(c, '(' | ')' | ',');
        self.rest = self.rest.trim_start_matches(is_space);
        while self.rest.starts_with("//") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n').trim_start_matches(is_space);
        }
        let word;
        (word, self.rest) = match self.rest.strip_prefix('"') {
            _ if self.rest.is_empty() => return Err(self.fault("the file is cut short")),
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => self.rest.split_at(self.rest.find(is_space).unwrap_or(self.rest.len())),
        };
        Ok(word)
    }

    fn number<T: FromStr>(&mut self) -> Result<T, Diagnostic> {
        self.word()?.parse().map_err(|_| self.fault("a number was expected"))
    }

    fn numbers<const N: usize>(&mut self) -> Result<[f32; N], Diagnostic> {
        let mut numbers = [0.0f32; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        let finite = numbers.iter().all(|number| number.is_finite());
        finite.then_some(numbers).ok_or_else(|| self.fault("a number is not finite"))
    }

    fn skip_to(&mut self, keyword: &str) -> Result<(), Diagnostic> {
        while self.word()? != keyword {}
        Ok(())
    }

    fn after<T: FromStr>(&mut self, keyword: &str) -> Result<T, Diagnostic> {
        self.skip_to(keyword).and_then(|()| self.number())
    }

    /// All that stands between the next pair of braces.
    fn block<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        self.skip_to("{")?;
        let mut items = Vec::new();
        loop {
            let mut ahead = *self;
            if ahead.word()? == "}" {
                *self = ahead;
                return Ok(items);
            }
            items.push(read(self)?);
        }
    }

    /// A count, and so many rows that each start with a keyword and their own number.
    fn rows<T>(
        &mut self,
        keyword: &str,
        mut read: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let count: usize = self.after(keyword)?;
        let row = |_| self.word().and_then(|_| self.number::<usize>()).and_then(|_| read(self));
        (0..count).map(row).collect()
    }
}
