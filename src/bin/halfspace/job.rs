//! A compile on other threads, which can be watched and stopped.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bspc::{Cancelled, Observer, Stage};
use formats::{Diagnostic, Log};
use rayon::ThreadPool;

/// A pool of its own, or a frame would wait behind a compile's long tasks.
pub(super) fn compile_pool() -> Result<Arc<ThreadPool>, Diagnostic> {
    // As much stack as a main thread has: the compiler recurses as deep as a tree is.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(8 << 20);
    let pool = pool.num_threads(rayon::current_num_threads()).build();
    pool.map(Arc::new).map_err(super::no_threads)
}

/// To drop it is to cancel it.
pub(super) struct Job<T> {
    pub began: Instant,
    progress: Arc<Progress>,
    done: Receiver<(Result<T, Diagnostic>, Log)>,
}

impl<T> Job<T> {
    pub fn spawn(
        pool: &ThreadPool,
        work: impl FnOnce(&dyn Observer, &mut Log) -> Result<T, Diagnostic> + Send + 'static,
    ) -> Self
    where
        T: Send + 'static,
    {
        let (sender, done) = mpsc::channel();
        let progress = Arc::<Progress>::default();
        let job = Self { began: Instant::now(), progress: progress.clone(), done };
        pool.spawn(move || {
            let mut log = Log::default();
            // A fault in the compiler must not take the window, and the mapper's place, with it.
            let result = catch_unwind(AssertUnwindSafe(|| work(&*progress, &mut log)));
            let fault = |_| Err(Diagnostic::error("compiler-fault", "the compiler has a fault"));
            _ = sender.send((result.unwrap_or_else(fault), log));
        });
        job
    }

    /// The stage that it has reached, and how much of that is done.
    pub fn stage(&self) -> Option<(Stage, f32)> {
        *self.progress.now.lock().ok()?
    }

    /// What it gave, if it ends within `wait`.
    pub fn outcome(&self, wait: Duration) -> Option<(Result<T, Diagnostic>, Log)> {
        self.done.recv_timeout(wait).ok()
    }

    /// Stops it when it next asks. Its outcome then means nothing.
    pub fn cancel(&self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.progress.cancelled.load(Ordering::Relaxed)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

#[derive(Default)]
struct Progress {
    now: Mutex<Option<(Stage, f32)>>,
    cancelled: AtomicBool,
}

impl Observer for Progress {
    fn proceed(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    fn stage(&self, stage: Stage) {
        if let Ok(mut now) = self.now.lock() {
            *now = Some((stage, 0.0));
        }
    }

    fn progress(&self, done: usize, total: usize) {
        if let Ok(Some((_, part))) = self.now.try_lock().as_deref_mut() {
            *part = done as f32 / total.max(1) as f32;
        }
    }
}
