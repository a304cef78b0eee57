//! Records a level that has no map: the tree in its file, or a new one from its faces.
//!
//! A file keeps each node's plane and not the reason for it. So its faces are sent down its own
//! tree, by the compiler's code, and at each node the compiler scores the planes that it would try.

use std::collections::BTreeMap;

use formats::Diagnostic;
use glam::DVec3;
use world::{Contents, DBounds, Id, Level, Table, Visibility, Winding};

use super::{Brush, Place, Reason, Teller};
use crate::csg::Solids;
use crate::faces::outline;
use crate::input::brush;
use crate::input::fill::Filling;
use crate::portals::cluster;
use crate::tree::cell::Cell;
use crate::tree::partition::{self, Method};
use crate::tree::splitter::{
    Choice, Effort, Heuristic, Notes, Pick, Planes, Polygon, Role, Rule, Splitters,
};
use crate::tree::{Child, Leaf, Node, Tree};
use crate::{Observer, Options, Stage, VisQuality, portals, vis};

/// A polygon with less area is a bevel's, or the noise of a file's `f32`.
const SPECK: f64 = 0.1;

/// Tells of the level's own tree, and gives its PVS.
pub(super) fn follow(level: &Level, observer: &dyn Observer) -> Option<Visibility> {
    observer.stage(Stage::Tree);
    let (polygons, bounds) = polygons(level);
    let (bounds, teller) = (partition::space_around(bounds), Teller::new(observer));
    let (planes, splitters) = Splitters::new(polygons);
    teller.walls(bounds, splitters.walls(&planes));
    let (nodes, leaves) = (Table::default(), Table::default());
    let tree = Tree { nodes, leaves, root: Child::Node(Id::new(0)), bounds };
    let mut walk = Walk { level, planes, teller, tree, clusters: Vec::new() };
    let root = world::Child::Node(level.world().root);
    walk.descend(root, Cell::of_box(bounds), bounds.center(), splitters, None);

    observer.stage(Stage::Portals);
    let portals = portals::cut(&walk.tree, |filling| !filling.is_opaque());
    walk.teller.portals(&portals, &walk.clusters);
    level.visibility.clone()
}

/// Builds a new tree from the level's faces, and gives its PVS. The old tree says what fills a leaf.
pub(super) fn rebuild(
    level: &Level,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Option<Visibility>, Diagnostic> {
    observer.stage(Stage::Tree);
    let (polygons, bounds) = polygons(level);
    let mut no_brushes = Solids::new(Vec::new());
    no_brushes.bounds = bounds;
    let fill = |point: DVec3, _| filling(level.leaves[level.leaf_at(point.as_vec3())].contents);
    let method = Method::drawn(&options.recipe, observer);
    let tree = partition::by_polygons(polygons, &no_brushes, method, fill)?;

    observer.stage(Stage::Portals);
    let portals = portals::cut(&tree, |filling| !filling.is_opaque());
    let clusters = cluster::number(&tree);
    Teller::new(observer).portals(&portals, &clusters);

    observer.stage(Stage::Vis);
    // A level with no PVS may leak, and then all of the void would be searched.
    let quality = if level.visibility.is_some() { options.vis } else { VisQuality::None };
    Ok(vis::compute(&cluster::graph_of_tree(&tree, &portals, &clusters), quality, observer))
}

pub(super) fn brushes(level: &Level) -> Vec<Brush> {
    let space = partition::space_around(world_bounds(level));
    let brush = |brush: &world::Brush| {
        let sides = level.brush_sides[brush.sides].iter();
        let planes: Vec<_> = sides.map(|side| level.planes[side.plane].as_f64()).collect();
        let sides = brush::enclose(&planes, space).flatten().filter(|side| side.area() > SPECK);
        Brush { sides: sides.collect(), contents: brush.contents, line: brush.line }
    };
    let brushes = level.brushes[level.world().brushes].iter();
    brushes.filter(|brush| brush.sides.len() <= brush::MAX_SIDES).map(brush).collect()
}

fn filling(contents: Contents) -> Filling {
    let filling = Filling { contents, blocks_vis: false };
    Filling { blocks_vis: filling.is_opaque(), ..filling }
}

fn world_bounds(level: &Level) -> DBounds {
    let world = level.world();
    let corners = level.faces[world.faces].iter().flat_map(|face| level.face_points(face));
    DBounds::around(corners.chain([world.bounds.min, world.bounds.max]).map(|it| it.as_dvec3()))
}

/// The world's faces, joined again where they were only cut for the tree or for a lightmap.
fn polygons(level: &Level) -> (Vec<Polygon>, DBounds) {
    let mut on_plane = BTreeMap::new();
    for face in &level.faces[level.world().faces] {
        let plane = level.face_plane(face).as_f64();
        let flat = |point: DVec3| point - plane.normal * plane.distance(point);
        let winding: Winding = level.face_points(face).map(|it| flat(it.as_dvec3())).collect();
        if winding.area() > SPECK {
            on_plane.entry((face.plane, face.back)).or_insert((plane, Vec::new())).1.push(winding);
        }
    }
    let polygons = on_plane.into_values().flat_map(|(plane, pieces)| {
        let joined = outline::merge(pieces, plane.normal).into_iter();
        joined.map(move |winding| Polygon { plane, winding, role: Role::Structure })
    });
    (polygons.collect(), world_bounds(level))
}

struct Walk<'a> {
    level: &'a Level,
    planes: Planes,
    teller: Teller<'a>,
    /// The level's tree as the compiler would hold it, to cut portals from.
    tree: Tree,
    clusters: Vec<Option<u32>>,
}

impl Walk<'_> {
    /// `inside` stands in for the centre of a cell that is too thin to have one.
    fn descend(
        &mut self,
        at: world::Child,
        cell: Cell,
        inside: DVec3,
        splitters: Splitters,
        place: Place,
    ) -> Child {
        let center = cell.center().unwrap_or(inside);
        let node = match at {
            world::Child::Node(node) => &self.level.nodes[node],
            world::Child::Leaf(leaf) => return self.leaf(leaf, &cell, center, place),
        };
        let plane = self.level.planes[node.plane].as_f64();
        let ([front, back], winding) = cell.split(&plane);
        let pick = Some(&Pick { plane, asked: false, below: [None, None] });
        let rule = Rule { effort: Effort::Good, heuristic: Heuristic::Standard, pick };
        let mut notes = Notes::default();
        let choice = splitters.choose(&self.planes, rule, Some(&mut notes));
        let choice = choice.unwrap_or(Choice::along(plane, center));
        let [fronts, backs] = splitters.divide(&choice, Some(&mut notes));
        let notes = Notes { reason: Reason::Stored, ..notes };
        let number = self.teller.split(place, choice.plane, &winding, notes);

        let children = [Child::Leaf(Id::new(0)); 2];
        let id = self.tree.nodes.push(Node { plane, winding, children, detail: false });
        self.tree.nodes[id].children = [
            self.descend(node.children[0], front, center, fronts, Some((number, 0))),
            self.descend(node.children[1], back, center, backs, Some((number, 1))),
        ];
        Child::Node(id)
    }

    fn leaf(&mut self, id: Id<world::Leaf>, cell: &Cell, center: DVec3, place: Place) -> Child {
        let stored = &self.level.leaves[id];
        let bounds = cell.bounds().union(DBounds::new(center, center));
        let leaf = Leaf { filling: filling(stored.contents), center, bounds };
        self.teller.leaf(place, &leaf);
        self.clusters.push(if leaf.filling.is_opaque() { None } else { stored.cluster });
        Child::Leaf(self.tree.leaves.push(leaf))
    }
}
