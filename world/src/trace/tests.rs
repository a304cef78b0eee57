//! One block, as a tree, a brush and a clip hull, against the slab method for boxes.

use super::*;
use crate::{Brush, BrushSide, Child, ClipChild, ClipNode, Game, Leaf, Node, Plane, Span};

const BLOCK: Bounds = Bounds::new(Vec3::new(-40.0, -8.0, 0.0), Vec3::new(56.0, 24.0, 64.0));

fn sides(bounds: Bounds) -> [Plane; 6] {
    std::array::from_fn(|side| match (side / 2, side % 2) {
        (axis, 0) => Plane::new(-Vec3::AXES[axis], -bounds.min[axis]),
        (axis, _) => Plane::new(Vec3::AXES[axis], bounds.max[axis]),
    })
}

/// The places where the origin of `shape` puts it inside `block`.
fn expanded(block: Bounds, shape: Bounds) -> Bounds {
    Bounds::new(block.min - shape.max, block.max - shape.min)
}

fn block_level() -> LevelData {
    let mut level = LevelData { game: Game::Quake1, ..LevelData::default() };
    let brush = level.leaf_brushes.push_all([Id::new(0)]);
    let [open, solid] =
        [(Contents::empty(), Span::EMPTY), (Contents::SOLID, brush)].map(|(contents, brushes)| {
            let (bounds, faces, ambient) = (BLOCK, Span::EMPTY, [0; 4]);
            let leaf = Leaf { contents, cluster: None, area: 0, bounds, faces, brushes, ambient };
            Child::Leaf(level.leaves.push(leaf))
        });
    let mut inner = solid;
    for plane in sides(BLOCK) {
        let plane = level.planes.push(plane);
        level.brush_sides.push(BrushSide { plane, surface: None });
        let node = Node { plane, children: [open, inner], bounds: BLOCK, faces: Span::EMPTY };
        inner = Child::Node(level.nodes.push(node));
    }
    let hulls = level.game.target().hulls.iter().map(|&shape| {
        let planes = sides(expanded(BLOCK, shape)).into_iter();
        planes.fold(ClipChild::Leaf(Contents::SOLID), |inner, plane| {
            let children = [ClipChild::Leaf(Contents::empty()), inner];
            let plane = level.planes.push(plane);
            ClipChild::Node(level.clip_nodes.push(ClipNode { plane, children }))
        })
    });
    let hulls = hulls.collect();
    let brush = Brush { sides: Span::new(0, 6), contents: Contents::SOLID, line: 0 };
    let brushes = level.brushes.push_all([brush]);
    let (root, faces) = (Id::new(5), Span::EMPTY);
    level.models.push(Model { bounds: BLOCK, root, faces, brushes, hulls });
    level
}

/// The fraction at which a segment enters a box.
fn slab(bounds: Bounds, start: Vec3, end: Vec3) -> Option<f32> {
    let (a, b) = ((bounds.min - start) / (end - start), (bounds.max - start) / (end - start));
    let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
    (enter <= leave).then_some(enter)
}

fn check(block: Bounds, shape: Bounds, trace: impl Fn(&Sweep) -> Trace) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = || block.center() + Vec3::from([(); 3].map(|()| random.f32() * 300.0 - 150.0));
    let solid = expanded(block, shape);
    let mut hits = 0;
    for _ in 0..2000 {
        let sweep = Sweep { start: point(), end: point(), shape, mask: Contents::SOLID };
        let [early, late] = [0.05, -0.05].map(|by| slab(solid.grown(by), sweep.start, sweep.end));
        let trace = trace(&sweep);
        assert!(trace.fraction >= early.unwrap_or(1.0), "{sweep:?} {trace:?}");
        assert!(trace.fraction <= late.unwrap_or(1.0), "{sweep:?} {trace:?}");
        assert_eq!(trace.start_solid, solid.contains(sweep.start));
        if trace.hit() && !trace.start_solid {
            hits += 1;
            assert!(trace.normal.dot(sweep.end - sweep.start) < 0.0);
            assert!(!solid.contains(trace.end + trace.normal * 0.001));
        }
    }
    assert!(hits > 50);
}

#[test]
fn rays_brushes_and_hulls_agree_with_the_slab_method() {
    let mut level = block_level();
    let here = Placement::default();
    check(BLOCK, Bounds::new(Vec3::ZERO, Vec3::ZERO), |sweep| level.trace(sweep));
    check(BLOCK, Bounds::new(Vec3::splat(-3.0), Vec3::splat(7.0)), |sweep| level.trace(sweep));
    for &shape in level.game.target().hulls {
        check(BLOCK, shape, |sweep| level.trace_hull(level.world(), &here, sweep));
        check(BLOCK, shape, |sweep| level.trace_brushes(level.world(), &here, sweep));
    }
    level.leaf_brushes = Default::default();
    check(BLOCK, PLAYER_BOX, |sweep| level.trace_brushes(level.world(), &here, sweep));
}

#[test]
fn a_model_is_met_where_it_has_been_moved_and_turned_to() {
    let level = block_level();
    let placement = Placement::new(Vec3::new(1000.0, 0.0, 16.0), Vec3::new(0.0, 90.0, 0.0));
    let turned = Bounds::new(Vec3::new(976.0, -40.0, 16.0), Vec3::new(1008.0, 56.0, 80.0));
    assert!(placement.bounds(BLOCK).min.abs_diff_eq(turned.min, 1e-3));
    for shape in [Bounds::new(Vec3::ZERO, Vec3::ZERO), PLAYER_BOX] {
        check(turned, shape, |sweep| level.trace_model(level.world(), &placement, sweep));
    }
    check(turned, PLAYER_BOX, |sweep| level.trace_hull(level.world(), &placement, sweep));
}

#[test]
fn a_box_resting_exactly_on_a_floor_slides_but_does_not_sink() {
    let level = block_level();
    let start = Vec3::new(0.0, 0.0, 88.0);
    for trace in [LevelData::trace_hull, LevelData::trace_brushes] {
        let go = |by| {
            trace(&level, level.world(), &Placement::default(), &Sweep::player(start, start + by))
        };
        assert!(!go(Vec3::X * 500.0).hit());
        let down = go(Vec3::Z * -1e6);
        assert_eq!((down.end, down.normal, down.start_solid), (start, Vec3::Z, false));
    }
}
