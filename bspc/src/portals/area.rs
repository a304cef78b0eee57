//! Quake 2's areas: the parts of a level that `func_areaportal` doorways can shut off.

use formats::{Diagnostic, Log};
use world::{AreaPortal, Contents, DBounds, Id};

use crate::csg::Solids;
use crate::epsilon::IN_BRUSH;
use crate::portals::Portals;
use crate::tree::{Leaf, Tree};

pub struct Areas {
    /// For each leaf. Solid ones are in area 0.
    pub of_leaf: Vec<u32>,
    /// For each area, its doorways.
    pub doorways: Vec<Vec<AreaPortal>>,
}

/// `doorways` are the map's `func_areaportal` entities; the first is number 1.
pub fn flood(
    tree: &Tree,
    portals: &Portals,
    solids: &Solids,
    doorways: &[u32],
    log: &mut Log,
) -> Areas {
    let is_doorway =
        |leaf: Id<Leaf>| tree.leaves[leaf].filling.contents.contains(Contents::AREA_PORTAL);
    // Area 1 is for all that no doorway touches, since engines allow few areas.
    let of_leaf = tree.leaves.iter().map(|leaf| u32::from(!leaf.filling.is_opaque())).collect();
    let mut areas = Areas { of_leaf, doorways: vec![Vec::new(); 2] };
    let doorway_leaves: Vec<_> = tree.leaves.ids().filter(|&leaf| is_doorway(leaf)).collect();
    for (&entity, number) in doorways.iter().zip(1..) {
        let is_ours = |leaf: &&Id<Leaf>| {
            let center = tree.leaves[**leaf].center;
            let mut near =
                solids.near(DBounds::new(center, center)).into_iter().map(|n| solids.brushes[n]);
            near.any(|brush| brush.entity == entity && brush.distance(center) < IN_BRUSH)
        };
        let leaves: Vec<_> = doorway_leaves.iter().filter(is_ours).copied().collect();
        let mut sides = Vec::new();
        for (_, next) in leaves.iter().flat_map(|&leaf| portals.around(leaf)) {
            if is_doorway(next) {
                continue;
            }
            if areas.of_leaf[next.index()] == 1 {
                areas.add(&portals.flood([next], |_, leaf| !is_doorway(leaf)));
            }
            if !sides.contains(&areas.of_leaf[next.index()]) {
                sides.push(areas.of_leaf[next.index()]);
            }
        }
        if let Some((&first, others)) = sides.split_first() {
            leaves.iter().for_each(|leaf| areas.of_leaf[leaf.index()] = first);
            for &other in others {
                areas.doorways[first as usize].push(AreaPortal { number, other_area: other });
                areas.doorways[other as usize].push(AreaPortal { number, other_area: first });
            }
        }
        if let Some(brush) =
            solids.brushes.iter().find(|brush| brush.entity == entity && sides.len() != 2)
        {
            let message = format!("an area portal touches {} areas instead of two", sides.len());
            let warning = Diagnostic::warning("area-portal", message).at_line(brush.line);
            let warning = warning.in_entity("func_areaportal").near(brush.bounds.center());
            log.push(
                warning
                    .with_help("it must fill its doorway, and every other way round needs one too"),
            );
        }
    }
    if !areas.of_leaf.contains(&1) && areas.doorways.len() > 2 {
        areas.doorways.remove(1);
        areas.of_leaf.iter_mut().for_each(|area| *area -= u32::from(*area > 1));
        areas.doorways.iter_mut().flatten().for_each(|doorway| doorway.other_area -= 1);
    }
    areas
}

impl Areas {
    fn add(&mut self, reached: &[bool]) {
        let leaves = self.of_leaf.iter_mut().zip(reached).filter(|(_, reached)| **reached);
        leaves.for_each(|(area, _)| *area = self.doorways.len() as u32);
        self.doorways.push(Vec::new());
    }
}
