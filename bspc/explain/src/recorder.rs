//! The observer that keeps a compile's events, and puts them in order.

use std::sync::{Mutex, PoisonError};

use formats::{Diagnostic, Log};
use glam::DVec3;
use rustc_hash::FxHashMap;
use world::{Child, DBounds, Id, Level, Table};

use crate::{Counts, Flood, Leaf, Origin, Part, Portal, Recipe, Recording, Split, Subject, Wall};
use bspc::record::{Event, Place, Rerun};
use bspc::{Observer, Options, Stage};

/// A split takes about 1.5 KB to keep. The largest released maps have half as many.
const MAX_SPLITS: u32 = 250_000;

struct Recorder<'a> {
    /// Hears of stages and progress.
    onward: &'a dyn Observer,
    heard: Mutex<Heard>,
}

#[derive(Default)]
struct Heard {
    flood: Option<Flood>,
    walls: Option<(DBounds, Vec<Wall>)>,
    cells: FxHashMap<Place, Outcome>,
    portals: Vec<Portal>,
    clusters: Vec<Option<u32>>,
    too_many: bool,
}

enum Outcome {
    Split(u32, Box<Split>),
    Leaf(Leaf),
}

impl Observer for Recorder<'_> {
    fn stage(&self, stage: Stage) {
        self.onward.stage(stage);
    }

    fn progress(&self, done: usize, total: usize) {
        self.onward.progress(done, total);
    }

    fn records(&self) -> bool {
        true
    }

    fn record(&self, event: Event) {
        let heard = &mut *self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            // A second flood counts only if it holds.
            Event::Flood(flood) if heard.flood.is_some() && flood.leak.is_some() => {}
            Event::Flood(flood) => heard.flood = Some(*flood),
            Event::Walls { bounds, walls } => heard.walls = Some((bounds, walls)),
            Event::Split { number: MAX_SPLITS.., .. } => heard.too_many = true,
            Event::Split { place, number, split } => {
                heard.cells.insert(place, Outcome::Split(number, split));
            }
            Event::Leaf { place, leaf } if !heard.too_many => {
                heard.cells.insert(place, Outcome::Leaf(leaf));
            }
            Event::Leaf { .. } => {}
            Event::Portals { portals, clusters } => {
                (heard.portals, heard.clusters) = (portals, clusters);
            }
        }
    }
}

impl Recorder<'_> {
    fn finish(self, rerun: Rerun, recipe: Recipe) -> Result<Recording, Diagnostic> {
        let mut heard = self.heard.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (Some((bounds, walls)), false) = (heard.walls, heard.too_many) else {
            let message = format!("the tree has over {MAX_SPLITS} nodes, too many to record");
            return Err(Diagnostic::error("too-large-to-record", message));
        };
        let Rerun { origin, brushes, visibility, ref level } = rerun;
        let mut recording = Recording {
            origin,
            recipe,
            level: (origin != Origin::Rebuilt).then(|| level.clone()),
            bounds,
            brushes,
            walls,
            root: Part::Leaf(Id::new(0)),
            splits: Table::default(),
            leaves: Table::default(),
            portals: heard.portals,
            flood: heard.flood,
            visibility,
            start: DVec3::ZERO,
            counts: Counts::default(),
        };
        recording.root = recording.gather(&mut heard.cells, None, None);
        for (leaf, cluster) in recording.leaves.iter_mut().zip(heard.clusters) {
            leaf.cluster = cluster;
        }
        if origin != Origin::Rebuilt {
            recording.link(recording.root, Child::Node(level.world().root), level);
        }
        recording.start = recording.find_start(level);
        recording.counts = recording.count();
        Ok(recording)
    }
}

impl Recording {
    /// Builds the tree of `subject` by the recipe in `options`. A leak is no error. `observer`
    /// hears of the stages and their progress.
    pub fn new(
        subject: &Subject,
        options: &Options,
        observer: &dyn Observer,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        let recorder = Recorder { onward: observer, heard: Mutex::default() };
        let rerun = subject.rerun(options, &recorder, log)?;
        recorder.finish(rerun, options.recipe.clone())
    }

    /// Moves the subtree at `place` into the tables.
    fn gather(
        &mut self,
        cells: &mut FxHashMap<Place, Outcome>,
        place: Place,
        parent: Option<Id<Split>>,
    ) -> Part {
        let depth = parent.map_or(0, |parent| self.splits[parent].depth + 1);
        match cells.remove(&place).expect("a finished tree has told of each of its cells") {
            Outcome::Leaf(leaf) => Part::Leaf(self.leaves.push(Leaf { parent, depth, ..leaf })),
            Outcome::Split(number, split) => {
                let id = self.splits.push(Split { parent, depth, ..*split });
                let children =
                    [0, 1].map(|side| self.gather(cells, Some((number, side)), Some(id)));
                self.splits[id].children = children;
                self.splits[id].size = self.splits.len() - id.index();
                Part::Split(id)
            }
        }
    }

    fn link(&mut self, ours: Part, theirs: Child, level: &Level) {
        match (ours, theirs) {
            (Part::Leaf(ours), Child::Leaf(theirs)) => self.leaves[ours].leaf = Some(theirs),
            // A level's root is a node even if there is nothing to divide.
            (Part::Leaf(_), Child::Node(root)) => {
                self.link(ours, level.nodes[root].children[0], level);
            }
            (Part::Split(ours), Child::Node(theirs)) => {
                self.splits[ours].node = Some(theirs);
                let pairs =
                    self.splits[ours].children.into_iter().zip(level.nodes[theirs].children);
                pairs.for_each(|(ours, theirs)| self.link(ours, theirs, level));
            }
            (Part::Split(_), Child::Leaf(_)) => {}
        }
    }

    fn find_start(&self, level: &Level) -> DVec3 {
        const EYE: DVec3 = DVec3::new(0.0, 0.0, 22.0);
        let of_class = |class: &'static str| {
            level.entities.iter().filter(move |entity| entity.classname().starts_with(class))
        };
        let starts = of_class("info_player_start").chain(of_class("info_player"));
        let mut eyes = starts.filter_map(|entity| Some(entity.origin()? + EYE));
        let in_the_open =
            |eye: &DVec3| self.bounds.contains(*eye) && self.leaves[self.leaf_at(*eye)].is_open();
        eyes.find(in_the_open).unwrap_or_else(|| {
            let volume = |leaf: &Leaf| leaf.bounds.size().element_product();
            let open = self.leaves.iter().filter(|leaf| leaf.is_open());
            let largest = open.max_by(|a, b| volume(a).total_cmp(&volume(b)));
            largest.map_or(self.bounds.center(), |leaf| leaf.center)
        })
    }

    fn count(&self) -> Counts {
        let open = || self.leaves.iter().filter(|leaf| leaf.is_open());
        let mut in_cluster: FxHashMap<u32, usize> = FxHashMap::default();
        for cluster in open().filter_map(|leaf| leaf.cluster) {
            *in_cluster.entry(cluster).or_default() += 1;
        }
        let mean_visible = self.visibility.as_ref().map(|visibility| {
            let pairs = in_cluster.iter().map(|(&cluster, &leaves)| {
                let row = visibility.row(cluster);
                let seen: usize = row.iter().filter_map(|seen| in_cluster.get(&seen)).sum();
                leaves as f64 * seen as f64
            });
            pairs.sum::<f64>() / in_cluster.values().sum::<usize>().max(1) as f64
        });
        Counts {
            nodes: self.splits.len(),
            leaves: self.leaves.len(),
            open_leaves: open().count(),
            depth: self.leaves.iter().map(|leaf| leaf.depth).max().unwrap_or(0),
            walls: self.walls.len(),
            cuts: self.splits.iter().map(|split| split.cuts.len()).sum(),
            portals: self.portals.len(),
            clusters: in_cluster.len(),
            faces: self.level.as_ref().map(|level| level.world().faces.len()),
            mean_visible,
        }
    }
}
