//! Loading levels while the game goes on, and again whenever their files change.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bspc::{Observer, Stage};
use formats::{Diagnostic, Log};
use rayon::ThreadPool;

use super::library::{Library, Source};
use super::watch::{Stamp, Watch};
use crate::Loaded;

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
pub(super) struct Progress {
    now: Mutex<Option<(Stage, f32)>>,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn now(&self) -> Option<(Stage, f32)> {
        *self.now.lock().ok()?
    }

    /// Stops the compile, which must be [`guarded`], when it next reports.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// To unwind is the one way out that no stage need know of. This way of it prints nothing.
    fn stop_if_cancelled(&self) {
        if self.is_cancelled() {
            resume_unwind(Box::new(()));
        }
    }
}

impl Observer for Progress {
    fn stage(&self, stage: Stage) {
        self.stop_if_cancelled();
        self.now.lock().into_iter().for_each(|mut now| *now = Some((stage, 0.0)));
    }

    fn progress(&self, done: usize, total: usize) {
        self.stop_if_cancelled();
        if let Ok(Some((_, part))) = self.now.try_lock().as_deref_mut() {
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

/// The level in play, and its files.
struct Watched {
    source: Source,
    files: Watch,
    is_slow: bool,
}

/// A pool of its own, or a frame would wait behind a compile's long tasks.
pub(super) fn compile_pool() -> Result<Arc<ThreadPool>, Diagnostic> {
    // As much stack as a main thread has: the compiler recurses as deep as a tree is.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20);
    let pool = pool.num_threads(rayon::current_num_threads()).build();
    pool.map(Arc::new).map_err(super::no_threads)
}

/// A fault in the compiler must not take the window, and the mapper's place, with it.
pub(super) fn guarded<T>(job: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    let fault = |_| Err(Diagnostic::error("compiler-fault", "the compiler has a fault"));
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(fault)
}

pub(super) struct Loader {
    library: Library,
    pub pool: Arc<ThreadPool>,
    job: Option<Job>,
    next: Option<(Source, Purpose)>,
    watch: Option<Watched>,
}

impl Loader {
    pub fn new(library: Library) -> Result<Self, Diagnostic> {
        Ok(Self { library, pool: compile_pool()?, job: None, next: None, watch: None })
    }

    /// A way to do other long jobs on its threads. One that fails just never answers.
    pub fn background(&self) -> impl Fn(Box<dyn FnOnce() + Send>) + use<> {
        let pool = self.pool.clone();
        move |job| pool.spawn(|| _ = catch_unwind(AssertUnwindSafe(job)))
    }

    /// Stops loading, and watching the level in play.
    pub fn rest(&mut self) {
        self.job.take().into_iter().for_each(|job| job.progress.cancel());
        (self.next, self.watch) = (None, None);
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
        Some(match job.progress.now() {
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
            watch.files.has_changed().then(|| (watch.source.clone(), purpose))
        })
    }

    fn begin(&self, source: Source, purpose: Purpose) -> Job {
        let stamps = match (&source, &self.watch) {
            (_, Some(watch)) if purpose != Purpose::Start => watch.files.look(),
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
            let (level, sources) = match guarded(open) {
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
                watch.files.read = job.stamps;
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
        self.watch = Some(Watched {
            source: outcome.source.clone(),
            files: Watch::new(sources.iter().map(as_read).collect()),
            is_slow: is_draft || job.began.elapsed() > PATIENCE,
        });
    }
}
