//! Raising a plan into brushes and entities.
//!
//! A box of sky seals the level, so no fault in the drawing can make it leak, and only the long
//! walls need be structural. Its lid lies on the roof, which leaves vis a flat problem.

mod fittings;
mod picture;
mod rooms;
mod site;
mod stairs;

use formats::hgts::Meaning;
use formats::map::{Map, MapBrush, MapEntity, Projection};
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3};
use world::Entity;

use super::raster::Mask;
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
/// What is left of a ruin's walls is too high to jump on, and low enough to see over.
const RUIN_WALL: f64 = 40.0;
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
        let yaw = rooms::yaw(start.facing);
        let origin = plan.locate(start.place) + DVec3::Z * 25.0;
        builder.place(outdoors::point("info_player_start", origin).with("angle", yaw));
        for index in 0..plan.storeys.len() {
            let level = builder.level(index);
            builder.walls(level);
            builder.floor(level);
            builder.roof(level);
            builder.fit_out(level);
            builder.stairs(level);
            builder.rooms(level);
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
        let origin =
            frame.origin - self.plan.pages[0].corner * DVec2::new(frame.scale, -frame.scale);
        let keys = outdoors::worldspawn()
            .with("_plan_origin", format!("{} {}", origin.x, origin.y))
            .with("_plan_scale", frame.scale);
        let details =
            self.details.into_iter().map(|(name, brushes)| outdoors::detail(name, brushes));
        let world = MapEntity { keys, brushes: self.structural };
        outdoors::map([world].into_iter().chain(details).chain(self.entities))
    }

    fn walls(&mut self, level: Level) {
        let mut full = Vec::new();
        for area in level.storey.areas.iter().filter(|area| area.rule.meaning == Meaning::Wall) {
            let height =
                area.rule.height.filter(|_| !area.rule.guessed || !self.plan.measures.is_ruin);
            let height = height.or(self.plan.measures.is_ruin.then_some(RUIN_WALL));
            let top = height
                .map(|height| level.floor + height.round().max(1.0))
                .filter(|&top| top < level.ceiling);
            let (own, is_found) =
                (area.rule.texture.as_deref(), std::ptr::eq(area, &level.storey.areas[0]));
            for part in self.plan.parts(&area.rings) {
                let picture = own
                    .filter(|_| !is_found)
                    .and_then(|name| Some((name, self.picture_size(&part, name)?)));
                match (picture, top) {
                    (Some((name, size)), _) => {
                        self.hang(level, &part, top.unwrap_or(level.top), name, size)
                    }
                    (None, Some(top)) => {
                        self.detail(
                            "low walls",
                            MapBrush::prism(&part, level.foot, top, own.unwrap_or("stone")),
                        );
                    }
                    (None, None) => {
                        let (a, b, reach) = shape::enclosing_band(&part);
                        let found =
                            if is_found { self.finish_along(level, a, b, reach) } else { None };
                        let wall = self.wall(
                            level,
                            &part,
                            [level.foot, level.top],
                            found.filter(|it| !self.is_patch(level, it)).or(own),
                        );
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

    /// The texture of the colour that most of the wall from `a` to `b` is drawn in, if it has one.
    fn finish_along<'b>(
        &self,
        level: Level<'b>,
        a: DVec2,
        b: DVec2,
        reach: f64,
    ) -> Option<&'b str> {
        let frame = self.plan.frame;
        let cover = |mask: &Mask| {
            mask.coverage(frame.on_page(a), frame.on_page(b), reach / frame.unit + 1.0)
        };
        let all = level.storey.finishes.iter().map(|finish| (cover(&finish.mask), &finish.rule));
        all.filter(|it| it.0 > 0.4).max_by(|a, b| a.0.total_cmp(&b.0))?.1.texture.as_deref()
    }

    /// Whether a texture is that of a colour that is built as it is drawn.
    fn is_patch(&self, level: Level, texture: &str) -> bool {
        level.storey.areas[1..].iter().any(|area| area.rule.texture.as_deref() == Some(texture))
    }

    /// A piece of wall. With no texture of its own, it is brick where it faces the outside.
    fn wall(
        &self,
        level: Level,
        outline: &[DVec2],
        [bottom, top]: [f64; 2],
        texture: Option<&str>,
    ) -> MapBrush {
        if let Some(texture) = texture {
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
            let texture = if self.plan.measures.is_ruin { "dirt" } else { "floor" };
            self.lay(level, slab(&part, [bottom, level.floor], "ceiling", texture));
        }
        self.pools(level, bottom);
    }

    fn lay(&mut self, level: Level, slab: MapBrush) {
        match level.index {
            0 => self.detail("floor", slab),
            _ => self.structural.push(slab),
        }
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
