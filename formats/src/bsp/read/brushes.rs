//! Quake 2's brushes, and which model each belongs to.

use world::{Brush, BrushSide, Child, Contents, Id, Leaf, LevelData, Node, Span};

use super::check_overlap;
use crate::Diagnostic;
use crate::bsp::container::Container;
use crate::bsp::format::Lump;
use crate::bsp::{brushlist, disk};

pub(super) fn read(file: &Container, level: &mut LevelData) -> Result<(), Diagnostic> {
    let leaf_brushes = file.records::<disk::Index>(Lump::LeafBrushes)?;
    level.leaf_brushes = leaf_brushes.iter().map(|brush| Id::new(brush.0 as usize)).collect();
    check_overlap("brushes", level.leaves.iter().map(|it| it.brushes.len()), leaf_brushes.len())?;

    let sides = file.records::<disk::BrushSide>(Lump::BrushSides)?;
    level.brush_sides.push_all(sides.iter().map(|side| BrushSide {
        plane: Id::new(side.plane as usize),
        surface: usize::try_from(side.texinfo).ok().map(Id::new),
    }));
    let brushes = file.records::<[u32; 3]>(Lump::Brushes)?;
    check_overlap("brush sides", brushes.iter().map(|brush| brush[1] as usize), sides.len())?;
    for [first, len, contents] in brushes {
        let sides = boxed(disk::Run(first, len).span(), level);
        // A brush with no sides is one that the compiler threw away, and not all of space.
        let contents = disk::from_quake2_contents(contents as i32);
        let contents = if len == 0 { Contents::empty() } else { contents };
        level.brushes.push(Brush { sides, contents, line: 0 });
    }
    share_out(level);
    Ok(())
}

/// `sides`, or a copy with the brush's box in front if the compiler did not put it there.
fn boxed(sides: Span<BrushSide>, level: &mut LevelData) -> Span<BrushSide> {
    let Some(own) = level.brush_sides.get(sides.range()) else { return sides };
    let planes: Vec<_> = brushlist::box_planes(brushlist::box_of(level, own)).collect();
    let normal = |side: usize| Some(level.planes.get(own.get(side)?.plane.index())?.normal);
    if (0..6).all(|side| normal(side) == Some(planes[side].normal)) {
        return sides;
    }
    let own = own.to_vec();
    let side = |plane| BrushSide { plane: level.planes.push(plane), surface: None };
    level.brush_sides.push_all(planes.into_iter().map(side).chain(own))
}

/// The file does not say which brushes are a model's, but its leaves do. Compilers also leave
/// stray cluster numbers in the leaves of brush models.
fn share_out(level: &mut LevelData) {
    let mut seen_nodes = vec![false; level.nodes.len()];
    let mut seen_leaves = vec![false; level.leaves.len()];
    for model in level.models.ids() {
        let (mut first, mut end) = (usize::MAX, 0);
        for leaf in leaves_under(level.models[model].root, level, &mut seen_nodes) {
            if !first_visit(&mut seen_leaves, leaf.index()) {
                continue;
            }
            let leaf = &mut level.leaves[leaf];
            leaf.cluster = if model.index() == 0 { leaf.cluster } else { None };
            for brush in level.leaf_brushes.get(leaf.brushes.range()).unwrap_or_default() {
                first = first.min(brush.index());
                end = end.max(brush.index().saturating_add(1));
            }
        }
        level.models[model].brushes = Span::new(first.min(end), end.saturating_sub(first));
    }
}

fn leaves_under(root: Id<Node>, level: &LevelData, seen: &mut [bool]) -> Vec<Id<Leaf>> {
    let (mut leaves, mut stack) = (Vec::new(), vec![Child::Node(root)]);
    while let Some(child) = stack.pop() {
        match child {
            Child::Leaf(leaf) => leaves.push(leaf),
            Child::Node(node) if first_visit(seen, node.index()) => {
                stack.extend(level.nodes[node].children);
            }
            Child::Node(_) => {}
        }
    }
    leaves
}

/// False, too, for an index that is out of range.
fn first_visit(seen: &mut [bool], index: usize) -> bool {
    seen.get_mut(index).is_some_and(|seen| !std::mem::replace(seen, true))
}
