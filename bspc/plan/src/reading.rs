//! What one page shows, before its scale is known: its walls, and the patches of listed colours.

use formats::Diagnostic;
use formats::hgts::{Meaning, Rule};

use crate::raster::{Grid, Mask};
use crate::sheet::{Page, Rgb, lightness};
use crate::walls::{self, Swing, Walls};
use crate::{Settings, WallStyle, colours, ink};

/// The player walks up a step as high as this.
pub(crate) const STEP: f64 = 18.0;

/// All that is drawn in one listed colour.
pub(crate) struct Patch {
    pub rule: Rule,
    pub mask: Mask,
}

impl Patch {
    /// Whether the player cannot walk over it.
    pub fn is_barrier(&self) -> bool {
        is_barrier(&self.rule)
    }
}

fn is_barrier(rule: &Rule) -> bool {
    rule.meaning == Meaning::Window
        || rule.meaning == Meaning::Wall && rule.height.is_none_or(|height| height > STEP)
}

pub(crate) struct Reading {
    /// The walls that were recognised, as against those that a rule gives pixel for pixel.
    pub walls: Patch,
    pub patches: Vec<Patch>,
    pub style: WallStyle,
    pub swings: Vec<Swing>,
    /// All that is drawn, however faintly.
    pub drawn: Mask,
    /// The darkness that was taken for ink, and whether it was lightness instead.
    pub threshold: Option<(f64, bool)>,
}

impl Reading {
    pub fn new(page: &Page, rules: &[Rule], settings: &Settings) -> Result<Self, Diagnostic> {
        if !rules.is_empty() {
            return Self::by_colour(page, rules, settings);
        }
        let reading = Self::by_shape(page, settings)?;
        match reading.style {
            WallStyle::All | WallStyle::Scan => Ok(reading),
            _ => walls::check(&reading.walls.mask).map(|()| reading),
        }
    }

    fn of(walls: Walls, drawn: Mask, threshold: Option<(f64, bool)>) -> Self {
        let Walls { mask, style, swings } = walls;
        let walls = Patch { rule: Rule::new([0; 3], Meaning::Wall), mask };
        Self { walls, patches: Vec::new(), style, swings, drawn, threshold }
    }

    fn by_shape(page: &Page, settings: &Settings) -> Result<Self, Diagnostic> {
        let is_scan = settings.walls == Some(WallStyle::Scan);
        let may_be_scan = is_scan || settings.walls.is_none() && settings.threshold.is_none();
        if let Some(free) = may_be_scan.then(|| ink::scanned_floor(page, is_scan)).flatten() {
            return Ok(Self::of(walls::around_scan(&free, page.grain), free.inverted(), None));
        }
        let ink = ink::find(page, settings)?;
        let walls = walls::find(&ink, page.grain, settings.walls);
        Ok(Self::of(walls, ink.faint, Some((ink.threshold, ink.light_on_dark))))
    }

    /// A listed colour is taken as it is drawn. Black, which labels are written in too, and the
    /// colours that are not listed, are looked at as on any other plan.
    fn by_colour(page: &Page, rules: &[Rule], settings: &Settings) -> Result<Self, Diagnostic> {
        let found = colours::found(&page.pixels);
        let palette = colours::palette(rules, &found);
        let classes = colours::classify(&page.pixels, &palette);
        let is_black = |rule: &Rule| is_barrier(rule) && rule.colour.iter().all(|&part| part < 64);
        let black = rules.iter().position(|rule| is_black(rule) && rule.meaning == Meaning::Wall);

        let plain = plain(page, rules, &palette, &classes);
        let mut settings = settings.clone();
        settings.light_on_dark = Some(false);
        let mut reading = match Self::by_shape(&plain, &settings) {
            Err(error) if error.code == "blank-plan" => {
                let none = Mask::new(page.size());
                Self::of(
                    Walls { mask: none.clone(), style: WallStyle::All, swings: Vec::new() },
                    none,
                    None,
                )
            }
            reading => reading?,
        };
        for (index, rule) in rules.iter().enumerate() {
            let is_bare_floor = rule.meaning == Meaning::Floor
                && rule.texture.is_none()
                && rule.height.is_none_or(|height| height == 0.0);
            if Some(index) == black {
                reading.walls.rule = rule.clone();
            } else if !is_bare_floor && classes.cells.contains(&(index as u8)) {
                let mask = classes.map(|class| usize::from(class) == index).enlarged(page.zoom);
                reading.add(rule, &mask, page.grain);
            }
        }
        // Where a colour was painted black, the edge of the black can be a little wider than it.
        if !reading.patches.is_empty() {
            let own = reading.walls.mask.pieces();
            let own = own.iter().filter(|piece| piece.area > 4.0 * page.grain * page.grain);
            reading.walls.mask = Mask::of(page.size(), own);
        }
        match reading.patches.is_empty() && reading.walls.mask.count() == 0 {
            true => Err(ink::blank()),
            false => Ok(reading),
        }
    }

    fn add(&mut self, rule: &Rule, mask: &Mask, grain: f64) {
        let mut mask = mask.filter(|piece| piece.area > 3.0 * grain * grain);
        if !is_barrier(rule) {
            // A label makes no hole in a carpet.
            let (area, walls) = (mask.count() as f64, &self.walls.mask);
            mask = mask.filled(|hole| hole.area < 0.02 * area && !hole.pixels().any(|p| walls[p]));
        }
        self.walls.mask = self.walls.mask.minus(&mask);
        self.patches.push(Patch { rule: rule.clone(), mask });
    }

    /// All that the player cannot walk over.
    pub fn barriers(&self) -> Mask {
        let patches = self.patches.iter().filter(|patch| patch.is_barrier());
        patches.fold(self.walls.mask.clone(), |all, patch| all.or(&patch.mask))
    }
}

/// The page in dark on white: black where a rule puts a wall, and white where it puts none.
fn plain(page: &Page, rules: &[Rule], palette: &[Rgb], classes: &Grid<u8>) -> Page {
    let mut counts = vec![0; palette.len()];
    classes.cells.iter().for_each(|&class| counts[usize::from(class)] += 1);
    let open = (0..palette.len()).filter(|&index| !rules.get(index).is_some_and(is_barrier));
    let paper =
        open.max_by_key(|&index| counts[index]).map_or(1.0, |index| lightness(palette[index]));
    let pixels = page.pixels.zip(classes, |pixel, class| match rules.get(usize::from(class)) {
        Some(rule) if is_barrier(rule) || rule.meaning == Meaning::Door => [0; 3],
        Some(_) => [255; 3],
        None if paper < 0.4 => pixel.map(|part| 255 - part),
        None => pixel,
    });
    Page { pixels, ..*page }
}
