//! What one page shows, before its scale is known: its walls, its doors and windows where those can
//! be told, and the patches of listed colours.

mod doorways;
mod floors;
mod labelled;
mod listed;

use formats::Diagnostic;
use formats::hgts::{Meaning, Rule, Settings, WallStyle};
use glam::DVec2;

pub(crate) use self::floors::Floor;
pub(crate) use self::listed::is_wall_colour;
use crate::ink;
use crate::raster::Mask;
use crate::sheet::Page;
use crate::walls::{self, Swing, Walls};

/// The player walks up a step as high as this.
pub(crate) const STEP: f64 = 18.0;

/// All that is drawn in one listed colour.
#[derive(Clone)]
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

/// What only the network tells.
#[derive(Clone)]
pub(crate) struct Fittings {
    pub doors: Mask,
    pub windows: Mask,
    pub stairs: Mask,
    /// The width of a usual door.
    pub door: f64,
}

#[derive(Clone)]
pub(crate) struct Reading {
    /// The walls that were recognised, as against those that a rule gives pixel for pixel.
    pub walls: Patch,
    pub patches: Vec<Patch>,
    /// Colours that only give their texture to the walls that were found in them.
    pub finishes: Vec<Patch>,
    /// How the walls are drawn, if they were told by their ink.
    pub style: Option<WallStyle>,
    pub swings: Vec<Swing>,
    pub fittings: Option<Fittings>,
    /// All that is drawn, however faintly.
    pub drawn: Mask,
    /// The darkness that was taken for ink, and whether it was lightness instead.
    pub threshold: Option<(f64, bool)>,
    /// Whether the walls are drawn stone by stone.
    pub is_ruin: bool,
    /// A point of each piece that may be a wall, and was dropped.
    pub doubts: Vec<DVec2>,
    /// The doorways that were cut where none is drawn.
    pub guessed_doors: Vec<DVec2>,
}

impl Reading {
    /// With no regard to any listed colour.
    pub fn new(page: &Page, settings: &Settings) -> Result<Self, Diagnostic> {
        match &page.labelling {
            // The network may not know the style at all.
            Some(labelling) => {
                labelled::read(page, labelling).map_or_else(|| Self::by_ink(page, settings), Ok)
            }
            None => Self::by_ink(page, settings),
        }
    }

    pub fn blank(page: &Page) -> Self {
        let none = Mask::new(page.size());
        Self::of(
            Walls { mask: none.clone(), style: WallStyle::All, swings: Vec::new() },
            none,
            None,
        )
    }

    fn of(walls: Walls, drawn: Mask, threshold: Option<(f64, bool)>) -> Self {
        let Walls { mask, style, swings } = walls;
        Self {
            walls: Patch { rule: Rule::new([0; 3], Meaning::Wall), mask },
            patches: Vec::new(),
            finishes: Vec::new(),
            style: Some(style),
            swings,
            fittings: None,
            drawn,
            threshold,
            is_ruin: false,
            doubts: Vec::new(),
            guessed_doors: Vec::new(),
        }
    }

    fn by_ink(page: &Page, settings: &Settings) -> Result<Self, Diagnostic> {
        let is_scan = settings.walls == Some(WallStyle::Scan);
        let may_be_scan = is_scan || settings.walls.is_none() && settings.threshold.is_none();
        if let Some(free) = may_be_scan.then(|| ink::scanned_floor(page, is_scan)).flatten() {
            return Ok(Self::of(walls::around_scan(&free, page.grain), free.inverted(), None));
        }
        let ink = ink::find(page, settings)?;
        if let Some(mask) =
            settings.walls.is_none().then(|| walls::stones::joined(&ink.marks)).flatten()
        {
            let walls = Walls { mask, style: WallStyle::Solid, swings: Vec::new() };
            return Ok(Self { style: None, is_ruin: true, ..Self::of(walls, ink.faint, None) });
        }
        let walls = walls::find(&ink, page.grain, settings.walls);
        if walls.style != WallStyle::All {
            walls::check(&walls.mask)?;
        }
        Ok(Self::of(walls, ink.faint, Some((ink.threshold, ink.light_on_dark))))
    }

    /// All that the player cannot walk over.
    pub fn barriers(&self) -> Mask {
        let patches =
            self.patches.iter().filter(|patch| patch.is_barrier()).map(|patch| &patch.mask);
        let windows = self.fittings.iter().map(|it| &it.windows);
        patches.chain(windows).fold(self.walls.mask.clone(), |all, mask| all.or(mask))
    }

    /// The barriers, with the doors shut.
    pub fn fabric(&self) -> Mask {
        let doors = self
            .patches
            .iter()
            .filter(|patch| patch.rule.meaning == Meaning::Door)
            .map(|patch| &patch.mask);
        doors
            .chain(self.fittings.iter().map(|it| &it.doors))
            .fold(self.barriers(), |all, mask| all.or(mask))
    }

    /// The masks of all that is built.
    pub fn masks(&mut self) -> impl Iterator<Item = &mut Mask> {
        let patches = self.patches.iter_mut().chain([&mut self.walls]).map(|patch| &mut patch.mask);
        patches.chain(
            self.fittings
                .iter_mut()
                .flat_map(|it| [&mut it.doors, &mut it.windows, &mut it.stairs]),
        )
    }
}
