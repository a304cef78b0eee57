//! Compiling the document while the user goes on. A compile that an edit has outdated is stopped.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use editor::document::{Contents, Document};
use editor::status::{Compile, Status};
use engine::Loaded;
use formats::{Diagnostic, Log};
use halfspace::cli::library::Library;
use rayon::ThreadPool;

use super::Rebuilt;
use crate::job::Job;

pub(super) struct Rebuilder {
    library: Library,
    path: PathBuf,
    pool: Arc<ThreadPool>,
    /// One at a time, so that a run of quick edits does not pile up work.
    job: Option<(Contents, Job<Loaded>)>,
    /// What was last compiled to the end, and how that went.
    last: Option<(Contents, Compile)>,
}

impl Rebuilder {
    pub fn new(library: Library, path: PathBuf, pool: Arc<ThreadPool>) -> Self {
        Self { library, path, pool, job: None, last: None }
    }

    /// Takes the level in play, which came with the messages of `log`, for that of `contents`.
    pub fn take_as_done(&mut self, contents: &Contents, log: &Log, status: &mut Status) {
        self.finish(contents, Ok(0.0), log, status);
    }

    pub fn tend(&mut self, document: &Document, status: &mut Status) -> Option<Rebuilt> {
        // A step that is still open may yet be taken back.
        let is_settled = !document.is_mid_step();
        let outdated =
            self.job.iter().filter(|(contents, _)| is_settled && !contents.same(document));
        outdated.for_each(|(_, job)| job.cancel());
        let rebuilt = self.collect(status);
        let last = self.last.as_ref().filter(|(contents, _)| contents.same(document));
        if is_settled && self.job.is_none() && last.is_none() {
            self.job = Some((document.contents().clone(), self.begin(document)));
        }
        let busy = self.job.as_ref().map(|(_, job)| match job.stage() {
            Some((stage, part)) => Compile::Busy { stage: stage.name(), part },
            None => Compile::default(),
        });
        status.compile = last.map(|(_, compile)| *compile).or(busy).unwrap_or(status.compile);
        rebuilt
    }

    fn begin(&self, contents: &Contents) -> Job<Loaded> {
        let (library, path, contents) = (self.library.clone(), self.path.clone(), contents.clone());
        Job::spawn(&self.pool, move |observer, log| {
            library.draft(&contents.to_bytes(), &path, observer, log)
        })
    }

    fn collect(&mut self, status: &mut Status) -> Option<Rebuilt> {
        let (level, log) = self.job.as_ref()?.1.outcome(Duration::ZERO)?;
        let (contents, job) = self.job.take().filter(|(_, job)| !job.is_cancelled())?;
        let is_first = self.last.is_none();
        let seconds = level.as_ref().map(|_| job.began.elapsed().as_secs_f32());
        self.finish(&contents, seconds, &log, status);
        Some(Rebuilt { level, log, is_first })
    }

    fn finish(
        &mut self,
        contents: &Contents,
        seconds: Result<f32, &Diagnostic>,
        log: &Log,
        status: &mut Status,
    ) {
        status.messages = log.iter().chain(seconds.err()).cloned().collect();
        status.messages.sort_by_key(|message| Reverse((message.severity, message.code == "leak")));
        status.compile = seconds.map_or(Compile::Failed, |seconds| Compile::Done { seconds });
        if seconds.is_ok() {
            status.compiled = Some(contents.clone());
        }
        self.last = Some((contents.clone(), status.compile));
    }
}
