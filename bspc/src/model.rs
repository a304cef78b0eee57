//! Compiles one model, the world or a brush entity, from its brushes to its trees and faces.

use formats::{Diagnostic, Log};
use glam::DVec3;
use world::{Entity, Game, HULL_BOXES, SurfaceFlags};

use crate::csg::{Fragment, Solids};
use crate::faces::fence;
use crate::faces::{self, Context, Faces};
use crate::input::brush::Brush;
use crate::input::fill::{Filling, Substance};
use crate::portals::area::{self, Areas};
use crate::portals::cluster::{self, Clusters};
use crate::record::Teller;
use crate::seal::{self, Inside, Verdict};
use crate::tree::splitter::{Effort, Polygon, Recipe, Role};
use crate::tree::{self, Method, Tree};
use crate::{CompileError, Leak, Observer, Stage, hulls, portals};

pub struct Model {
    pub tree: Tree,
    pub faces: Faces,
    /// Only in Quake 1.
    pub hulls: Option<[Tree; 2]>,
    /// Only in the world.
    pub clusters: Option<Clusters>,
    /// Only in a Quake 2 world.
    pub areas: Option<Areas>,
}

/// What all models of a map share.
pub struct Job<'a> {
    pub faces: Context<'a>,
    /// The keys of every entity in the map.
    pub sources: &'a [Entity],
    pub recipe: &'a Recipe,
    pub observer: &'a dyn Observer,
}

impl Job<'_> {
    /// The world, and its leak if it may have one. `doorways` are its area portal entities.
    pub fn world(
        &self,
        brushes: &mut [Brush],
        entities: &[&Entity],
        doorways: &[u32],
        allow_leak: bool,
        log: &mut Log,
    ) -> Result<(Model, Option<Leak>), CompileError> {
        let solids = self.solids(brushes);
        let boundary = solids.boundary();
        let (inside, leak) = match self.seal(&solids, &boundary, entities, log)? {
            Verdict::Sealed(inside) => (Some(inside), None),
            Verdict::Unoccupied => (None, None),
            Verdict::Leaks(leak) => {
                let (mut walled, mut retry_log) = (brushes.to_vec(), Log::default());
                if self.faces.game == Game::Quake1
                    && fence::wall_up(&mut walled, self.sources, &mut retry_log)
                    && let Ok(sealed) =
                        self.world(&mut walled, entities, doorways, false, &mut retry_log)
                {
                    brushes.swap_with_slice(&mut walled);
                    log.append(retry_log);
                    return Ok(sealed);
                }
                if !allow_leak {
                    return Err(CompileError::Leak(leak));
                }
                log.push(leak.warning());
                (None, Some(leak))
            }
        };
        let mut world = self.model(&solids, boundary, inside.as_ref())?;
        self.connect(&mut world, &solids, doorways, log);
        world.hulls = self.hulls(brushes, inside.as_ref())?;
        Ok((world, leak))
    }

    /// A door, a lift or any other entity with brushes. It has no inside, and no portals.
    pub fn brush_model(&self, brushes: &[Brush]) -> Result<Model, Diagnostic> {
        let solids = self.solids(brushes);
        let mut model = self.model(&solids, solids.boundary(), None)?;
        // A brush model is drawn whole, and not leaf by leaf.
        model.faces.faces.iter_mut().for_each(|face| face.leaves.clear());
        Ok(Model { hulls: self.hulls(brushes, None)?, ..model })
    }

    fn solids<'b>(&self, brushes: &'b [Brush]) -> Solids<'b> {
        Solids::new(brushes.iter().filter(|brush| self.is_in_hull(brush, 0)).collect())
    }

    /// Floods a rough tree of the opaque brushes, to learn whether they seal and what they hold.
    fn seal(
        &self,
        solids: &Solids,
        boundary: &[Fragment],
        entities: &[&Entity],
        log: &mut Log,
    ) -> Result<Verdict, Diagnostic> {
        self.observer.stage(Stage::Flood);
        let opaque =
            boundary.iter().filter(|fragment| solids.source(fragment).0.fill.substance.is_opaque());
        let polygons =
            opaque.map(|fragment| Polygon { role: Role::Structure, ..polygon(solids, fragment) });
        let filling =
            |_, filling: Filling| if filling.is_opaque() { filling } else { Filling::default() };
        let rough =
            tree::partition(polygons.collect(), solids, Method::plain(Effort::Rough), filling)?;
        Ok(seal::find_inside(rough, solids, entities, self.faces.game, self.observer, log))
    }

    /// Whether `brush` is part of clip hull `hull`, where hull 0 is the tree that is drawn.
    fn is_in_hull(&self, brush: &Brush, hull: usize) -> bool {
        if self.faces.game == Game::Quake2 {
            return true;
        }
        let chosen =
            self.sources[brush.entity as usize].number("_hulls").map_or(0, |bits| bits as u32);
        let is_clip = brush.fill.substance == Substance::Nothing && !brush.fill.contents.is_empty();
        (chosen == 0 || chosen >> hull & 1 != 0)
            && if hull == 0 { !is_clip } else { hulls::blocks(brush) }
    }

    /// The tree and the faces. `inside` is known only for a world that is sealed.
    fn model(
        &self,
        solids: &Solids,
        mut boundary: Vec<Fragment>,
        inside: Option<&Inside>,
    ) -> Result<Model, Diagnostic> {
        self.observer.stage(Stage::Tree);
        if let Some(inside) = inside {
            boundary = inside.keep(boundary, solids);
        }
        let mut polygons: Vec<_> =
            boundary.iter().map(|fragment| polygon(solids, fragment)).collect();
        let sky = solids.sky_boundary();
        polygons.extend(
            sky.iter().map(|fragment| Polygon { role: Role::Detail, ..polygon(solids, fragment) }),
        );
        let filling = |point: DVec3, filling| {
            let filling = inside.map_or(filling, |inside| inside.fill(point, filling));
            // Detail and structure are the same solid from here on, so their leaves can be one.
            Filling { blocks_vis: filling.blocks_vis || filling.is_opaque(), ..filling }
        };
        let tree =
            tree::partition(polygons, solids, Method::drawn(self.recipe, self.observer), filling)?;

        self.observer.stage(Stage::Faces);
        let faces = faces::emit(&tree, solids, &solids.visible(&boundary), &self.faces)?;
        Ok(Model { tree, faces, hulls: None, clusters: None, areas: None })
    }

    /// Adds what only the world has: clusters, and areas.
    fn connect(&self, world: &mut Model, solids: &Solids, doorways: &[u32], log: &mut Log) {
        self.observer.stage(Stage::Portals);
        let portals = portals::cut(&world.tree, |filling| !filling.is_opaque());
        let clusters = world.clusters.insert(cluster::gather(&world.tree, &portals));
        if let Some(teller) = Teller::to(self.observer) {
            teller.portals(&portals, &clusters.of_leaf);
        }
        match self.faces.game {
            Game::Quake1 => fence::show_through(&world.tree, &portals, &mut world.faces),
            Game::Quake2 => {
                world.areas = Some(area::flood(&world.tree, &portals, solids, doorways, log))
            }
        }
    }

    fn hulls(
        &self,
        brushes: &[Brush],
        inside: Option<&Inside>,
    ) -> Result<Option<[Tree; 2]>, Diagnostic> {
        if self.faces.game == Game::Quake2 {
            return Ok(None);
        }
        self.observer.stage(Stage::Hulls);
        let hull = |number: usize| {
            let brushes = brushes.iter().filter(|brush| self.is_in_hull(brush, number));
            hulls::build(brushes.collect(), HULL_BOXES[number - 1], inside)
        };
        let (player, monster) = rayon::join(|| hull(1), || hull(2));
        Ok(Some([player?, monster?]))
    }
}

fn polygon(solids: &Solids, fragment: &Fragment) -> Polygon {
    let (brush, side) = solids.source(fragment);
    let role = match brush.fill.detail {
        _ if side.flags.contains(SurfaceFlags::HINT) => Role::Hint,
        true => Role::Detail,
        false => Role::Structure,
    };
    Polygon { plane: side.plane, winding: fragment.winding.clone(), role }
}
