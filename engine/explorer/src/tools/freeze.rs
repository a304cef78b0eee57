//! Draw, from the outside: what each stage of the renderer removed from a frozen frame.

use render::Renderer;
use ui::WHITE;
use ui::words::{counted, grouped};
use world::{Id, Level, SurfaceFlags};

use crate::observed::ObservedFrame;
use crate::slide::{Row, Slide};
use crate::style::{BLUE, DIM, GREEN, ORANGE, PURPLE, Tint};
use crate::tree::{Part, Tree};

/// What became of a face: the stages that remove one, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Pvs,
    Frustum,
    FacesAway,
    Hidden,
    Seen,
}

const KEPT: Tint = Tint::plain(GREEN);

const STAGES: [(&str, Tint); 4] = [
    ("the PVS", Tint::plain(BLUE)),
    ("the frustum", Tint::striped(ORANGE)),
    ("facing away", Tint::plain(WHITE)),
    ("nearer walls", Tint::striped(PURPLE)),
];

/// What the renderer kept and removed in one frame.
#[derive(Default)]
pub struct Culled {
    /// For each face of the level. Those of brush models have none, nor have those never drawn.
    pub fates: Vec<Option<Fate>>,
    /// For each leaf of the level.
    in_pvs: Vec<bool>,
}

impl Culled {
    /// `renderer` has just drawn `frame`.
    pub fn of(level: &Level, renderer: &Renderer, frame: &ObservedFrame) -> Self {
        let in_pvs = level.leaves.iter().map(|leaf| renderer.may_see_leaf(leaf)).collect();
        Self { fates: fates(level, renderer, frame), in_pvs }
    }

    /// The open leaves of `tree`, each with whether it is in the PVS. The level's own list of leaves
    /// also has solid ones, and those of doors and lifts.
    fn open_leaves(&self, tree: &Tree) -> impl Iterator<Item = (Id<Part>, bool)> {
        let open = tree.parts.ids().filter(|&it| tree.contents(it).is_some() && !tree.is_solid(it));
        open.filter_map(|leaf| Some((leaf, self.in_pvs[tree.parts[leaf].number?])))
    }
}

fn fates(level: &Level, renderer: &Renderer, frame: &ObservedFrame) -> Vec<Option<Fate>> {
    let mut fates = vec![None; level.faces.len()];
    for face in level.world().faces.ids() {
        let flags = level.surfaces[level.faces[face].surface].flags;
        let is_drawn = flags.contains(SurfaceFlags::SKY) || !flags.contains(SurfaceFlags::NO_DRAW);
        fates[face.index()] = is_drawn.then_some(Fate::Pvs);
    }
    renderer.faces_in_pvs().for_each(|face| fates[face.index()] = Some(Fate::Frustum));
    // The walk goes on to those faces of a node in view that look at the eye, and to no others.
    for (node, _) in frame.nodes.iter().filter(|(_, in_view)| *in_view) {
        let faces = fates[level.nodes[*node].faces.range()].iter_mut();
        faces.filter(|it| **it == Some(Fate::Frustum)).for_each(|it| *it = Some(Fate::FacesAway));
    }
    for &(face, in_view) in &frame.faces {
        fates[face.index()] = Some(if in_view { Fate::Hidden } else { Fate::Frustum });
    }
    for polygon in frame.polygons.iter().filter(|it| it.shown > 0 || !it.is_solid) {
        fates[polygon.face.index()] = Some(Fate::Seen);
    }
    fates
}

/// A step for the whole level, and one for each stage.
pub fn slide(
    (level, tree): (&Level, &Tree),
    frame: &ObservedFrame,
    culled: &Culled,
    step: usize,
) -> Slide {
    let mut slide = Slide::at(step, STAGES.len());
    let mut counts = [0; STAGES.len() + 1];
    for (face, fate) in culled.fates.iter().enumerate() {
        let Some(fate) = fate.map(|fate| fate as usize) else { continue };
        counts[fate] += 1;
        if fate < slide.step {
            slide.tint_face(Id::new(face), STAGES[fate].1);
        }
    }
    let left = |stages: usize| grouped(counts[stages..].iter().sum());
    slide.table.head = vec!["faces", "removed", "left"];
    let all = ["in the level".into(), String::new(), left(0)];
    slide.table.rows.push(Row::of_step(all, 0, slide.step));
    for (stage, (name, tint)) in STAGES.into_iter().enumerate() {
        let cells = [name.into(), grouped(counts[stage]), left(stage + 1)];
        let row = Row::of_step(cells, stage + 1, slide.step);
        slide.table.rows.push(Row { swatch: Some(tint), ..row });
    }

    let (stats, removed) = (&frame.stats, grouped(counts[slide.step.saturating_sub(1)]));
    let (title, caption) = match slide.step {
        0 => (
            "Frozen",
            format!(
                "The view is frozen where the white lines meet, and you are outside it. The level has \
             {} faces, and each step shows what one stage of the renderer removes.",
                left(0)
            ),
        ),
        1 if stats.leaves_in_pvs == stats.leaves => (
            "The PVS",
            String::from(
                "The potentially visible set removes nothing here. The eye is outside the level, or \
             the level has no PVS because it leaks or was compiled without one.",
            ),
        ),
        1 => (
            "The PVS",
            format!(
                "The compiler stored which leaves may be seen from the eye's leaf: {} of the {}. \
             That removes {}, whichever way the eye looks.",
                grouped(culled.open_leaves(tree).filter(|&(_, in_pvs)| in_pvs).count()),
                counted(culled.open_leaves(tree).count(), "open leaf", "open leaves"),
                counted(counts[Fate::Pvs as usize], "face", "faces")
            ),
        ),
        2 => (
            "The frustum",
            format!(
                "A node whose box is outside the pyramid of the view is skipped, with all that is \
             below it. That, and the same test for single faces, removes {removed} more."
            ),
        ),
        3 => (
            "Facing away",
            format!(
                "Of the faces on a node's plane, only those that look to the eye's side can be seen. \
             That removes {removed} more, and leaves {} to be drawn.",
                grouped(stats.faces_in_view)
            ),
        ),
        _ => (
            "What is left",
            format!(
                "Of the {} faces that are drawn, {removed} get no pixel, as they are behind nearer \
             walls or just off the edge. The {} with no tint are all that the frozen eye sees.",
                grouped(stats.faces_in_view),
                left(4)
            ),
        ),
    };
    (slide.title, slide.caption) = (title.into(), caption);
    tint_nodes(&mut slide, (level, tree), frame, culled);
    slide
}

/// In the diagram, shows the leaves of the PVS, and how far the walk went.
fn tint_nodes(
    slide: &mut Slide,
    (level, tree): (&Level, &Tree),
    frame: &ObservedFrame,
    culled: &Culled,
) {
    if slide.step == 0 {
        return;
    }
    slide.tints_diagram_only = true;
    slide.tint(tree, Tree::ROOT, Tint::plain(DIM));
    for (leaf, _) in culled.open_leaves(tree).filter(|&(_, in_pvs)| in_pvs) {
        // A node that is lit has the whole way to it lit already.
        for part in std::iter::successors(Some(leaf), |&part| tree.parts[part].parent) {
            if slide.part_tints[part.index()].replace(KEPT) == Some(KEPT) {
                break;
            }
        }
    }
    let parts = tree.nodes_by_number(level.nodes.len());
    for &(node, in_view) in &frame.nodes {
        let part = parts[node.index()];
        for above in tree.path(part) {
            slide.part_tints[above.index()] = Some(KEPT);
        }
        if !in_view && slide.step > 1 {
            slide.tint(tree, part, STAGES[Fate::Frustum as usize].1);
        }
    }
    let skipped = frame.nodes.iter().filter(|(_, in_view)| !in_view).count();
    slide.summary = format!(
        "The walk tested {} nodes; {} were outside the frustum",
        grouped(frame.nodes.len()),
        grouped(skipped)
    );
    slide.focus = Some(tree.leaf_at(frame.lens.eye.as_dvec3()));
}
