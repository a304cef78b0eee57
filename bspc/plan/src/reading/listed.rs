//! Laying the colours that have a rule on what was read.

use formats::Diagnostic;
use formats::hgts::{Meaning, Rule};

use super::{Patch, Reading, is_barrier};
use crate::colours;
use crate::raster::Mask;
use crate::sheet::{Page, Sheet};

/// Lower walls than this are a number of metres or feet.
const LOWEST_WALLS: f64 = 14.0;

fn is_black(rule: &Rule) -> bool {
    rule.colour.iter().all(|&part| part < 64)
}

/// Whether most of a colour lies in what was read as wall.
pub(crate) fn is_wall_colour(colour: &Mask, reading: &Reading, page: &Page) -> bool {
    let walls = reading.walls.mask.grown_square(page.grain as i32 + 1);
    2 * colour.and(&walls).count() > colour.count()
}

impl Reading {
    /// A listed colour is taken as it is drawn. Black, which labels are written in too, is not, and
    /// nor is a colour that is left to be guessed, while the guess agrees with its rule.
    pub fn apply(&mut self, rules: &[Rule], sheet: &Sheet, page: &Page) -> Result<(), Diagnostic> {
        if rules.is_empty() {
            return Ok(());
        }
        let palette = colours::palette(rules, &colours::found(&sheet.pixels));
        let classes = colours::classify(&sheet.pixels, &palette);
        let walls = rules.iter().filter(|rule| rule.meaning == Meaning::Wall);
        let ceiling = walls.filter_map(|rule| rule.height).fold(96.0, f64::max);
        let mut as_drawn = Vec::new();
        for (index, rule) in
            rules.iter().enumerate().filter(|it| classes.cells.contains(&(it.0 as u8)))
        {
            let mask = classes
                .map(|class| usize::from(class) == index)
                .scaled(page.density / sheet.density, page.size());
            let (is_wall, height) =
                (is_wall_colour(&mask, self, page), rule.height.unwrap_or(ceiling));
            let is_most = 3 * mask.count() > self.walls.mask.count();
            match rule.meaning {
                Meaning::Wall
                    if height <= LOWEST_WALLS && (is_black(rule) || is_wall && is_most) =>
                {
                    let message = format!(
                        "walls {height} high cannot be seen: heights are in units, and the player is 56 high"
                    );
                    let error = Diagnostic::error("bad-heights", message);
                    return Err(error.with_help(format!(
                        "for {height} metres write {}",
                        (height * 40.0).round()
                    )));
                }
                Meaning::Wall
                    if is_black(rule) && is_barrier(rule) && self.walls.mask.count() > 0 =>
                {
                    self.walls.rule = rule.clone()
                }
                Meaning::Wall
                    if rule.guessed
                        && is_wall
                        && height >= ceiling
                        && (is_most || rule.texture.is_none()) =>
                {
                    self.finishes.push(Patch { rule: rule.clone(), mask });
                }
                Meaning::Floor
                    if rule.texture.is_none() && rule.height.is_none_or(|it| it == 0.0) =>
                {
                    as_drawn.extend(is_wall.then_some((None, mask)));
                }
                _ => as_drawn.push((Some(rule), mask)),
            }
        }
        as_drawn.into_iter().for_each(|(rule, mask)| self.add(rule, &mask, page.grain));
        Ok(())
    }

    /// With no rule it is bare floor.
    fn add(&mut self, rule: Option<&Rule>, mask: &Mask, grain: f64) {
        let mut mask = mask.filter(|piece| piece.area > 3.0 * grain * grain);
        if rule.is_some_and(|rule| !is_barrier(rule)) {
            // A label makes no hole in a carpet.
            let (area, walls) = (mask.count() as f64, &self.walls.mask);
            mask = mask.filled(|hole| hole.area < 0.02 * area && !hole.pixels().any(|p| walls[p]));
        }
        // What was read in its place can be a little wider than it is.
        let near = mask.grown_square(grain as i32 + 1);
        let fittings = self.fittings.iter_mut().flat_map(|it| [&mut it.doors, &mut it.windows]);
        for read in fittings.chain([&mut self.walls.mask]) {
            let rest = read.minus(&mask);
            let (body, fringe) = (rest.minus(&near), rest.and(&near));
            *read = body.or(&fringe.and(&body.grown_square(grain as i32 + 1)));
        }
        self.patches.extend(rule.map(|rule| Patch { rule: rule.clone(), mask }));
    }
}
