//! Plays a recording's steps, one after another, with nothing but the planes that they name.

use explain::{Origin, Part, Reason, Recording, Step};
use world::{Child, Level, Split, Winding};

/// The compiler's tolerance for a point on a plane.
const ON_PLANE: f64 = 1e-3;

/// A cell that is still to be dealt with: what the recording and the level have there, and the
/// walls that have come to it.
type Waiting = (Part, Child, Vec<Winding>);

/// Checks that the steps give exactly the tree of `level`, and did to the walls what they say.
pub fn assert_replays(recording: &Recording, level: &Level) {
    let walls = recording.walls.iter().map(|wall| wall.winding.clone()).collect();
    let mut waiting: Vec<Waiting> = vec![(recording.root, Child::Node(level.world().root), walls)];
    for step in recording.steps() {
        let Step::Split(id) = step else { continue };
        take_leaves(&mut waiting, recording, level);
        let (part, Child::Node(node), walls) = waiting.pop().unwrap() else { unreachable!() };
        let (split, theirs) = (&recording.splits[id], &level.nodes[node]);
        assert_eq!((part, split.node), (Part::Split(id), Some(node)));
        let (ours, stored) = (split.plane.as_f32(), level.planes[theirs.plane]);
        assert!(ours.normal.abs_diff_eq(stored.normal, 1e-7) && ours.dist == stored.dist, "{id:?}");

        let (count, mut sides, mut cuts, mut used) = (walls.len(), [vec![], vec![]], 0, 0);
        for wall in walls {
            match wall.split(&split.plane, ON_PLANE) {
                Split::Front => sides[0].push(wall),
                Split::Back => sides[1].push(wall),
                Split::On => used += 1,
                Split::Both { front, back } => {
                    sides[0].push(front);
                    sides[1].push(back);
                    cuts += 1;
                }
            }
        }
        assert_eq!(
            (count, cuts, used),
            (split.walls, split.cuts.len(), split.used.len()),
            "{id:?}"
        );
        assert!(
            split.cuts.iter().flatten().all(|&end| split.plane.distance(end).abs() <= ON_PLANE)
        );
        if split.reason == Reason::Cheapest {
            let costs = split.candidates.iter().map(|candidate| candidate.score.total());
            let taken = &split.candidates[split.chosen.unwrap()];
            assert_eq!(
                (taken.plane, Some(taken.score.total())),
                (split.plane, costs.reduce(f32::min))
            );
        }
        let [fronts, backs] = sides;
        waiting.push((split.children[1], theirs.children[1], backs));
        waiting.push((split.children[0], theirs.children[0], fronts));
    }
    take_leaves(&mut waiting, recording, level);
    assert!(waiting.is_empty(), "the level has nodes that no step made");
}

/// Takes the cells that the level has as leaves off the top of `waiting`.
fn take_leaves(waiting: &mut Vec<Waiting>, recording: &Recording, level: &Level) {
    while let Some(&(part, Child::Leaf(leaf), ref walls)) = waiting.last() {
        let Part::Leaf(id) = part else { panic!("{part:?} splits a leaf of the level") };
        let (ours, theirs) = (&recording.leaves[id], &level.leaves[leaf]);
        assert_eq!((ours.leaf, ours.contents), (Some(leaf), theirs.contents));
        if ours.is_open() {
            assert_eq!(ours.cluster, theirs.cluster);
            assert!(walls.is_empty() || recording.origin == Origin::Stored, "{id:?} has walls");
        }
        waiting.pop();
    }
}
