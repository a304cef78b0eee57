//! Having the compiler build the tree again, by one recipe or another, while frames go on.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use bspc::{LightQuality, Options, VisQuality};
use explain::{Counts, Recipe, Recording, Step, Subject};
use formats::Diagnostic;
use world::Id;

use crate::tree::{Kind, Part, Tree};

/// A host's means of doing a long job away from the frames.
pub type Background = Arc<dyn Fn(Box<dyn FnOnce() + Send>) + Send + Sync>;

/// With more clusters, a poor tree's full PVS can take minutes, so it gets the quick one.
const MOST_CLUSTERS_FOR_FULL_VIS: usize = 300;

pub struct Workshop {
    subject: Subject,
    /// With none, a recording holds up one frame.
    pub background: Option<Background>,
    /// The recording of the level as it was loaded.
    pub original: Option<Rc<Recording>>,
    pub built: Option<Built>,
    /// Each tree so far, by the name of its recipe.
    pub history: Vec<(String, Counts)>,
    pub problem: Option<String>,
    /// The last recipe with planes that a person picked.
    pub picks: Option<Recipe>,
    /// What to record next, and whether a frame has said so.
    wanted: Option<(Recipe, bool)>,
    running: Option<Receiver<Result<Recording, Diagnostic>>>,
}

/// A recording, ready to be shown.
pub struct Built {
    pub recording: Rc<Recording>,
    pub steps: Vec<Step>,
    pub tree: Tree,
    /// The part of `tree` for each split, and for each leaf.
    pub splits: Vec<Id<Part>>,
    pub leaves: Vec<Id<Part>>,
}

impl Built {
    fn new(recording: Rc<Recording>) -> Self {
        let tree = Tree::new(recording.bounds, recording.root, |part| {
            let kind = match part {
                explain::Part::Leaf(leaf) => Kind::Leaf(recording.leaves[leaf].contents),
                explain::Part::Split(split) => {
                    Kind::Node(recording.splits[split].plane, recording.splits[split].children)
                }
            };
            (Some(recording.number(part)), kind)
        });
        let (leaves, splits) = tree.parts.ids().partition(|&part| tree.contents(part).is_some());
        Self { steps: recording.steps(), recording, tree, splits, leaves }
    }

    /// The step that stands where `step` does among those of `earlier`.
    fn same_step(&self, earlier: &Self, step: usize) -> usize {
        let tree_at =
            |built: &Self| built.steps.iter().position(|it| *it == Step::Tree).unwrap_or(0);
        match step.checked_sub(tree_at(earlier)) {
            Some(after) => after.saturating_add(tree_at(self)),
            None => step.min(tree_at(self)),
        }
    }
}

pub fn name_of(recipe: &Recipe) -> String {
    match (recipe.heuristic, recipe.has_picks()) {
        (None, _) => "as loaded".into(),
        (Some(heuristic), false) => heuristic.name().into(),
        (Some(_), true) => "your picks".into(),
    }
}

impl Workshop {
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            background: None,
            original: None,
            built: None,
            history: Vec::new(),
            problem: None,
            picks: None,
            wanted: None,
            running: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.running.is_some()
    }

    /// Whether the trees of other recipes get only the quick, loose PVS.
    pub fn hurries(&self) -> bool {
        self.original.as_ref().is_some_and(|it| it.counts.clusters > MOST_CLUSTERS_FOR_FULL_VIS)
    }

    pub fn order(&mut self, recipe: Recipe) {
        (self.wanted, self.problem) = (Some((recipe, false)), None);
    }

    /// Call it for each frame that needs a recording.
    pub fn need(&mut self) {
        if self.built.is_none() && !self.is_busy() && self.problem.is_none() {
            self.order(Recipe::default());
        }
        self.wanted.iter_mut().for_each(|(_, is_announced)| *is_announced = true);
    }

    /// Starts what is due, and takes in what is done. Returns whether there is a new tree, and
    /// then `step` has moved to the same place among its steps.
    pub fn poll(&mut self, step: &mut usize) -> bool {
        let is_free = self.running.is_none();
        if let Some((recipe, _)) = self.wanted.take_if(|(_, announced)| *announced && is_free) {
            match self.original.clone().filter(|original| original.recipe == recipe) {
                Some(original) => return self.take_in(original, step),
                None => self.start(recipe),
            }
        }
        let outcome = match self.running.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return false,
            Some(Err(TryRecvError::Disconnected)) => Err("the compiler has a fault".to_owned()),
            Some(Ok(outcome)) => outcome.map_err(|error| error.message.clone()),
        };
        self.running = None;
        let recording = outcome.map_err(|problem| self.problem = Some(problem));
        recording.is_ok_and(|recording| self.take_in(Rc::new(recording), step))
    }

    fn start(&mut self, recipe: Recipe) {
        let mut options = Options::default();
        (options.recipe, options.light) = (recipe, LightQuality::None);
        options.vis = if self.hurries() { VisQuality::Fast } else { VisQuality::Full };
        let (subject, (sender, receiver)) = (self.subject.clone(), mpsc::channel());
        let job = Box::new(move || {
            _ = sender.send(Recording::new(&subject, &options, &(), &mut formats::Log::default()));
        });
        self.running = Some(receiver);
        match &self.background {
            Some(background) => background(job),
            None => job(),
        }
    }

    fn take_in(&mut self, recording: Rc<Recording>, step: &mut usize) -> bool {
        let name = name_of(&recording.recipe);
        match self.history.iter_mut().find(|(known, _)| *known == name) {
            Some((_, counts)) => *counts = recording.counts,
            None => self.history.push((name, recording.counts)),
        }
        if recording.recipe.has_picks() {
            self.picks = Some(recording.recipe.clone());
        }
        self.original.get_or_insert_with(|| recording.clone());
        let built = Built::new(recording);
        *step = self.built.as_ref().map_or(*step, |earlier| built.same_step(earlier, *step));
        self.built = Some(built);
        true
    }
}
