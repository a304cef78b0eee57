//! What the sheets show, before anything is built: a reading of each, and the floors on them.

use formats::Diagnostic;
use formats::hgts::{Decisions, Settings, WallStyle};
use image::RgbImage;

use crate::reading::Reading;
use crate::sheet::{Page, Sheet};
use crate::{colours, ink, preview, scale};

/// The sheets of a building, as they are read with no regard to colours or strokes. This is the slow
/// part, and need not be done again until the sheets or the settings that `fits` names change.
pub struct Survey {
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) pages: Vec<Page>,
    pub(crate) readings: Vec<Result<Reading, Diagnostic>>,
    settings: Settings,
}

impl Survey {
    pub fn new(sheets: Vec<Sheet>, settings: &Settings) -> Self {
        let is_told = settings.walls.is_some()
            || settings.threshold.is_some()
            || settings.light_on_dark.is_some();
        let mut pages = Page::stack(&sheets);
        let is_plain = |(sheet, page): (&Sheet, &Page)| {
            sheet.is_sorted || sheet.is_pixel_art() || ink::is_plain(page)
        };
        if !is_told && !sheets.is_empty() && !sheets.iter().zip(&pages).any(is_plain) {
            pages = Page::stack_labelled(&sheets, pages[0].size());
        }
        let readings = pages.iter().map(|page| Reading::new(page, settings)).collect();
        Self { sheets, pages, readings, settings: settings.clone() }
    }

    /// Whether it holds for `settings` too.
    pub fn fits(&self, settings: &Settings) -> bool {
        let reading = |it: &Settings| {
            (it.walls, it.threshold, it.light_on_dark, it.crop, it.page, it.layers.clone())
        };
        reading(&self.settings) == reading(settings)
    }

    pub fn sheets(&self) -> &[Sheet] {
        &self.sheets
    }

    /// A rule for each colour, to start a .hgts file from. As they are, they change nothing.
    pub fn colours(&self) -> Vec<formats::hgts::Rule> {
        let readings: Vec<Option<Reading>> =
            self.readings.iter().map(|it| it.clone().ok()).collect();
        let plan = crate::Plan::new(
            self,
            &Decisions { settings: self.settings.clone(), ..Decisions::default() },
            &mut formats::Log::default(),
        );
        let ceiling = plan.map_or(scale::wall_height(0.0), |plan| plan.measures.wall_height);
        colours::guesses(&self.sheets, &self.pages, &readings, ceiling)
    }

    /// What was made of each sheet, for when no plan can be built from them.
    pub fn previews(&self) -> Vec<RgbImage> {
        self.pages.iter().map(preview::of_refusal).collect()
    }

    /// Of one sheet, with its listed colours. Blank paper will do, if something is `drawn_on` it.
    pub(crate) fn reading(
        &self,
        index: usize,
        decisions: &Decisions,
    ) -> Result<Reading, Diagnostic> {
        let (page, drawn_on) =
            (&self.pages[index], decisions.strokes.iter().any(|it| it.sheet == index));
        let mut reading = self.readings[index].clone().unwrap_or_else(|_| Reading::blank(page));
        reading.apply(&decisions.rules, &self.sheets[index], page)?;
        match &self.readings[index] {
            Err(error) if !drawn_on && reading.patches.is_empty() => Err(error.clone()),
            _ => Ok(reading),
        }
    }
}

/// Whether a page that was read so can hold several floors.
pub(crate) fn may_split(reading: &Reading, page: &Page) -> bool {
    !matches!(reading.style, Some(WallStyle::All | WallStyle::Scan)) && !page.is_pixel_art()
}
