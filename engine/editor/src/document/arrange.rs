//! Edits that add, copy and remove brushes and entities, and move brushes between entities.

use std::sync::Arc;

use formats::map::{MapBrush, MapFace};
use glam::{DVec2, DVec3};
use world::{DBounds, Entity};

use super::brush::{Brush, BrushId};
use super::contents::{Choice, Contents, Item};
use super::edit::{Refusal, Shape};
use super::paint::check_texture;
use super::thing::{EntityId, Thing};

impl Contents {
    pub(super) fn add_brush(
        &mut self,
        shape: Shape,
        bounds: DBounds,
        texture: &str,
    ) -> Result<Vec<Item>, Refusal> {
        check_texture(texture)?;
        if !bounds.min.cmplt(bounds.max).all() {
            return Err(Refusal::new("The brush would have no volume"));
        }
        let source = match shape {
            Shape::Box => MapBrush::cuboid(bounds.min, bounds.max, texture),
            Shape::Wedge { rises } => wedge(bounds, rises, texture),
        };
        let brush = self.new_brush(&source.faces)?;
        if brush.is_sliver() {
            return Err(Refusal::new("The brush would be too thin"));
        }
        let home = self.spare_layer().map_or(self.world_id(), |layer| Ok(layer.id))?;
        self.give(home, vec![brush])
    }

    /// Each wall is a copy of the box with its faces moved, so it keeps their textures and flags.
    pub(super) fn hollow(&mut self, id: BrushId, thickness: f64) -> Result<Vec<Item>, Refusal> {
        let (owner, brush) = self.brushes().find(|it| it.1.id == id).ok_or_else(Refusal::gone)?;
        let (owner, brush) = (owner.id, brush.clone());
        if brush.sides.len() != 6 || brush.sides.iter().any(|side| side.plane.axis().is_none()) {
            return Err(Refusal::new("Only an upright box can be hollowed"));
        }
        if brush.bounds.size().min_element() <= 2.0 * thickness {
            return Err(Refusal::new("This box is too small for walls as thick as the grid"));
        }
        let (mut rest, mut walls) = (brush.bounds, Vec::new());
        for axis in [2, 0, 1] {
            let (mut low, mut high) = (rest, rest);
            rest.min[axis] += thickness;
            rest.max[axis] -= thickness;
            (low.max[axis], high.min[axis]) = (rest.min[axis], rest.max[axis]);
            for wall in [low, high] {
                let mut faces = brush.faces.clone();
                for side in &brush.sides {
                    let out = side.plane.normal;
                    let reach = |it: DBounds| out.dot(it.min).max(out.dot(it.max));
                    let step = out * (reach(wall) - reach(brush.bounds));
                    faces[side.face].points.iter_mut().for_each(|point| *point += step);
                }
                let wall = Arc::unwrap_or_clone(brush.with_faces(&faces)?);
                walls.push(Brush { id: BrushId(self.new_id()), ..wall });
            }
        }
        self.remove_brushes(&self.choose(&[Item::Brush(id)]))?;
        self.give(owner, walls)
    }

    /// A brush in the file's own dialect, which no entity has yet.
    pub(super) fn new_brush(&mut self, faces: &[MapFace]) -> Result<Brush, Refusal> {
        let brush = Brush::read(BrushId(self.new_id()), self.style.brush(faces))?;
        brush.check(faces.len()).map(|()| brush)
    }

    pub(super) fn add_entity(
        &mut self,
        keys: &Entity,
        brushes: Vec<Brush>,
    ) -> Result<EntityId, Refusal> {
        self.check_class(Some(keys.classname()))?;
        let id = EntityId(self.new_id());
        let mut thing = Thing::new(id, keys, &self.style)?;
        thing.add_brushes(brushes, &self.style)?;
        self.append(thing);
        Ok(id)
    }

    /// `None` removes the key.
    pub(super) fn set_key(
        &mut self,
        id: EntityId,
        key: &str,
        value: Option<&str>,
    ) -> Result<(), Refusal> {
        let thing = self.entity(id).ok_or_else(Refusal::gone)?;
        if key == "classname" && thing.keys.get(key) != value {
            if thing.is_world() {
                return Err(Refusal::new("The world must stay a worldspawn"));
            }
            self.check_class(value)?;
        }
        self.change(id, |thing, style| match value {
            Some(value) => thing.set(key, value, style),
            None => thing.remove(key),
        })
    }

    pub(super) fn set_flag(&mut self, id: EntityId, bit: u32, on: bool) -> Result<(), Refusal> {
        self.change(id, |thing, style| {
            let old = thing.keys.number("spawnflags").unwrap_or(0.0) as u32;
            let new = if on { old | bit } else { old & !bit };
            if new == old { Ok(()) } else { thing.set("spawnflags", &new.to_string(), style) }
        })
    }

    pub(super) fn make_entity(
        &mut self,
        keys: &Entity,
        items: &[Item],
    ) -> Result<Vec<Item>, Refusal> {
        let mut choice = self.choose(items);
        let mut owners = self.touched(&choice);
        owners.retain(|thing| !thing.brushes.is_empty());
        let first = owners.first().ok_or_else(|| Refusal::new("Select a brush first"))?;
        // The brushes stay in their layer or group.
        let holder = self.holder(first).cloned();
        let home = match (keys.classname().eq_ignore_ascii_case("worldspawn"), &holder) {
            (false, _) => None,
            (true, Some(holder)) => Some(holder.id),
            (true, None) => Some(self.world_id()?),
        };
        let ids = |thing| choice.brushes_of(thing).map(|brush| Item::Brush(brush.id));
        let all: Vec<Item> = owners.iter().flat_map(|thing| ids(thing)).collect();
        let leaving = owners.iter().filter(|thing| Some(thing.id) != home);
        let brushes = leaving.flat_map(|thing| choice.brushes_of(thing));
        let brushes: Vec<Brush> = brushes.map(|brush| Brush::clone(brush)).collect();
        choice = Choice { brushes: brushes.iter().map(|it| it.id).collect(), ..Choice::default() };
        self.remove_brushes(&choice)?;
        let made = match home {
            Some(home) => {
                self.give(home, brushes)?;
                all
            }
            None => {
                let keys = holder.iter().fold(keys.clone(), |keys, holder| holder.adopt(keys));
                vec![Item::Entity(self.add_entity(&keys, brushes)?)]
            }
        };
        self.remove_emptied(owners.iter().map(|thing| thing.id))?;
        Ok(made)
    }

    pub(super) fn duplicate(&mut self, items: &[Item]) -> Result<Vec<Item>, Refusal> {
        let choice = self.choose(items);
        let (mut made, mut copies) = (Vec::new(), Vec::new());
        for old in self.touched(&choice) {
            let copy = |brush: &Brush| Brush { id: BrushId(self.new_id()), ..brush.clone() };
            let brushes: Vec<Brush> = choice.brushes_of(&old).map(|it| &**it).map(copy).collect();
            if choice.entities.contains(&old.id) && !old.is_world() && !old.is_layer() {
                let brushes = brushes.into_iter().map(Into::into).collect();
                let id = EntityId(self.new_id());
                self.append(Thing {
                    id,
                    brushes,
                    keys: old.keys.clone(),
                    frame: old.frame.clone(),
                });
                copies.push(id);
            } else {
                made.extend(self.give(old.id, brushes)?);
            }
        }
        self.renumber_groups(&copies)?;
        self.rename_links(&copies)?;
        made.extend(copies.into_iter().map(Item::Entity));
        Ok(made)
    }

    pub(super) fn delete(&mut self, items: &[Item]) -> Result<(), Refusal> {
        if self.world().is_some_and(|world| items.contains(&Item::Entity(world.id))) {
            return Err(Refusal::new("The world cannot be deleted"));
        }
        let choice = self.choose(items);
        let touched = self.touched(&choice);
        self.remove_brushes(&choice)?;
        self.remove_emptied(touched.iter().map(|thing| thing.id))
    }

    fn remove_brushes(&mut self, choice: &Choice) -> Result<(), Refusal> {
        self.touched(choice).iter().try_for_each(|old| {
            self.change(old.id, |thing, _| {
                thing.remove_brushes(|id| choice.brushes.contains(&id));
                Ok(())
            })
        })
    }

    /// Removes each of these entities that has no brush, and then each group that this leaves empty.
    fn remove_emptied(&mut self, ids: impl Iterator<Item = EntityId>) -> Result<(), Refusal> {
        let mut open: Vec<EntityId> = ids.collect();
        while let Some(id) = open.pop() {
            let Some(thing) = self.entity(id) else { continue };
            let stays =
                thing.is_world() || thing.is_layer() || self.members(thing).next().is_some();
            if thing.brushes.is_empty() && !stays {
                open.extend(self.parent(thing).map(|parent| parent.id));
                self.remove(id)?;
            }
        }
        Ok(())
    }

    fn give(&mut self, to: EntityId, brushes: Vec<Brush>) -> Result<Vec<Item>, Refusal> {
        let items = brushes.iter().map(|brush| Item::Brush(brush.id)).collect();
        self.change(to, |thing, style| thing.add_brushes(brushes, style)).map(|()| items)
    }

    fn world_id(&self) -> Result<EntityId, Refusal> {
        let missing = || Refusal::new("The map has no worldspawn to hold a brush");
        self.world().map(|world| world.id).ok_or_else(missing)
    }

    fn check_class(&self, class: Option<&str>) -> Result<(), Refusal> {
        match class.unwrap_or_default().trim() {
            "" => Err(Refusal::new("An entity needs a classname")),
            class if class.eq_ignore_ascii_case("worldspawn") && self.world().is_some() => {
                Err(Refusal::new("A map has only one worldspawn"))
            }
            _ => Ok(()),
        }
    }
}

/// Half of the box, cut from the bottom of one side to the top of the opposite one.
fn wedge(DBounds { min, max }: DBounds, rises: DVec2, texture: &str) -> MapBrush {
    let axis = usize::from(rises.y.abs() > rises.x.abs());
    let high_end = if rises[axis] < 0.0 { min[axis] } else { max[axis] };
    let corners =
        (0..8).map(|n| DVec3::select([n & 1 != 0, n & 2 != 0, n & 4 != 0].into(), max, min));
    let corners: Vec<DVec3> = corners.filter(|p| p.z == min.z || p[axis] == high_end).collect();
    MapBrush::hull(&corners, texture).unwrap_or_default()
}
