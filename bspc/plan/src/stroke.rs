//! Corrections that a user draws on a plan.
//!
//! They are laid on what was understood, and not on the picture. So a drawn wall is never dropped
//! as a stray mark, and no correction changes how the rest of the plan is read, or its scale.

use formats::hgts::Rule;
use glam::DVec2;

use crate::raster::Mask;
use crate::reading::{Patch, Reading};
use crate::shape::band;
use crate::sheet::{Page, Sheet};

/// A straight line with square ends. Its measures are pixels of the file, or units of a DXF
/// drawing, from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub ends: [DVec2; 2],
    pub width: f64,
    pub pen: Pen,
}

/// What a stroke leaves, in place of all that was there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pen {
    Wall,
    Eraser,
    /// What the rule for this colour says; a wall if it has none.
    Colour([u8; 3]),
}

impl Sheet {
    /// Replaces the corrections to this sheet. Later ones lie over earlier ones.
    pub fn set_strokes(&mut self, strokes: Vec<Stroke>) {
        self.strokes = strokes;
    }
}

impl Reading {
    pub fn correct(&mut self, stroke: &Stroke, page: &Page, rules: &[Rule]) {
        let [from, to] = stroke.ends.map(|end| end * page.density);
        let reach = (stroke.width * page.density / 2.0).max(page.grain);
        let cap = (to - from).normalize_or(DVec2::X) * reach;
        let outline = band(from - cap, to + cap, reach);

        let patches = self.patches.iter_mut().chain([&mut self.walls]);
        patches.for_each(|patch| patch.mask.fill(&outline, false));
        let rule = rules.iter().find(|rule| stroke.pen == Pen::Colour(rule.colour));
        if stroke.pen == Pen::Eraser {
            // What is left of a line's faint edge would be taken for a window.
            self.drawn.fill(&outline, false);
        } else {
            self.patch_for(rule).mask.fill(&outline, true);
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
