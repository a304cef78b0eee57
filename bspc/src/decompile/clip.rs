//! Clip brushes, which a Quake 1 level has only in its hulls.
//!
//! Where the player's hull stops the player and no wall is near, a clip brush does. A plate is put
//! there, against the player's box, and is then cut back to where no player can be.

use glam::DVec3;
use rayon::prelude::*;
use world::{Contents, DBounds, DPlane, Level, Model, Partition, Split, Winding};

use super::leaves::{self, Hulls};
use super::solid::{NEAR, Solid, join_all, near};
use crate::csg::box_index::BoxIndex;

/// Compilers grow slanted brushes in their own ways, and differ by less than this.
const SLACK: f64 = 1.0;

const PLATE: f64 = 8.0;

/// Convex regions, each as its planes.
struct Regions {
    planes: Vec<Vec<DPlane>>,
    index: BoxIndex,
}

impl Regions {
    /// All the points within `reach` of each of `solids`, or a little more.
    fn grown<'a>(solids: impl Iterator<Item = &'a Solid> + Clone, reach: DBounds) -> Self {
        let bounds = |solid: &Solid| {
            DBounds::new(solid.bounds.min + reach.min, solid.bounds.max + reach.max)
        };
        let planes = |solid: &Solid| {
            let slanted = solid.planes().filter(|plane| plane.axis().is_none());
            bounds(solid)
                .planes()
                .into_iter()
                .chain(slanted.map(|plane| moved(plane, reach)))
                .collect()
        };
        Self {
            planes: solids.clone().map(planes).collect(),
            index: BoxIndex::new(solids.map(bounds)),
        }
    }

    /// What they leave of `whole`. `cut` gives the parts of a piece in front of a plane and behind it.
    fn take_from<T: Clone>(
        &self,
        whole: T,
        bounds: DBounds,
        cut: impl Fn(&T, DPlane) -> [Option<T>; 2],
    ) -> Vec<T> {
        let mut left = vec![whole];
        for planes in near(&self.index, bounds).into_iter().map(|region| &self.planes[region]) {
            for piece in std::mem::take(&mut left) {
                let mut outside = Vec::new();
                let inside = planes.iter().try_fold(piece.clone(), |rest, &plane| {
                    let [front, back] = cut(&rest, plane);
                    outside.extend(front);
                    back
                });
                left.extend(if inside.is_some() { outside } else { vec![piece] });
            }
        }
        left
    }
}

/// `plane`, moved to hold all that is within `reach` of what it held.
fn moved(plane: DPlane, reach: DBounds) -> DPlane {
    let corner = DVec3::select(plane.normal.cmpgt(DVec3::ZERO), reach.max, reach.min);
    DPlane::new(plane.normal, plane.dist + plane.normal.dot(corner))
}

fn cut_polygon(polygon: &Winding, plane: DPlane) -> [Option<Winding>; 2] {
    match polygon.split(&plane, NEAR) {
        Split::Front => [Some(polygon.clone()), None],
        Split::Back | Split::On => [None, Some(polygon.clone())],
        Split::Both { front, back } => [Some(front), Some(back)],
    }
}

fn cut_solid(solid: &Solid, plane: DPlane) -> [Option<Solid>; 2] {
    match [1.0, -1.0].map(|side| solid.points().any(|point| plane.distance(point) * side > NEAR)) {
        [true, true] => [solid.behind(plane.flipped()), solid.behind(plane)],
        sides => sides.map(|is_there| is_there.then(|| solid.clone())),
    }
}

pub fn recover(level: &Level, model: &Model, solids: &[Solid]) -> Vec<Solid> {
    let Some((&root, player)) = model.hulls.first().zip(level.game.target().hulls.first()) else {
        return Vec::new();
    };
    let (hull, player) = (Hulls(level), player.as_f64());
    let is_open = |contents: Contents| (contents != Contents::SOLID).then_some(contents);
    let open = leaves::cells(&hull, root, model.bounds.as_f64().grown(64.0), is_open);
    let walls = solids.iter().filter(|solid| solid.contents.intersects(Contents::BLOCKS_PLAYER));
    let walls = Regions::grown(walls, DBounds::new(-player.max, -player.min).grown(SLACK));
    let roamed = Regions::grown(open.iter(), player);

    let plates = open.par_iter().flat_map_iter(|cell| {
        let mut plates = Vec::new();
        for (plane, side) in &cell.sides {
            hull.drop_polygon(root, side, plane.normal, NEAR, &mut |contents, piece| {
                if contents != Contents::SOLID {
                    return;
                }
                let unexplained = walls.take_from(piece.clone(), piece.bounds(), cut_polygon);
                for stop in unexplained.iter().filter(|stop| stop.width() > SLACK) {
                    let touched = moved(*plane, player);
                    let back = DPlane::new(touched.normal, touched.dist + PLATE);
                    let swept = DBounds::new(
                        stop.bounds().min + player.min,
                        stop.bounds().max + player.max,
                    );
                    let along = plane.normal.abs() * PLATE;
                    let swept = DBounds::new(
                        swept.min.floor() - along.ceil(),
                        swept.max.ceil() + along.ceil(),
                    );
                    let planes = [touched.flipped(), back].into_iter().chain(swept.planes());
                    plates.extend(Solid::new(
                        Contents::PLAYER_CLIP | Contents::MONSTER_CLIP,
                        planes,
                        swept,
                    ));
                }
            });
        }
        plates
            .into_iter()
            .flat_map(|plate| roamed.take_from(plate.clone(), plate.bounds, cut_solid))
    });
    let plates = join_all(plates.filter(|plate| plate.thickness() > SLACK / 4.0).collect());

    // Neighbouring stops give plates that lie within each other.
    let index = BoxIndex::new(plates.iter().map(|plate| plate.bounds));
    let holds = |outer: usize, inner: usize| {
        plates[inner]
            .points()
            .all(|point| plates[outer].planes().all(|it| it.distance(point) < NEAR))
    };
    let is_needed = |&at: &usize| {
        let mut others = near(&index, plates[at].bounds).into_iter().filter(|&other| other != at);
        !others.any(|other| holds(other, at) && (other < at || !holds(at, other)))
    };
    (0..plates.len()).filter(is_needed).map(|at| plates[at].clone()).collect()
}
