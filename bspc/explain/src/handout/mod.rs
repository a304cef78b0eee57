//! A handout on how one level's tree was built: a page that steps through it, and figures for slides.
//!
//! All that it shows comes from a [`Recording`]. The page is one file, and asks for no other but
//! the figures beside it.

mod choice;

mod page;
mod picture;
mod scenery;
mod slide;
mod svg;
mod table;
mod tree;
mod view;
mod worksheet;

use self::scenery::Scenery;
use self::table::Table;
use self::view::View;
use crate::{Heuristic, Origin, Recipe, Recording, Step, Subject};
use bspc::{LightQuality, Options, VisQuality};
use formats::Log;

/// With more walls, the poor heuristics take too long to be run for the sake of a table.
const MAX_WALLS_TO_COMPARE: usize = 40_000;

/// A page, or a figure.
pub struct File {
    /// With no folder: all go into one.
    pub name: String,
    pub text: String,
}

struct Handout<'a> {
    recording: &'a Recording,
    name: &'a str,
    /// The most splits that get a step.
    splits: usize,
    sceneries: [Scenery; 2],
    comparison: Option<Table>,
}

/// The figures, index.html, and the worksheet with its answers, for a `recording` of `subject`, which is called `name`.
/// No more than so many `splits` get a step of their own.
pub fn make(subject: &Subject, recording: &Recording, name: &str, splits: usize) -> Vec<File> {
    let sceneries = View::BOTH.map(|view| Scenery::new(recording, view));
    let comparison =
        (recording.walls.len() <= MAX_WALLS_TO_COMPARE).then(|| compare(subject, recording));
    let handout = Handout { recording, name, splits, sceneries, comparison };
    let mut files = handout.slides();
    files.push(handout.page(&files));
    files.extend(handout.worksheet());
    files
}

/// Builds the tree again by each of the other heuristics.
fn compare(subject: &Subject, recording: &Recording) -> Table {
    let own = (recording.origin != Origin::Stored)
        .then(|| recording.recipe.heuristic.unwrap_or_default());
    let others = Heuristic::ALL.into_iter().filter(|&other| Some(other) != own).map(|other| {
        let mut options = Options::default();
        (options.vis, options.light) = (VisQuality::None, LightQuality::None);
        options.recipe = Recipe::by(other);
        let other_tree = Recording::new(subject, &options, &(), &mut Log::default());
        (Some(other), other_tree.ok().map(|it| it.counts))
    });
    Table::comparing(&[(own, Some(recording.counts))].into_iter().chain(others).collect::<Vec<_>>())
}

impl Handout<'_> {
    fn table(&self, step: Step) -> Table {
        let comparison = if step == Step::Tree { self.comparison.clone() } else { None };
        comparison.unwrap_or_else(|| Table::of(self.recording, step))
    }
}
