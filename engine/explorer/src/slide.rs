//! What a tool has to show at one step. The panes draw it, each in its own way, and that is what
//! links them.

use bspc::Cell;
use glam::{DVec3, Vec3};
use ui::Stroke;
use world::{DBounds, Face, Id, Winding};

use super::Action;
use super::style::{BACK, FRONT, Tint, YELLOW};
use super::tree::{Part, Tree};

#[derive(Default)]
pub(super) struct Slide {
    pub title: String,
    /// One or two plain sentences.
    pub caption: String,
    /// The number of this step and of the last, from 0.
    pub step: usize,
    pub last_step: usize,
    pub table: Table,
    /// A line about the whole tree, for below the diagram.
    pub summary: String,
    pub marks: Vec<Mark>,
    /// By the index of a part, and of a face. They may be short.
    pub part_tints: Vec<Option<Tint>>,
    pub face_tints: Vec<Option<Tint>>,
    /// The 3D view leaves out the faces that have a tint.
    pub hides_tinted_faces: bool,
    /// The 3D view and the plan are not to show `part_tints`.
    pub tints_diagram_only: bool,
    /// The 3D view leaves out the floors and roofs above this height.
    pub lid: Option<f32>,
    /// Polygons that the plan shows in place of the tree's leaves. The 3D view shows the striped.
    pub regions: Vec<(Winding, Tint)>,
    /// The diagram opens the way to this part, and lights it.
    pub focus: Option<Id<Part>>,
    /// What the plan and the outside camera are to show.
    pub subject: Option<DBounds>,
    /// The height of the plan's cut, if not the eye's.
    pub height: Option<f32>,
    /// Places in the plan that can be dragged.
    pub handles: Vec<(Vec3, Action)>,
}

/// Something that is drawn in the level, in the 3D view and in the plan alike.
pub(super) enum Mark {
    /// A polygon that is seen through, with its edges.
    Sheet(Winding, Stroke),
    Outline(Winding, Stroke),
    /// The edges of a convex solid. The plan shows its outline from above.
    Solid(Vec<Winding>, Stroke),
    Line([DVec3; 2], Stroke),
    Arrow([DVec3; 2], Stroke),
    Dot(DVec3, u32),
    Label(DVec3, String, u32),
}

impl Mark {
    pub fn cell(cell: &Cell, stroke: Stroke) -> Self {
        Self::Solid(cell.faces().iter().map(|(_, side)| side.clone()).collect(), stroke)
    }
}

#[derive(Default)]
pub(super) struct Table {
    pub head: Vec<&'static str>,
    pub rows: Vec<Row>,
    /// What the numbers count.
    pub note: &'static str,
}

#[derive(Default)]
pub(super) struct Row {
    pub cells: Vec<String>,
    pub swatch: Option<Tint>,
    pub is_current: bool,
    pub action: Option<Action>,
}

impl Row {
    pub fn new<const N: usize>(cells: [String; N]) -> Self {
        Self { cells: cells.into(), ..Self::default() }
    }

    /// A row that leads to `step`.
    pub fn of_step<const N: usize>(cells: [String; N], step: usize, current: usize) -> Self {
        let action = Some(Action::GoTo(step));
        Self { is_current: step == current, action, ..Self::new(cells) }
    }
}

impl Slide {
    /// One of the steps up to `last_step`: the one that is `wanted`, or else the last.
    pub fn at(wanted: usize, last_step: usize) -> Self {
        Self { step: wanted.min(last_step), last_step, ..Self::default() }
    }

    /// Tints `part` and all below it.
    pub fn tint(&mut self, tree: &Tree, part: Id<Part>, tint: Tint) {
        self.part_tints.resize(tree.parts.len(), None);
        self.part_tints[tree.subtree(part)].fill(Some(tint));
    }

    pub fn tint_face(&mut self, face: Id<Face>, tint: Tint) {
        self.face_tints.resize(self.face_tints.len().max(face.index() + 1), None);
        self.face_tints[face.index()] = Some(tint);
    }

    pub fn part_tint(&self, part: Id<Part>) -> Option<Tint> {
        *self.part_tints.get(part.index())?
    }

    /// The tint of the space that `part` stands for.
    pub fn space_tint(&self, part: Id<Part>) -> Option<Tint> {
        if !self.tints_diagram_only { self.part_tint(part) } else { None }
    }

    pub fn face_tint(&self, face: Id<Face>) -> Option<Tint> {
        *self.face_tints.get(face.index())?
    }

    /// Shows a node's plane within its cell. Returns the halves, front first.
    pub fn show_plane(&mut self, tree: &Tree, node: Id<Part>) -> [Cell; 2] {
        let Some((plane, _)) = tree.fork(node) else { return Default::default() };
        let cell = tree.cell(node);
        self.subject = Some(cell.bounds());
        let (halves, sheet) = cell.split(&plane);
        self.marks.push(Mark::Sheet(sheet, Stroke::new(YELLOW, 3.0)));
        halves
    }

    /// Shows a node's plane, and its two sides in their colours and by name.
    pub fn show_sides(&mut self, tree: &Tree, node: Id<Part>) {
        let Some((_, children)) = tree.fork(node) else { return };
        let halves = self.show_plane(tree, node);
        for (side, (name, color)) in SIDES.into_iter().enumerate() {
            self.tint(tree, children[side], Tint::plain(color));
            self.marks.extend(halves[side].center().map(|at| Mark::Label(at, name.into(), color)));
        }
    }
}

/// The name and the colour of each side of a plane.
pub(super) const SIDES: [(&str, u32); 2] = [("front", FRONT), ("back", BACK)];
