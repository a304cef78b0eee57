//! The wall, leaf or node that has been clicked.

use glam::Vec3;
use ui::words::{capital, counted};
use ui::{Stroke, WHITE};
use world::{Face, Id, Level, Winding};

use super::slide::{Mark, Slide};
use super::style::{Tint, YELLOW};
use super::tree::{Part, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pick {
    Part(Id<Part>),
    Wall(Id<Face>),
}

pub(super) fn outline_of(level: &Level, face: Id<Face>) -> Winding {
    level.face_points(&level.faces[face]).map(|point| point.as_dvec3()).collect()
}

pub(super) fn normal_of(level: &Level, face: Id<Face>) -> Vec3 {
    level.face_plane(&level.faces[face]).normal
}

/// The node of `tree` on whose plane a face lies.
pub(super) fn node_of(level: &Level, tree: &Tree, face: Id<Face>) -> Option<Id<Part>> {
    tree.node_under(outline_of(level, face).center().as_vec3(), normal_of(level, face))
}

impl Pick {
    /// What stands for it in the diagram. A wall that no node holds has the leaf in front of it.
    pub fn part(self, level: &Level, tree: &Tree) -> Id<Part> {
        match self {
            Self::Part(part) => {
                tree.path(part).into_iter().find(|&it| tree.fork(it).is_none()).unwrap_or(part)
            }
            Self::Wall(face) => node_of(level, tree, face).unwrap_or_else(|| {
                tree.leaf_at(outline_of(level, face).center() + normal_of(level, face).as_dvec3())
            }),
        }
    }

    /// Lights it up. If it is `alone` on the slide, a node shows its two sides as well.
    pub fn show(self, slide: &mut Slide, level: &Level, tree: &Tree, alone: bool) {
        let part = self.part(level, tree);
        let mut walls = Vec::new();
        match (self, tree.fork(part)) {
            (Self::Wall(face), _) => walls.push(face),
            (_, None) => {
                slide.tint(tree, part, Tint::striped(YELLOW));
                slide.marks.push(Mark::cell(&tree.cell(part), Stroke::new(YELLOW, 2.5)));
            }
            (_, Some(_)) => walls = walls_on(level, tree, part),
        }
        let subject = slide.subject;
        match self {
            Self::Part(_) if alone => slide.show_sides(tree, part),
            _ => _ = slide.show_plane(tree, part),
        }
        slide.subject = subject;
        for face in walls {
            slide.tint_face(face, Tint::striped(YELLOW));
            slide.marks.push(Mark::Outline(outline_of(level, face), Stroke::new(WHITE, 2.5)));
        }
    }

    /// A heading for it, and a caption.
    pub fn describe(self, level: &Level, tree: &Tree) -> (String, String) {
        let part = self.part(level, tree);
        let (name, depth) = (tree.name(part), tree.parts[part].depth);
        let below = format!("{} below the root", counted(depth, "step", "steps"));
        match (self, tree.fork(part)) {
            (Self::Wall(id), fork) => {
                let face = &level.faces[id];
                let texture = &level.textures[level.surfaces[face.surface].texture].name;
                let source = match face.line {
                    0 => String::new(),
                    line => format!(", from line {line} of the map,"),
                };
                let place = if fork.is_some() { "lies on the plane of" } else { "looks into" };
                let caption = format!(
                    "This face of \"{texture}\"{source} {place} {name}. Click it again for the \
                     leaf in front of it."
                );
                (format!("Face {}, on {name}", id.index()), caption)
            }
            (_, Some((_, children))) => {
                let [front, back] = children.map(|child| tree.leaves_below(child));
                let caption = format!(
                    "This node{} cuts its cell in two, with {} in front and {} behind. Its plane \
                     holds {}.",
                    if depth == 0 { ", the root,".into() } else { format!(", {below},") },
                    counted(front, "leaf", "leaves"),
                    counted(back, "leaf", "leaves"),
                    counted(walls_on(level, tree, part).len(), "face", "faces"),
                );
                (capital(&name), caption)
            }
            (_, None) => {
                let cell = tree.cell(part);
                let size = cell.bounds().size().max(glam::DVec3::ZERO);
                let caption = format!(
                    "This leaf is {below}: a convex space with {}, within {:.0} by {:.0} by {:.0} \
                     units. No wall runs through it, so all of it is filled with one thing.",
                    counted(cell.faces().len(), "side", "sides"),
                    size.x,
                    size.y,
                    size.z
                );
                (capital(&name), caption)
            }
        }
    }
}

/// The faces of the world that lie on the plane of `node`, within its cell.
fn walls_on(level: &Level, tree: &Tree, node: Id<Part>) -> Vec<Id<Face>> {
    let Some((plane, _)) = tree.fork(node) else { return Vec::new() };
    let is_near = |face: &Id<Face>| {
        let first = level.face_points(&level.faces[*face]).next();
        first.is_some_and(|corner| plane.distance(corner.as_dvec3()).abs() < 0.5)
    };
    let near = level.world().faces.ids().filter(is_near);
    near.filter(|&face| node_of(level, tree, face) == Some(node)).collect()
}
