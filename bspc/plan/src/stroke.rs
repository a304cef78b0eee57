//! Corrections that a user draws on a plan.
//!
//! They are laid on what was understood, and not on the picture. So a drawn wall is never dropped
//! as a stray mark, and no correction changes how the rest of the plan is read, or its scale.

use formats::hgts::{Pen, Rule, Stroke};
use glam::DVec2;

use crate::raster::Mask;
use crate::reading::{Patch, Reading};
use crate::shape::band;
use crate::sheet::Page;

impl Reading {
    pub fn correct(&mut self, stroke: &Stroke, page: &Page, rules: &[Rule]) {
        let [from, to] = stroke.ends.map(|end| page.place(end));
        let reach = (stroke.width * page.density / 2.0).max(page.grain);
        let cap = (to - from).normalize_or(DVec2::X) * reach;
        let outline = band(from - cap, to + cap, reach);
        let before = self
            .fittings
            .as_ref()
            .filter(|_| stroke.pen == Pen::Eraser)
            .map(|_| self.walls.mask.within(&outline));
        self.masks().for_each(|mask| mask.fill(&outline, false));
        let rule = rules.iter().find(|rule| stroke.pen == Pen::Colour(rule.colour));
        if stroke.pen == Pen::Eraser {
            // What is left of a line's faint edge would be taken for a window.
            self.drawn.fill(&outline, false);
        } else {
            self.patch_for(rule).mask.fill(&outline, true);
        }
        // A short gap that is rubbed in a wall is a doorway.
        if let (Some(fittings), Some(erased)) = (&mut self.fittings, before) {
            let span = erased
                .iter()
                .map(|at| at.as_dvec2().distance(erased[0].as_dvec2()))
                .fold(0.0, f64::max);
            erased.iter().for_each(|&at| fittings.doors[at] = span < 2.0 * fittings.door);
        }
    }

    fn patch_for(&mut self, rule: Option<&Rule>) -> &mut Patch {
        let Some(rule) = rule.filter(|rule| **rule != self.walls.rule) else {
            return &mut self.walls;
        };
        let known = self.patches.iter().position(|patch| patch.rule == *rule);
        let index = known.unwrap_or_else(|| {
            self.patches.push(Patch { rule: rule.clone(), mask: Mask::new(self.drawn.size) });
            self.patches.len() - 1
        });
        &mut self.patches[index]
    }
}
