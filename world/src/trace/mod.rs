//! How far a point or a box can move in a straight line before it meets something.
//!
//! A point goes down the model's tree. A box is tested against brushes, as in Quake 2, or its
//! origin goes down a clip hull, as in Quake 1. The sums are `f64`, so that the answer for an
//! `f32` position does not depend on the way that it was reached.

mod brushes;
#[cfg(test)]
mod tests;
mod tree;

use glam::{DMat3, DVec3, EulerRot, Quat, Vec3};

use crate::{Bounds, Brush, Contents, Id, LevelData, Model, PLAYER_BOX, Surface};

/// A move in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    pub start: Vec3,
    pub end: Vec3,
    /// The box that moves, about its origin. It stays level with the world's axes.
    pub shape: Bounds,
    /// What stops it.
    pub mask: Contents,
}

impl Sweep {
    /// A box stops this far short of what it meets, so that rounding never puts it inside.
    pub const SKIN: f32 = 1.0 / 32.0;

    /// The move of a point. It has no skin: it ends on what it meets.
    pub fn ray(start: Vec3, end: Vec3, mask: Contents) -> Self {
        Self { start, end, shape: Bounds::new(Vec3::ZERO, Vec3::ZERO), mask }
    }

    /// The move of a player's box.
    pub fn player(start: Vec3, end: Vec3) -> Self {
        Self { start, end, shape: PLAYER_BOX, mask: Contents::BLOCKS_PLAYER }
    }

    /// All the space that the move passes through.
    pub fn bounds(&self) -> Bounds {
        self.shape.moved(self.start).union(self.shape.moved(self.end))
    }
}

/// Where a [`Sweep`] ended, and on what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// The part of the move that was made, from 0 to 1.
    pub fraction: f32,
    pub end: Vec3,
    /// Out of what was met. Zero if nothing was, or if the move started inside it.
    pub normal: Vec3,
    /// What was met; empty if nothing was.
    pub contents: Contents,
    /// The surface that was met, where a brush side names one.
    pub surface: Option<Id<Surface>>,
    /// The move started inside something, and so went nowhere.
    pub start_solid: bool,
}

impl Trace {
    /// The whole move was made.
    pub fn clear(sweep: &Sweep) -> Self {
        Self {
            fraction: 1.0,
            end: sweep.end,
            normal: Vec3::ZERO,
            contents: Contents::empty(),
            surface: None,
            start_solid: false,
        }
    }

    pub fn hit(&self) -> bool {
        !self.contents.is_empty()
    }

    /// Whether this ends the move before `other` does.
    pub fn is_before(&self, other: &Self) -> bool {
        let order = |trace: &Self| (!trace.start_solid, trace.fraction, !trace.hit());
        order(self) < order(other)
    }
}

/// Is told of a trace's way down a tree. `()` is no observer, and costs nothing.
pub trait TraceObserver {
    /// The tree is this one of the model's clip hulls, and not its own. It is told first.
    fn hull(&mut self, _hull: usize) {}

    /// The part of the path between `ends` goes on from the last node that was reached at `depth`
    /// to its child in front (`side` 0) or behind (1). The root, at depth 0, is reached first.
    fn descend(&mut self, _depth: usize, _side: usize, _ends: [DVec3; 2]) {}

    /// A box is tested against a brush, which may be the first yet that `stops` it.
    fn brush(&mut self, _brush: Id<Brush>, _stops: bool) {}
}

impl TraceObserver for () {}

/// Where a model stands: it is turned about its own origin, then moved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    pub origin: Vec3,
    pub rotation: Quat,
}

impl Placement {
    /// `angles` are pitch, yaw and roll, in degrees.
    pub fn new(origin: Vec3, angles: Vec3) -> Self {
        let [pitch, yaw, roll] = angles.to_array().map(f32::to_radians);
        Self { origin, rotation: Quat::from_euler(EulerRot::ZYX, yaw, pitch, roll) }
    }

    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.rotation * point + self.origin
    }

    pub fn to_model(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.origin)
    }

    /// A box in the world that holds the model's `bounds`.
    pub fn bounds(&self, bounds: Bounds) -> Bounds {
        let half = bounds.size() * 0.5;
        let reach: Vec3 = (Vec3::AXES.iter().zip(half.to_array()))
            .map(|(&axis, half)| (self.rotation * axis).abs() * half)
            .sum();
        Bounds::new(-reach, reach).moved(self.to_world(bounds.center()))
    }
}

/// A sweep of the centre of its box, in a model's own space.
struct Path {
    start: DVec3,
    end: DVec3,
    /// From the centre of the box to the middles of three of its sides.
    half_axes: [DVec3; 3],
    mask: Contents,
}

/// What ends a [`Path`].
struct Stop {
    fraction: f64,
    /// `None` if the path starts inside.
    normal: Option<DVec3>,
    contents: Contents,
    surface: Option<Id<Surface>>,
}

impl Stop {
    fn inside(contents: Contents) -> Self {
        Self { fraction: 0.0, normal: None, contents, surface: None }
    }
}

impl Path {
    /// The path of the point that lies `offset` from the sweep's origin.
    fn new(sweep: &Sweep, offset: Vec3, placement: &Placement) -> Self {
        let to_model = DMat3::from_quat(placement.rotation.as_dquat().normalize()).transpose();
        let shift = offset.as_dvec3() - placement.origin.as_dvec3();
        let half = sweep.shape.size().as_dvec3() * 0.5;
        Self {
            start: to_model * (sweep.start.as_dvec3() + shift),
            end: to_model * (sweep.end.as_dvec3() + shift),
            half_axes: [0, 1, 2].map(|axis| to_model.col(axis) * half[axis]),
            mask: sweep.mask,
        }
    }

    #[inline]
    fn between(&self, enter: f64, leave: f64) -> [DVec3; 2] {
        [enter, leave].map(|fraction| self.start.lerp(self.end, fraction))
    }
}

fn finish(sweep: &Sweep, placement: &Placement, stop: Option<Stop>) -> Trace {
    let Some(stop) = stop else { return Trace::clear(sweep) };
    let fraction = stop.fraction.clamp(0.0, 1.0);
    Trace {
        fraction: fraction as f32,
        end: sweep.start.as_dvec3().lerp(sweep.end.as_dvec3(), fraction).as_vec3(),
        normal: placement.rotation * stop.normal.unwrap_or_default().as_vec3(),
        contents: stop.contents,
        surface: stop.surface,
        start_solid: stop.normal.is_none(),
    }
}

impl LevelData {
    /// What fills the world at `point`.
    pub fn contents_at(&self, point: Vec3) -> Contents {
        self.leaves[self.leaf_at(point)].contents
    }

    /// Makes a move through the world.
    pub fn trace(&self, sweep: &Sweep) -> Trace {
        self.trace_model(self.world(), &Placement::default(), sweep)
    }

    /// Makes a move past one model, by the best means that the level has for the sweep's shape.
    pub fn trace_model(&self, model: &Model, placement: &Placement, sweep: &Sweep) -> Trace {
        self.trace_observed(model, placement, sweep, &mut ())
    }

    /// As [`trace_model`](Self::trace_model), and tells `observer` of each step.
    pub fn trace_observed(
        &self,
        model: &Model,
        placement: &Placement,
        sweep: &Sweep,
        observer: &mut impl TraceObserver,
    ) -> Trace {
        let (tracer, size) = (Tracer { level: self, model, placement, sweep }, sweep.shape.size());
        if size == Vec3::ZERO {
            return tracer.point(observer);
        }
        // A hull is the quicker, but exact only for its own box, and only until it is turned.
        let hull_fits = placement.rotation == Quat::IDENTITY
            && self.game.target().hulls.iter().any(|hull| hull.size() == size);
        if !model.hulls.is_empty() && (hull_fits || model.brushes.is_empty()) {
            tracer.hull(observer)
        } else {
            tracer.brushes(observer)
        }
    }

    /// Makes a move past the brushes of one model.
    pub fn trace_brushes(&self, model: &Model, placement: &Placement, sweep: &Sweep) -> Trace {
        Tracer { level: self, model, placement, sweep }.brushes(&mut ())
    }

    /// Makes a move through the clip hull that is nearest in size to the sweep's box, with
    /// the two standing on the same floor. A box much smaller than a player moves as its centre.
    pub fn trace_hull(&self, model: &Model, placement: &Placement, sweep: &Sweep) -> Trace {
        Tracer { level: self, model, placement, sweep }.hull(&mut ())
    }
}

/// Of the `boxes` that are wide enough for `size`, or else of all, the one that differs least.
fn nearest_hull(boxes: &[Bounds], size: Vec3) -> Option<usize> {
    let misfit = |&hull: &usize| {
        let spare = boxes[hull].size() - size;
        (spare.x < 0.0, (2.0 * spare.x.abs() + spare.z.abs()) as u32)
    };
    let hull = (0..boxes.len()).min_by_key(misfit)?;
    (size.x > boxes[hull].size().x / 2.0).then_some(hull)
}

/// One move past one model, and the three means of making it.
struct Tracer<'a> {
    level: &'a LevelData,
    model: &'a Model,
    placement: &'a Placement,
    sweep: &'a Sweep,
}

impl Tracer<'_> {
    fn brushes(self, observer: &mut impl TraceObserver) -> Trace {
        let Self { level, model, placement, sweep } = self;
        let path = Path::new(sweep, sweep.shape.center(), placement);
        finish(sweep, placement, brushes::first_stop(level, model, &path, observer))
    }

    fn hull(self, observer: &mut impl TraceObserver) -> Trace {
        let Self { level, model, placement, sweep } = self;
        let boxes = &level.game.target().hulls[..model.hulls.len()];
        let Some(hull) = nearest_hull(boxes, sweep.shape.size()) else {
            return self.point(observer);
        };
        observer.hull(hull);
        let offset = sweep.shape.center().with_z(sweep.shape.min.z - boxes[hull].min.z);
        let path = Path::new(sweep, offset, placement);
        let skin = f64::from(Sweep::SKIN);
        finish(sweep, placement, tree::first_stop(level, model.hulls[hull], &path, skin, observer))
    }

    fn point(self, observer: &mut impl TraceObserver) -> Trace {
        let Self { level, model, placement, sweep } = self;
        let path = Path::new(sweep, sweep.shape.center(), placement);
        let skin = if sweep.shape.size() == Vec3::ZERO { 0.0 } else { f64::from(Sweep::SKIN) };
        let root = crate::Child::Node(model.root);
        finish(sweep, placement, tree::first_stop(level, root, &path, skin, observer))
    }
}
