//! Loading levels while the game goes on, and again whenever their files change.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use bspc::{Observer, Stage};
use formats::{Diagnostic, Log};

use super::library::{Library, Source};
use crate::Loaded;

/// Files are looked at this often. A change counts once it has been seen twice, so that a file
/// which an editor is still writing is left alone.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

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

/// The stage of a compile, and how much of that is done.
#[derive(Default)]
struct Progress(Mutex<Option<(Stage, f32)>>);

impl Observer for Progress {
    fn stage(&self, stage: Stage) {
        self.0.lock().into_iter().for_each(|mut now| *now = Some((stage, 0.0)));
    }

    fn progress(&self, done: usize, total: usize) {
        if let Ok(Some((_, part))) = self.0.try_lock().as_deref_mut() {
            *part = done as f32 / total.max(1) as f32;
        }
    }
}

struct Job {
    name: String,
    began: Instant,
    progress: Arc<Progress>,
    /// The state of the watched files, from before they were read.
    stamps: Vec<Stamp>,
    done: Receiver<(Outcome, Vec<PathBuf>)>,
}

#[derive(Clone, PartialEq)]
struct Stamp {
    path: PathBuf,
    /// When the file was changed and how long it is, if it is there.
    state: Option<(SystemTime, u64)>,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let state = path.metadata().and_then(|file| Ok((file.modified()?, file.len())));
        Self { path: path.to_owned(), state: state.ok() }
    }
}

/// The level in play, and its files.
struct Watch {
    source: Source,
    /// As they were when they were last read.
    read: Vec<Stamp>,
    seen: Vec<Stamp>,
    seen_at: Instant,
    is_slow: bool,
}

impl Watch {
    fn look(&self) -> Vec<Stamp> {
        self.read.iter().map(|stamp| Stamp::of(&stamp.path)).collect()
    }

    fn has_changed(&mut self) -> bool {
        if self.seen_at.elapsed() < WATCH_INTERVAL {
            return false;
        }
        let now = self.look();
        let changed = now != self.read && now == self.seen;
        (self.seen, self.seen_at) = (now, Instant::now());
        changed
    }
}

pub(super) struct Loader {
    library: Library,
    /// A pool of its own, or a frame would wait behind a compile's long tasks.
    pool: rayon::ThreadPool,
    job: Option<Job>,
    next: Option<(Source, Purpose)>,
    watch: Option<Watch>,
}

impl Loader {
    pub fn new(library: Library) -> Result<Self, Diagnostic> {
        // As much stack as a main thread has: the compiler recurses as deep as a tree is.
        let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20);
        let pool =
            pool.num_threads(rayon::current_num_threads()).build().map_err(super::no_threads)?;
        Ok(Self { library, pool, job: None, next: None, watch: None })
    }

    /// Asks for a level, which is loaded once what is being loaded now is done.
    pub fn load(&mut self, source: Source) {
        self.next = Some((source, Purpose::Start));
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.next.is_some()
    }

    /// What is being done, and how much of that is done.
    pub fn progress(&self) -> Option<(String, f32)> {
        let job = self.job.as_ref()?;
        Some(match *job.progress.0.lock().ok()? {
            Some((stage, part)) => (format!("Compiling {}: {}", job.name, stage.name()), part),
            None => (format!("Reading {}", job.name), 0.0),
        })
    }

    /// Starts what is due, and gives what has been finished within `wait`.
    pub fn poll(&mut self, wait: Duration) -> Option<Outcome> {
        if self.job.is_none() {
            let (source, purpose) = self.due()?;
            self.job = Some(self.begin(source, purpose));
        }
        let (outcome, sources) = self.job.as_ref()?.done.recv_timeout(wait).ok()?;
        let job = self.job.take()?;
        self.watch_after(job, &outcome, &sources);
        Some(outcome)
    }

    fn due(&mut self) -> Option<(Source, Purpose)> {
        self.next.take().or_else(|| {
            let watch = self.watch.as_mut()?;
            let purpose = if watch.is_slow { Purpose::Draft } else { Purpose::Reload };
            watch.has_changed().then(|| (watch.source.clone(), purpose))
        })
    }

    fn begin(&self, source: Source, purpose: Purpose) -> Job {
        let stamps = match (&source, &self.watch) {
            (_, Some(watch)) if purpose != Purpose::Start => watch.look(),
            (Source::File(path), _) => vec![Stamp::of(path)],
            _ => Vec::new(),
        };
        let (sender, done) = mpsc::channel();
        let (library, progress) = (self.library.clone(), Arc::<Progress>::default());
        let job = Job {
            name: source.name(),
            began: Instant::now(),
            progress: progress.clone(),
            stamps,
            done,
        };
        self.pool.spawn(move || {
            let mut log = Log::default();
            let open = || library.open(&source, purpose == Purpose::Draft, &*progress, &mut log);
            // A fault in the compiler must not take the window, and the mapper's place, with it.
            let fault = |_| Err(Diagnostic::error("compiler-fault", "the compiler has a fault"));
            let (level, sources) = match catch_unwind(AssertUnwindSafe(open)).unwrap_or_else(fault)
            {
                Ok((loaded, sources)) => (Ok(loaded), sources),
                Err(error) => (Err(error), Vec::new()),
            };
            _ = sender.send((Outcome { source, purpose, level, log }, sources));
        });
        job
    }

    fn watch_after(&mut self, job: Job, outcome: &Outcome, sources: &[PathBuf]) {
        if outcome.level.is_err() {
            if let Some(watch) = self.watch.as_mut().filter(|_| outcome.purpose != Purpose::Start) {
                watch.read = job.stamps;
            }
            return;
        }
        let as_read = |path: &PathBuf| {
            let earlier = job.stamps.iter().find(|stamp| stamp.path == *path);
            earlier.cloned().unwrap_or_else(|| Stamp::of(path))
        };
        let is_draft = outcome.purpose == Purpose::Draft;
        if is_draft {
            self.next.get_or_insert((outcome.source.clone(), Purpose::Reload));
        }
        self.watch = Some(Watch {
            source: outcome.source.clone(),
            read: sources.iter().map(as_read).collect(),
            seen: Vec::new(),
            seen_at: Instant::now(),
            is_slow: is_draft || job.began.elapsed() > PATIENCE,
        });
    }
}
