//! Every tolerance of the compiler's geometry, in map units, from the finest to the coarsest.

/// For cutting cells and portals. It only absorbs rounding, so that portals meet with no gap
/// between them, however thin their leaves are: vis would take a gap for a wall.
pub const CELL: f64 = 1e-7;

/// A point this near a plane is on it. Editors round a brush's points, so planes that were meant
/// to be one differ by about a tenth of this.
pub const ON_PLANE: f64 = 1e-3;

/// An opening this narrow is no portal. Planes that meet in one line miss it by about this much once
/// they are rounded to `f32`, and so seem to leave a gap.
pub const SLIVER: f64 = ON_PLANE;

/// A point this near a brush is in it, so that the seam between two brushes is solid.
pub const IN_BRUSH: f64 = 2.0 * ON_PLANE;

/// Corners this close become one vertex. A level keeps `f32`, whose step is this size at 65,536.
pub const WELD: f64 = 1.0 / 128.0;

/// A corner this near to another face's edge is added to it. Welding may have moved the corner and
/// the edge's ends, and the rounding to `f32` moves each again.
pub const ON_EDGE: f64 = 3.5 * WELD;

/// The outside flood does not pass a crack this narrow: welding closes it.
pub const CRACK: f64 = 2.0 * WELD;

/// If the level leaks, the flood tries again without passing gaps this narrow. Other compilers
/// drop portals of about this size, so there are released maps that only they seal.
pub const HAIRLINE: f64 = 0.25;

/// A normal that is this near an axis is turned onto it: over 1,000 units it strays by [`ON_PLANE`].
pub const AXIAL: f64 = 1e-6;

/// Planes whose normals have a dot product above this, 2.5° apart, may lie on each other.
pub const PARALLEL: f64 = 0.999;

/// No brush may reach further from the origin. Here an `f32` is good to an eighth of a unit.
pub const WORLD_LIMIT: f64 = (1 << 20) as f64;
