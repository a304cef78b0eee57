//! Compiling the document while the user goes on.
//!
//! A light that is being dragged is followed at once. An edit is patched into the last level, or
//! else drafted, and then the whole compile takes its place. One that an edit has outdated is stopped.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use editor::document::{Contents, Document};
use editor::status::{Compile, Status};
use engine::Loaded;
use formats::{Diagnostic, Log};
use halfspace::cli::library::Library;
use rayon::ThreadPool;
use world::Level;

use super::Rebuilt;
use crate::job::{Job, compile_pool};

/// A map that compiles sooner than this needs nothing to be shown meanwhile.
const PATIENCE: Duration = Duration::from_millis(200);

/// Edits come in runs, so after a patch the whole compile waits this long for the next.
const LULL: Duration = Duration::from_millis(300);

enum Quick {
    Patch(Box<Loaded>),
    Relit(Arc<Level>),
    Nothing,
}

struct Compiling {
    contents: Contents,
    is_draft: bool,
    job: Job<Loaded>,
}

pub(super) struct Rebuilder {
    library: Library,
    path: PathBuf,
    pool: Arc<ThreadPool>,
    /// A patch must not wait behind a compile that is being stopped.
    quick_pool: Arc<ThreadPool>,
    /// One of each at a time, so that a run of quick edits does not pile up work.
    compiling: Option<Compiling>,
    quick: Option<(Contents, Job<Quick>)>,
    /// What a patch was last tried for, and whether that was in the middle of a step.
    tried: Option<(Contents, bool)>,
    /// What was last compiled in full, and how that went, unless a patch has been shown since.
    last: Option<(Contents, Compile)>,
    patched_at: Option<Instant>,
    pub is_slow: bool,
    has_compiled: bool,
    /// The level in play by the lights as they are now. The host takes it.
    pub relit: Option<Arc<Level>>,
}

impl Rebuilder {
    pub fn new(library: Library, path: PathBuf, pool: Arc<ThreadPool>) -> Self {
        Self {
            library: library.patching(),
            path,
            quick_pool: compile_pool().unwrap_or_else(|_| pool.clone()),
            pool,
            compiling: None,
            quick: None,
            tried: None,
            last: None,
            patched_at: None,
            is_slow: true,
            has_compiled: false,
            relit: None,
        }
    }

    /// Takes the level in play, which came with the messages of `log`, for that of `contents`.
    pub fn take_as_done(&mut self, contents: &Contents, log: &Log, status: &mut Status) {
        self.tried = Some((contents.clone(), false));
        self.finish(contents, Ok(0.0), log, status);
    }

    pub fn tend(&mut self, document: &Document, status: &mut Status) -> Option<Rebuilt> {
        // A step that is still open may yet be taken back.
        let is_open = document.is_mid_step();
        let is_wanted =
            |contents: &Contents| is_open && !self.has_compiled || contents.same(document);
        self.compiling.iter().filter(|it| !is_wanted(&it.contents)).for_each(|it| it.job.cancel());
        let rebuilt = self.collect(status).or_else(|| self.collect_quick(status));

        let is_tried =
            self.tried.as_ref().is_some_and(|it| it.0.same(document) && (is_open || !it.1));
        if self.has_compiled && self.quick.is_none() && !is_tried && (is_open || self.is_slow) {
            self.tried = Some((document.contents().clone(), is_open));
            self.quick = Some((document.contents().clone(), self.begin_quick(document, is_open)));
        }
        let last = self.last.as_ref().filter(|(contents, _)| contents.same(document));
        let is_busy = self.quick.is_some() || self.patched_at.is_some_and(|it| it.elapsed() < LULL);
        if !is_open && !is_busy && self.compiling.is_none() && last.is_none() {
            let is_shown = status.compiled.as_ref().is_some_and(|it| it.same(document));
            self.tried = Some((document.contents().clone(), false));
            self.compiling = Some(self.begin(document, self.is_slow && !is_shown));
        }
        let stage = self.compiling.as_ref().map(|it| it.job.stage());
        let busy = stage.or(is_busy.then_some(None)).map(|stage| match stage {
            Some((stage, part)) => Compile::Busy { stage: stage.name(), part },
            None => Compile::default(),
        });
        status.compile = last.map(|(_, compile)| *compile).or(busy).unwrap_or(status.compile);
        rebuilt
    }

    fn begin(&self, contents: &Contents, is_draft: bool) -> Compiling {
        let (library, path, copy) = (self.library.clone(), self.path.clone(), contents.clone());
        let job = Job::spawn(&self.pool, move |observer, log| {
            library.compile((&copy.to_bytes(), &path), is_draft, observer, log)
        });
        Compiling { contents: contents.clone(), is_draft, job }
    }

    fn begin_quick(&self, contents: &Contents, is_open: bool) -> Job<Quick> {
        let (library, path, contents) = (self.library.clone(), self.path.clone(), contents.clone());
        Job::spawn(&self.quick_pool, move |observer, _| {
            let map = contents.to_unnumbered_map();
            let quick = match is_open {
                true => library.relight(&map, &path).map(|level| Quick::Relit(level.into())),
                false => library.patch(&map, &path, observer).map(|it| Quick::Patch(it.into())),
            };
            // It takes a while to free a large map.
            rayon::spawn(|| drop(map));
            Ok(quick.unwrap_or(Quick::Nothing))
        })
    }

    fn collect_quick(&mut self, status: &mut Status) -> Option<Rebuilt> {
        let (quick, log) = self.quick.as_ref()?.1.outcome(Duration::ZERO)?;
        let (contents, _) = self.quick.take()?;
        match quick.ok()? {
            Quick::Nothing => None,
            Quick::Relit(level) => {
                (self.relit, self.last) = (Some(level), None);
                None
            }
            Quick::Patch(loaded) => {
                (status.compiled, self.last) = (Some(contents), None);
                self.patched_at = Some(Instant::now());
                Some(Rebuilt { level: Ok(*loaded), log, is_first: false, is_patch: true })
            }
        }
    }

    fn collect(&mut self, status: &mut Status) -> Option<Rebuilt> {
        let (level, log) = self.compiling.as_ref()?.job.outcome(Duration::ZERO)?;
        let Compiling { contents, is_draft, job } =
            self.compiling.take().filter(|it| !it.job.is_cancelled())?;
        let (is_first, took) = (!self.has_compiled, job.began.elapsed());
        self.finish(&contents, level.as_ref().map(|_| took.as_secs_f32()), &log, status);
        if level.is_ok() {
            self.is_slow = took > PATIENCE;
            self.last.take_if(|_| is_draft);
        }
        Some(Rebuilt { level, log, is_first, is_patch: false })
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
        (self.last, self.has_compiled) = (Some((contents.clone(), status.compile)), true);
    }
}
