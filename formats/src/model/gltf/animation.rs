//! glTF's animations: keys at any times, which we sample at an even rate.

use glam::{Quat, Vec3, Vec4};
use serde_json::Value;
use world::mesh::{Clip, JointPose, Skeleton};

use super::document::{Document, index, items};
use crate::Diagnostic;
use crate::model::{damaged, limits};

/// Frames a second, at the least.
const RATE: f32 = 30.0;

/// Adds the frames of each animation to a skeleton that is at rest. `joints` has one for each node.
pub(super) fn sample(
    document: &Document,
    joints: &[usize],
    skeleton: &mut Skeleton,
) -> Result<Vec<Clip>, Diagnostic> {
    let (mut clips, mut keys) = (Vec::new(), 0);
    for (number, animation) in items(&document.json["animations"]).iter().enumerate() {
        let mut channels = Vec::new();
        for channel in items(&animation["channels"]) {
            if let Some(channel) = Channel::read(document, animation, channel, joints)? {
                keys = limits::POSES.check(keys + channel.times.len() / 3)?;
                channels.push(channel);
            }
        }
        let ends = channels.iter().map(|channel| channel.times[channel.times.len() - 1]);
        let Some(end) = ends.reduce(f32::max) else { continue };
        let start = channels.iter().map(|channel| channel.times[0]).fold(end, f32::min);
        let seconds = (end - start).max(1.0 / RATE);
        let steps = (seconds * RATE).ceil().min(1e9) as usize;
        let poses = (steps + 1).saturating_mul(joints.len().max(channels.len() / 3));
        limits::POSES.check(poses.saturating_add(skeleton.frames.len()))?;
        let (first, rate) = (skeleton.frames.len() / joints.len(), steps as f32 / seconds);
        for step in 0..=steps {
            let frame = skeleton.frames.len();
            skeleton.frames.extend_from_within(..joints.len());
            for channel in &channels {
                let pose = &mut skeleton.frames[frame + channel.joint];
                channel.apply(start + step as f32 / rate, pose);
            }
        }
        let name = animation["name"].as_str().map_or(number.to_string(), str::to_owned);
        clips.push(Clip { name, frames: first..first + steps + 1, rate, seconds });
    }
    Ok(clips)
}

#[derive(Clone, Copy, PartialEq)]
enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, PartialEq)]
enum Curve {
    Step,
    Linear,
    /// Each key has three values: the slope before it, itself, and the slope after.
    Cubic,
}

/// How one property of one joint changes. It has at least one key.
struct Channel {
    joint: usize,
    property: Property,
    curve: Curve,
    times: Vec<f32>,
    values: Vec<Vec4>,
}

impl Channel {
    /// `None` for what does not move a joint.
    fn read(
        document: &Document,
        animation: &Value,
        channel: &Value,
        joints: &[usize],
    ) -> Result<Option<Self>, Diagnostic> {
        let joint = index(&channel["target"]["node"]).and_then(|node| joints.get(node));
        let (joint, property) = match (joint, channel["target"]["path"].as_str()) {
            (Some(&joint), Some("translation")) => (joint, Property::Translation),
            (Some(&joint), Some("rotation")) => (joint, Property::Rotation),
            (Some(&joint), Some("scale")) => (joint, Property::Scale),
            _ => return Ok(None),
        };
        let sampler = &animation["samplers"][index(&channel["sampler"]).unwrap_or(0)];
        let curve = match sampler["interpolation"].as_str() {
            Some("STEP") => Curve::Step,
            Some("CUBICSPLINE") => Curve::Cubic,
            _ => Curve::Linear,
        };
        let times = document.read::<1>(&sampler["input"])?.into_flattened();
        let values: Vec<Vec4> = match (property, &sampler["output"]) {
            (Property::Rotation, all) => {
                document.read::<4>(all)?.into_iter().map(Vec4::from).collect()
            }
            (_, all) => {
                document.read::<3>(all)?.into_iter().map(|it| Vec3::from(it).extend(0.0)).collect()
            }
        };
        let per_key = if curve == Curve::Cubic { 3 } else { 1 };
        if times.is_empty() || values.len() != times.len() * per_key {
            return Err(damaged("an animation's times and values do not pair up"));
        }
        Ok(Some(Self { joint, property, curve, times, values }))
    }

    fn apply(&self, time: f32, pose: &mut JointPose) {
        let value = self.at(time);
        match self.property {
            Property::Translation => pose.translation = value.truncate(),
            Property::Rotation => pose.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
            Property::Scale => pose.scale = value.truncate(),
        }
    }

    fn at(&self, time: f32) -> Vec4 {
        let passed = self.times.partition_point(|&key| key <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let t = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        let (from, to) = (self.values[before], self.values[after]);
        match self.curve {
            Curve::Step => from,
            Curve::Linear if self.property == Property::Rotation => {
                Quat::from_vec4(from).slerp(Quat::from_vec4(to), t).into()
            }
            Curve::Linear => from.lerp(to, t),
            Curve::Cubic => {
                let [from, leaving] = [1, 2].map(|n| self.values[before * 3 + n]);
                let [arriving, to] = [0, 1].map(|n| self.values[after * 3 + n]);
                let slopes = (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t));
                from.lerp(to, t * t * (3.0 - 2.0 * t)) + slopes
            }
        }
    }
}
