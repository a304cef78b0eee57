//! Loading levels while the game goes on, and again whenever their files change.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use engine::Loaded;
use formats::{Diagnostic, Log};
use halfspace::cli::library::{Library, Source};
use halfspace::cli::watch::{Stamp, Watch};
use rayon::ThreadPool;

use crate::job::{Job, compile_pool};

/// A map that takes longer than this to compile is shown first as a draft when it is saved.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To play the level from its start.
    Start,
    /// To show a change as soon as may be. A reload follows.
    Draft,
    Reload,
}

pub(super) struct Outcome {
    pub source: Source,
    pub purpose: Purpose,
    pub level: Result<Loaded, Diagnostic>,
    pub log: Log,
}

struct Loading {
    source: Source,
    purpose: Purpose,
    /// The state of the watched files, from before they were read.
    stamps: Vec<Stamp>,
    /// It gives the level, and the files that it was made from.
    job: Job<(Loaded, Vec<PathBuf>)>,
}

/// The level in play, and its files.
struct Watched {
    source: Source,
    files: Watch,
    is_slow: bool,
    /// What is shown is a draft.
    is_drafted: bool,
}

pub(super) struct Loader {
    library: Library,
    pub pool: Arc<ThreadPool>,
    loading: Option<Loading>,
    next: Option<(Source, Purpose)>,
    watch: Option<Watched>,
}

impl Loader {
    pub fn new(library: Library) -> Result<Self, Diagnostic> {
        Ok(Self { library, pool: compile_pool()?, loading: None, next: None, watch: None })
    }

    /// A way to do other long jobs on its threads. One that fails just never answers.
    pub fn background(&self) -> impl Fn(Box<dyn FnOnce() + Send>) + use<> {
        let pool = self.pool.clone();
        move |job| pool.spawn(|| _ = catch_unwind(AssertUnwindSafe(job)))
    }

    /// Stops loading, and watching the level in play.
    pub fn rest(&mut self) {
        (self.loading, self.next, self.watch) = (None, None, None);
    }

    /// Asks for a level, which is loaded once what is being loaded now is done.
    pub fn load(&mut self, source: Source) {
        self.next = Some((source, Purpose::Start));
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some() || self.next.is_some()
    }

    /// What is being done, and how much of that is done.
    pub fn progress(&self) -> Option<(String, f32)> {
        let Loading { source, job, .. } = self.loading.as_ref()?;
        Some(match job.stage() {
            Some((stage, part)) => (format!("Compiling {}: {}", source.name(), stage.name()), part),
            None => (format!("Reading {}", source.name()), 0.0),
        })
    }

    /// Starts what is due, and gives what has been finished within `wait`.
    pub fn poll(&mut self, wait: Duration) -> Option<Outcome> {
        // A save does not wait for the whole compile of the one before.
        let is_settling = self.loading.as_ref().is_some_and(|it| it.purpose == Purpose::Reload);
        if let (true, None, Some(watch)) = (is_settling, &self.next, &mut self.watch)
            && watch.is_drafted
            && watch.files.has_changed()
        {
            (self.loading, self.next) = (None, Some((watch.source.clone(), Purpose::Draft)));
        }
        if self.loading.is_none() {
            let (source, purpose) = self.due()?;
            self.loading = Some(self.begin(source, purpose));
        }
        let (opened, log) = self.loading.as_ref()?.job.outcome(wait)?;
        let loading = self.loading.take()?;
        match (&opened, &mut self.watch) {
            (Ok((_, files)), _) => self.watch_after(&loading, files),
            // A file that is at fault is left alone until it changes again.
            (Err(_), Some(watch)) if loading.purpose != Purpose::Start => {
                watch.files.read = loading.stamps
            }
            _ => {}
        }
        let level = opened.map(|(loaded, _)| loaded);
        Some(Outcome { source: loading.source, purpose: loading.purpose, level, log })
    }

    fn due(&mut self) -> Option<(Source, Purpose)> {
        self.next.take().or_else(|| {
            let watch = self.watch.as_mut()?;
            let purpose = if watch.is_slow { Purpose::Draft } else { Purpose::Reload };
            watch.files.has_changed().then(|| (watch.source.clone(), purpose))
        })
    }

    fn begin(&self, source: Source, purpose: Purpose) -> Loading {
        let stamps = match (&source, &self.watch) {
            (_, Some(watch)) if purpose != Purpose::Start => watch.files.look(),
            (Source::File(path), _) => vec![Stamp::of(path)],
            _ => Vec::new(),
        };
        let (library, wanted) = (self.library.clone(), source.clone());
        let job = Job::spawn(&self.pool, move |observer, log| {
            library.open(&wanted, purpose == Purpose::Draft, observer, log)
        });
        Loading { source, purpose, stamps, job }
    }

    fn watch_after(
        &mut self,
        Loading { source, purpose, stamps, job }: &Loading,
        files: &[PathBuf],
    ) {
        let as_read = |path: &PathBuf| {
            let earlier = stamps.iter().find(|stamp| stamp.path == *path);
            earlier.cloned().unwrap_or_else(|| Stamp::of(path))
        };
        let is_draft = *purpose == Purpose::Draft;
        if is_draft {
            self.next.get_or_insert((source.clone(), Purpose::Reload));
        }
        self.watch = Some(Watched {
            source: source.clone(),
            files: Watch::new(files.iter().map(as_read).collect()),
            is_drafted: is_draft,
            is_slow: is_draft || job.began.elapsed() > PATIENCE,
        });
    }
}
