//! Raising a plan into brushes and entities.
//!
//! A box of sky seals the level, so no fault in the drawing can make it leak, and only the long
//! walls need be structural. Its lid lies on the roof, which leaves vis a flat problem.

mod fittings;
mod site;
mod stairs;

use formats::hgts::{Meaning, Rule};
use formats::map::{Map, MapBrush, MapEntity, Projection};
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3};
use world::Entity;

use super::shape::{self, Ring};
use super::storey::Storey;
use super::{Plan, SLAB};
use crate::terrain::{self, HeightMap, outdoors};

/// The ground outside is a step below the floor.
const GROUND: f64 = -8.0;
/// Shorter walls hide too little to be worth their portals.
const SHORTEST_STRUCTURAL: f64 = 64.0;
const MOST_STRUCTURAL: usize = 400;

/// Has the skirting and the cornice in it, and is stretched from the floor to the ceiling.
const ROOM_WALL: &str = "room_wall";
const OUTER_WALL: &str = "brick";
const ROOF: &str = "concrete";
const PLASTER: &str = "plaster";
const TEXTURE_SIZE: f64 = 128.0;

impl Plan {
    /// The building, in a walled garden.
    pub fn to_map(&self) -> Map {
        let mut builder = Builder::new(self);
        builder.garden();
        builder.finish()
    }

    /// The building, on a level plot in the middle of a terrain.
    pub fn to_map_on(
        &self,
        heights: &HeightMap,
        settings: &terrain::Settings,
        log: &mut Log,
    ) -> Result<Map, Diagnostic> {
        let mut builder = Builder::new(self);
        builder.landscape(heights, settings, log)?;
        Ok(builder.finish())
    }
}

struct Builder<'a> {
    plan: &'a Plan,
    structural: Vec<MapBrush>,
    /// Each becomes a `func_detail`, so that an editor can hide the roof or the lamps at once.
    details: Vec<(&'static str, Vec<MapBrush>)>,
    entities: Vec<MapEntity>,
}

/// One storey while it is built.
#[derive(Clone, Copy)]
struct Level<'a> {
    storey: &'a Storey,
    index: usize,
    /// Where its walls start, its floor, its ceiling, and where its walls end.
    foot: f64,
    floor: f64,
    ceiling: f64,
    top: f64,
}

impl<'a> Builder<'a> {
    fn new(plan: &'a Plan) -> Self {
        let mut builder =
            Self { plan, structural: Vec::new(), details: Vec::new(), entities: Vec::new() };
        let start = plan.start;
        let yaw = (-start.facing.to_angle().to_degrees()).round().rem_euclid(360.0) + 0.0;
        let origin = plan.locate(start.place) + DVec3::Z * 25.0;
        builder.place(outdoors::point("info_player_start", origin).with("angle", yaw));
        for index in 0..plan.storeys.len() {
            let level = builder.level(index);
            builder.walls(level);
            builder.floor(level);
            builder.roof(level);
            builder.fit_out(level);
            builder.stairs(level);
        }
        builder
    }

    fn level(&self, index: usize) -> Level<'a> {
        let floor = self.plan.floor_level(index);
        let ceiling = floor + self.plan.measures.wall_height;
        let foot = if index == 0 { self.bedrock() } else { floor };
        Level {
            storey: &self.plan.storeys[index],
            index,
            foot,
            floor,
            ceiling,
            top: ceiling + SLAB,
        }
    }

    fn detail(&mut self, group: &'static str, brush: MapBrush) {
        match self.details.iter_mut().find(|(name, _)| *name == group) {
            Some((_, brushes)) => brushes.push(brush),
            None => self.details.push((group, vec![brush])),
        }
    }

    fn place(&mut self, keys: Entity) {
        self.entities.push(MapEntity { keys, brushes: Vec::new() });
    }

    fn finish(self) -> Map {
        let frame = self.plan.frame;
        let keys = outdoors::worldspawn()
            .with("_plan_origin", format!("{} {}", frame.origin.x, frame.origin.y))
            .with("_plan_scale", frame.scale);
        let details =
            self.details.into_iter().map(|(name, brushes)| outdoors::detail(name, brushes));
        let world = MapEntity { keys, brushes: self.structural };
        outdoors::map([world].into_iter().chain(details).chain(self.entities))
    }

    fn walls(&mut self, level: Level) {
        let mut full = Vec::new();
        for area in level.storey.areas.iter().filter(|area| area.rule.meaning == Meaning::Wall) {
            let top = area.rule.height.map(|height| level.floor + height.round().max(1.0));
            for part in self.plan.parts(&area.rings) {
                match top.filter(|&top| top < level.ceiling) {
                    Some(top) => {
                        let texture = area.rule.texture.as_deref().unwrap_or("stone");
                        self.detail("low walls", MapBrush::prism(&part, level.foot, top, texture));
                    }
                    None => {
                        let (a, b, _) = shape::enclosing_band(&part);
                        let wall =
                            self.wall(level, &part, [level.foot, level.top], Some(&area.rule));
                        full.push((a.distance(b), wall));
                    }
                }
            }
        }
        full.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (rank, (length, wall)) in full.into_iter().enumerate() {
            match length >= SHORTEST_STRUCTURAL && rank < MOST_STRUCTURAL {
                true => self.structural.push(wall),
                false => self.detail("short walls", wall),
            }
        }
    }

    /// A piece of wall that is brick where it faces the outside.
    fn wall(
        &self,
        level: Level,
        outline: &[DVec2],
        [bottom, top]: [f64; 2],
        rule: Option<&Rule>,
    ) -> MapBrush {
        if let Some(texture) = rule.and_then(|rule| rule.texture.as_deref()) {
            return MapBrush::prism(outline, bottom, top, texture);
        }
        let mut brush = MapBrush::prism(outline, bottom, top, PLASTER);
        for face in &mut brush.faces {
            let Some(normal) = face.plane().map(|plane| plane.normal).filter(|n| n.z == 0.0) else {
                continue;
            };
            let [a, _, b] = face.points.map(|point| point.truncate());
            if self.faces_outdoors(level, a, b, normal.truncate()) {
                face.texture = OUTER_WALL.to_owned();
            } else {
                face.texture = ROOM_WALL.to_owned();
                face.projection = hung_from(level.ceiling, level.ceiling - level.floor);
            }
        }
        if top == level.top
            && let Some(coping) = brush.faces.last_mut()
        {
            coping.texture = ROOF.to_owned();
        }
        brush
    }

    fn faces_outdoors(&self, level: Level, a: DVec2, b: DVec2, normal: DVec2) -> bool {
        let ahead = normal * (3.0 + 2.0 * self.plan.measures.grain * self.plan.measures.unit);
        let points =
            (0..9).map(|k| self.plan.frame.on_page(a.lerp(b, (f64::from(k) + 0.5) / 9.0) + ahead));
        let open = points.filter(|&point| !level.storey.occupied.at(point));
        open.map(|point| if level.storey.indoors.at(point) { -1 } else { 1 }).sum::<i32>() > 0
    }

    /// The convex parts of `rings` less `holes`, which are in the world already.
    fn parts_without(&self, rings: &[Ring], holes: &[Ring]) -> Vec<Ring> {
        let holes = holes.iter().map(|hole| hole.iter().rev().copied().collect());
        let rings = rings.iter().map(|ring| self.plan.frame.ring(ring));
        shape::convex_parts(&rings.chain(holes).collect::<Vec<_>>())
    }

    /// The floor of an upper storey is the upper half of the slab, over the ceiling below.
    fn floor(&mut self, level: Level) {
        let bottom = if level.index == 0 { level.foot } else { level.floor - SLAB / 2.0 };
        let mut holes = self.sunken(level);
        holes.extend(
            level.index.checked_sub(1).into_iter().flat_map(|below| self.stairwells(below)),
        );
        for part in self.parts_without(&level.storey.floor, &holes) {
            let slab = slab(&part, [bottom, level.floor], "ceiling", "floor");
            match level.index {
                0 => self.detail("floor", slab),
                _ => self.structural.push(slab),
            }
        }
        self.pools(level, bottom);
    }

    fn roof(&mut self, level: Level) {
        let is_top = level.index + 1 == self.plan.storeys.len();
        let top = if is_top { level.top } else { level.top - SLAB / 2.0 };
        for part in self.parts_without(&level.storey.roof, &self.stairwells(level.index)) {
            self.detail("roof", slab(&part, [level.ceiling, top], "ceiling", ROOF));
        }
    }
}

/// Fits one repeat of a texture to `height`, with its top row at `top`.
fn hung_from(top: f64, height: f64) -> Projection {
    let scale = height / TEXTURE_SIZE;
    let shift = DVec2::new(0.0, (top / scale).rem_euclid(TEXTURE_SIZE).round());
    Projection::Standard { shift, rotation: 0.0, scale: DVec2::new(1.0, scale) }
}

fn slab(outline: &[DVec2], [bottom, top]: [f64; 2], under: &str, over: &str) -> MapBrush {
    let mut brush = MapBrush::prism(outline, bottom, top, PLASTER);
    if let [.., lower, upper] = &mut brush.faces[..] {
        (lower.texture, upper.texture) = (under.to_owned(), over.to_owned());
    }
    brush
}
