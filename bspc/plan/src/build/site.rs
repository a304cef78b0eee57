//! What the building stands on and in: the ground, what is dug into it, and the sky.

use formats::hgts::{Meaning, Rule};
use formats::map::MapBrush;
use formats::{Diagnostic, Log};
use glam::{DVec2, DVec3};

use super::{Builder, GROUND, Level, slab};
use crate::SLAB;
use crate::reading::STEP;
use crate::shape::{self, Ring, rectangle};
use crate::terrain::{self, HeightMap, Plot, Terrain, outdoors};

/// The least and the most garden around the walls. Between these it is as large as the page.
const NARROWEST_GARDEN: f64 = 128.0;
const WIDEST_GARDEN: f64 = 2048.0;
/// Too high to jump on, and low enough to see over.
const GARDEN_WALL: f64 = 36.0;

/// How far below the floor the bottom of a pool, a pit or a carpet is.
fn depth(rule: &Rule) -> Option<f64> {
    match rule.meaning {
        Meaning::Water => Some(rule.height.map_or(STEP - 2.0, f64::abs).round().max(4.0)),
        Meaning::Floor => Some(-rule.height.unwrap_or(0.0).round()),
        _ => None,
    }
}

impl Builder<'_> {
    /// The level that all on the ground is built up from.
    pub(super) fn bedrock(&self) -> f64 {
        let depths = self.plan.storeys[0].areas.iter().filter_map(|area| depth(&area.rule));
        depths.map(|depth| -depth).fold(GROUND, f64::min) - 8.0
    }

    /// The outlines, in the world, of what takes the place of the floor.
    pub(super) fn sunken(&self, level: Level) -> Vec<Ring> {
        let areas = level.storey.areas.iter().filter(|area| depth(&area.rule).is_some());
        areas.flat_map(|area| &area.rings).map(|ring| self.plan.frame.ring(ring)).collect()
    }

    pub(super) fn pools(&mut self, level: Level, bottom: f64) {
        for area in &level.storey.areas {
            let Some(depth) = depth(&area.rule) else { continue };
            let (bed, texture) =
                ((level.floor - depth).max(bottom + 2.0), area.rule.texture.as_deref());
            for part in self.plan.parts(&area.rings) {
                let lining = match (texture, area.rule.meaning) {
                    (Some(texture), Meaning::Floor) => texture,
                    _ => "tiles",
                };
                self.detail("floor", slab(&part, [bottom, bed], "ceiling", lining));
                if area.rule.meaning == Meaning::Water {
                    let is_indoors =
                        level.storey.indoors.at(self.plan.frame.on_page(shape::middle(&part)));
                    let rim = if is_indoors || level.index > 0 { level.floor } else { GROUND };
                    let surface = (rim - 2.0).max(bed + 1.0);
                    self.structural.push(MapBrush::prism(
                        &part,
                        bed,
                        surface,
                        texture.unwrap_or("*water"),
                    ));
                }
            }
        }
    }

    fn top(&self) -> f64 {
        self.plan.floor_level(self.plan.storeys.len() - 1) + self.plan.measures.wall_height + SLAB
    }

    /// The box around all that is drawn, and `margin` more.
    fn bounds(&self, margin: f64) -> (DVec2, DVec2) {
        let areas = self.plan.storeys.iter().flat_map(|storey| &storey.areas);
        let corners =
            areas.flat_map(|area| area.rings.iter().flatten()).chain([&self.plan.start.place.at]);
        let corners = corners.map(|&corner| self.plan.frame.in_world(corner));
        let (min, max) =
            corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), p| (min.min(p), max.max(p)));
        (((min - margin) / 16.0).floor() * 16.0, ((max + margin) / 16.0).ceil() * 16.0)
    }

    fn lawn(&mut self, min: DVec2, max: DVec2) {
        let mut rings = vec![rectangle(min, max)];
        rings.extend(
            self.sunken(self.level(0)).into_iter().map(|ring| ring.into_iter().rev().collect()),
        );
        for part in shape::convex_parts(&rings) {
            self.detail(
                "garden",
                MapBrush::prism(
                    &part,
                    self.bedrock(),
                    GROUND,
                    if self.plan.measures.is_ruin { "dirt" } else { "grass" },
                ),
            );
        }
        // Without an entity, the compiler would fill in a garden that no door leads to.
        let lantern = (min + 48.0).extend(48.0);
        self.place(outdoors::point("light", lantern).with("light", 60));
    }

    pub(super) fn garden(&mut self) {
        let frame = self.plan.frame;
        let page = [DVec2::ZERO, self.plan.pages[0].size().as_dvec2()]
            .map(|corner| frame.in_world(corner));
        let (near, far) = (self.bounds(NARROWEST_GARDEN), self.bounds(WIDEST_GARDEN));
        let min = ((page[0].min(page[1]) / 16.0).floor() * 16.0 - 16.0).clamp(far.0, near.0);
        let max = ((page[0].max(page[1]) / 16.0).ceil() * 16.0 + 16.0).clamp(near.1, far.1);
        self.lawn(min, max);
        let (outer, inner) = (rectangle(min, max), rectangle(min + 16.0, max - 16.0));
        for part in shape::convex_parts(&[outer, inner.into_iter().rev().collect()]) {
            self.detail("garden", MapBrush::prism(&part, GROUND, GARDEN_WALL, "stone"));
        }
        self.enclose(min.extend(self.bedrock()), max.extend(self.top()));
    }

    pub(super) fn landscape(
        &mut self,
        heights: &HeightMap,
        settings: &terrain::Settings,
        log: &mut Log,
    ) -> Result<(), Diagnostic> {
        let (min, max) = self.bounds(NARROWEST_GARDEN);
        let terrain =
            Terrain::new(heights, settings, Some(Plot { min, max, level: GROUND - 4.0 }), log)?;
        self.lawn(min, max);
        let (low, high) = (terrain.min, terrain.max);
        self.enclose(low.with_z(low.z.min(self.bedrock())), high.with_z(high.z.max(self.top())));
        self.details.push(("terrain", terrain.brushes));
        Ok(())
    }

    fn enclose(&mut self, min: DVec3, max: DVec3) {
        self.structural.splice(0..0, outdoors::sky_box(min, max));
    }
}
