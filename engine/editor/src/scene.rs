//! The document as the editor shows it: brushes with their pictures, and a marker for each point
//! entity. What an edit leaves alone is carried over, so following one costs little.

use std::sync::Arc;

use glam::{DVec3, Vec4};
use rustc_hash::FxHashMap;
use world::{DBounds, Entity};

use super::assets::{Assets, Swatch};
use super::document::{Brush, BrushId, Contents, EntityId, Item, Thing};
use super::marker::Marker;

const TRIGGER: u32 = 0xFF_9F_2E;
pub(super) const CLIP: u32 = 0xC8_6C_E0;
const HELPER: u32 = 0x9C_D8_5A;

pub(super) struct Solid {
    pub brush: Arc<Brush>,
    pub owner: EntityId,
    /// One for each of the brush's sides.
    pub looks: Arc<[Look]>,
    /// The colour of a brush that play does not show, and the editor shows as glass.
    pub veil: Option<u32>,
    /// The colour that its textures alone give it, if they are all tools.
    tool: Option<u32>,
    /// The compiled level has it as it is now.
    pub is_compiled: bool,
}

pub(super) struct Look {
    pub swatch: Arc<Swatch>,
    /// From a point to its place in the swatch, in whole swatches.
    pub axes: [Vec4; 2],
    pub lighting: Lighting,
}

/// What the compiled level's picture is good for, on one face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lighting {
    /// Nothing: the level does not have the face.
    Flat,
    /// It is shown, but never so dark that the face is lost.
    Lit,
    /// It is shown as it is: the sky, a liquid, a fence or what is animated.
    Own,
}

#[derive(Default)]
pub(super) struct Scene {
    pub solids: Vec<Solid>,
    pub markers: Vec<Arc<Marker>>,
    /// Brushes that the compiled level still shows, though they have changed or gone.
    pub ghosts: Vec<Arc<Brush>>,
    pub links: Vec<(EntityId, EntityId)>,
    /// It goes up with each change.
    pub version: u64,
    solid_numbers: FxHashMap<BrushId, usize>,
    entity_bounds: FxHashMap<EntityId, DBounds>,
    /// The document that it shows, and the one that was compiled.
    source: Option<(Contents, Option<Contents>)>,
}

impl Scene {
    pub fn follow(
        &mut self,
        contents: &Contents,
        compiled: Option<&Contents>,
        assets: &mut Assets,
    ) {
        let is_current = self.source.as_ref().is_some_and(|(shown, lit)| {
            let same_level = lit.as_ref().zip(compiled).map(|(old, new)| old.same(new));
            shown.same(contents) && same_level.unwrap_or(lit.is_some() == compiled.is_some())
        });
        if is_current {
            return;
        }
        let mut old = std::mem::take(self);
        self.version = old.version + 1;
        self.source = Some((contents.clone(), compiled.cloned()));
        if assets.open_wads(contents) {
            old = Self::default();
        }
        let old_markers: FxHashMap<_, _> =
            old.markers.iter().map(|marker| (Arc::as_ptr(&marker.thing), marker)).collect();
        self.solids.reserve(old.solids.len());
        self.solid_numbers.reserve(old.solids.len());
        self.entity_bounds.reserve(old.entity_bounds.len());
        for thing in contents.shown() {
            let known = old_markers.get(&Arc::as_ptr(thing)).map(|&marker| marker.clone());
            let bounds = if known.is_some() || thing.is_point() {
                let marker = known.unwrap_or_else(|| Marker::new(thing, assets).into());
                self.markers.push(marker.clone());
                marker.bounds
            } else {
                self.add_brushes(thing, &old, assets)
            };
            self.entity_bounds.insert(thing.id, bounds);
        }
        self.links = contents.links();
        compiled.into_iter().for_each(|compiled| self.compare_with(compiled));
    }

    /// Makes the next [`follow`](Self::follow) carry nothing over.
    pub fn forget(&mut self) {
        *self = Self { version: self.version, ..Self::default() };
    }

    fn add_brushes(&mut self, thing: &Thing, old: &Self, assets: &mut Assets) -> DBounds {
        let (mut bounds, veil) = (DBounds::EMPTY, veil(&thing.keys));
        for brush in thing.brushes.iter().filter(|brush| !brush.sides.is_empty()) {
            let known = old.solid(brush.id).filter(|known| Arc::ptr_eq(&known.brush, brush));
            let looks = known.map_or_else(|| looks(brush, assets), |known| known.looks.clone());
            let tool = known.map_or_else(|| tool_of(brush), |known| known.tool);
            bounds = bounds.union(brush.bounds);
            self.solid_numbers.insert(brush.id, self.solids.len());
            self.solids.push(Solid {
                brush: brush.clone(),
                owner: thing.id,
                looks,
                veil: veil(tool),
                tool,
                is_compiled: false,
            });
        }
        bounds
    }

    fn compare_with(&mut self, compiled: &Contents) {
        for thing in compiled.entities() {
            let Some(veil) = (!thing.brushes.is_empty()).then(|| veil(&thing.keys)) else {
                continue;
            };
            for brush in &thing.brushes {
                let now = self.solid_numbers.get(&brush.id).map(|&number| &mut self.solids[number]);
                let now = now.filter(|now| Arc::ptr_eq(&now.brush, brush));
                if veil(now.as_ref().map_or_else(|| tool_of(brush), |now| now.tool)).is_some() {
                    continue;
                }
                match now {
                    Some(now) if now.veil.is_none() => now.is_compiled = true,
                    _ => self.ghosts.push(brush.clone()),
                }
            }
        }
    }

    pub fn solid(&self, id: BrushId) -> Option<&Solid> {
        Some(&self.solids[*self.solid_numbers.get(&id)?])
    }

    /// The brush that `item` is, or is a face of.
    pub fn solid_of(&self, item: Item) -> Option<&Solid> {
        match item {
            Item::Entity(_) => None,
            Item::Brush(id) | Item::Face(id, _) => self.solid(id),
        }
    }

    /// `None` for what is not there, or is in a hidden layer.
    pub fn bounds(&self, item: Item) -> Option<DBounds> {
        match item {
            Item::Entity(id) => self.entity_bounds.get(&id).copied().filter(|it| !it.is_empty()),
            Item::Brush(id) => Some(self.solid(id)?.brush.bounds),
            Item::Face(id, face) => {
                let side = self.solid(id)?.brush.sides.iter().find(|side| side.face == face)?;
                Some(side.winding.bounds())
            }
        }
    }

    /// Those whose boxes come within `reach` of `point`.
    pub fn entities_near(&self, point: DVec3, reach: f64) -> impl Iterator<Item = EntityId> {
        let is_near = move |it: &DBounds| point.max(it.min).min(it.max).distance(point) < reach;
        self.entity_bounds.iter().filter(move |(_, bounds)| is_near(bounds)).map(|(&id, _)| id)
    }

    /// A group is there even if it has no brush of its own, and so no bounds.
    pub fn has(&self, item: Item) -> bool {
        matches!(item, Item::Entity(id) if self.entity_bounds.contains_key(&id))
            || self.bounds(item).is_some()
    }

    pub fn bounds_of(&self, items: &[Item]) -> Option<DBounds> {
        items.iter().filter_map(|&item| self.bounds(item)).reduce(DBounds::union)
    }

    /// The entity that `item` is, or is part of.
    pub fn entity_of(&self, item: Item) -> Option<EntityId> {
        match item {
            Item::Entity(id) => Some(id),
            _ => Some(self.solid_of(item)?.owner),
        }
    }

    /// How many faces carry each texture.
    pub fn texture_counts(&self) -> FxHashMap<&str, usize> {
        let mut counts = FxHashMap::default();
        for face in self.solids.iter().flat_map(|solid| &solid.brush.faces) {
            *counts.entry(face.texture.as_str()).or_default() += 1;
        }
        counts
    }

    /// Of those that make an ordinary wall.
    pub fn commonest_texture(&self) -> Option<&str> {
        let plain = self.texture_counts().into_iter().filter(|it| lighting(it.0) == Lighting::Lit);
        plain.max_by_key(|&(name, count)| (count, name)).map(|(name, _)| name)
    }
}

fn looks(brush: &Brush, assets: &mut Assets) -> Arc<[Look]> {
    let faces = brush.sides.iter().map(|side| &brush.faces[side.face]);
    let looks = faces.map(|face| {
        let swatch = assets.texture(&face.texture);
        let (axes, size) = (face.texture_axes(swatch.size()), swatch.size().as_dvec2());
        let lighting = lighting(&face.texture);
        Look { swatch, axes: [0, 1].map(|n| (axes[n] / size[n]).as_vec4()), lighting }
    });
    looks.collect()
}

fn lighting(texture: &str) -> Lighting {
    let name = short_name(texture).to_lowercase();
    match tool_color(&name) {
        Some(_) => Lighting::Flat,
        None if name.starts_with("sky") || name.starts_with(['*', '+', '{']) => Lighting::Own,
        None => Lighting::Lit,
    }
}

pub(super) fn short_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// For a texture that tells the compiler something, and is not drawn.
pub(super) fn tool_color(texture: &str) -> Option<u32> {
    const TOOLS: [(&str, u32); 7] = [
        ("trigger", TRIGGER),
        ("clip", CLIP),
        ("clip_mon", CLIP),
        ("skip", CLIP),
        ("hint", HELPER),
        ("hintskip", HELPER),
        ("origin", HELPER),
    ];
    let name = short_name(texture);
    TOOLS.iter().find(|(tool, _)| tool.eq_ignore_ascii_case(name)).map(|(_, color)| *color)
}

/// From what [`tool_of`] says of one of the entity's brushes, to that brush's veil.
fn veil(owner: &Entity) -> impl Fn(Option<u32>) -> Option<u32> + use<> {
    let class = owner.classname();
    let trigger = (class.starts_with("trigger_") || class == "func_areaportal").then_some(TRIGGER);
    let unseen = (owner.number("visible") == Some(0.0)).then_some(CLIP);
    move |tool| trigger.or(tool).or(unseen)
}

fn tool_of(brush: &Brush) -> Option<u32> {
    let mut tools = brush.faces.iter().map(|face| tool_color(&face.texture));
    let first = tools.next().flatten()?;
    tools.all(|tool| tool.is_some()).then_some(first)
}
