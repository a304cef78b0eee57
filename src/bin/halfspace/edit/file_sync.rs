//! Keeping a document and its file in step, so that neither the user's work nor another program's is lost.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use editor::document::Document;
use editor::status::{Question, Status};
use formats::{Diagnostic, file};
use halfspace::cli::print_log;
use halfspace::cli::watch::{Stamp, Watch};

use super::recovery::{Shelf, Slot, Work, fingerprint};
use super::{folder_of, name_of, stem_of, unused_path};

pub(super) const RESTORE: &str = "Restore them";
pub(super) const DISCARD: &str = "Discard them";
pub(super) const OVERWRITE: &str = "Overwrite it";
pub(super) const COPY: &str = "Save mine as a copy";
pub(super) const RELOAD: &str = "Load theirs";

/// What the open question is about.
enum Matter {
    Recovery(Slot, Work),
    /// The fingerprint of what another program has written.
    Conflict(String),
}

pub(super) struct FileSync {
    path: PathBuf,
    /// The fingerprint of the file as we last read or wrote it. Only that may be replaced unasked.
    base: String,
    /// The document's edition that took in another program's changes. An earlier one lacks them.
    theirs: u32,
    watch: Watch,
    state_folder: Option<PathBuf>,
    shelf: Shelf,
    slot: Option<Slot>,
    /// The revision that the recovery file was last written for, and whether that worked.
    kept: Option<(u64, bool)>,
    /// The revision that it is being written for. That of a large map would hold up a frame.
    writing: Option<(u64, JoinHandle<Result<(), Diagnostic>>)>,
    matter: Option<Matter>,
    /// What the user has yet to be told.
    pub news: Vec<String>,
}

impl FileSync {
    /// `file` is what was read from `path`.
    pub fn new(path: PathBuf, file: Option<&[u8]>, state_folder: Option<PathBuf>) -> Self {
        Self {
            base: fingerprint(file),
            theirs: 0,
            // It may have changed since it was read, so it is looked at once more.
            watch: Watch::new(vec![Stamp::absent(&path)]),
            shelf: Shelf::new(&path, state_folder.as_deref()),
            path,
            state_folder,
            slot: None,
            kept: None,
            writing: None,
            matter: None,
            news: Vec::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Offers the work that an earlier editor of this file left unsaved.
    pub fn greet(&mut self, document: &Document, status: &mut Status) {
        status.file = name_of(&self.path);
        for slot in self.shelf.abandoned() {
            match slot.read() {
                Err(error) => self.complain(error),
                Ok(work) if work.map == document.to_bytes() => slot.clear(),
                Ok(work) => {
                    let since =
                        if work.base == self.base { "" } else { " The file has changed since." };
                    let text =
                        format!("Edits to {} were left unsaved last time.{since}", status.file);
                    status.question =
                        Some(Question { text, choices: vec![RESTORE, DISCARD, "Not now"] });
                    self.matter = Some(Matter::Recovery(slot, work));
                    return;
                }
            }
        }
    }

    pub fn tend(&mut self, document: &mut Document, status: &mut Status) {
        let is_needed = status.answer.is_some() || !document.is_unsaved() || status.wants_save;
        if is_needed || self.writing.as_ref().is_some_and(|(_, thread)| thread.is_finished()) {
            self.finish_writing();
        }
        if let Some(answer) = status.answer.take()
            && let Some(question) = status.question.take()
        {
            self.settle(
                question.choices.get(answer).copied().unwrap_or_default(),
                document,
                status,
            );
        }
        if std::mem::take(&mut status.wants_save) && status.question.is_none() {
            self.save(document, status);
        }
        if document.is_mid_step() {
            return;
        }
        if status.question.is_none() && self.watch.has_changed() {
            self.look_at_file(document);
        }
        self.keep(document);
    }

    /// The last call. It says where unsaved work is, if there is any.
    pub fn leave(&mut self, document: &mut Document, status: &mut Status) -> Option<Diagnostic> {
        self.finish_writing();
        self.tend(document, status);
        self.finish_writing();
        if !document.is_unsaved() {
            return None;
        }
        let name = name_of(&self.path);
        if let (Some((_, true)), Some(slot)) = (self.kept, &self.slot) {
            let message =
                format!("unsaved edits to {name} are kept, and offered when it is next edited");
            return Some(Diagnostic::note("unsaved", message).in_file(&slot.path));
        }
        Some(match self.write_copy(document) {
            Ok(copy) => {
                Diagnostic::note("unsaved", format!("unsaved edits are in {}", copy.display()))
            }
            Err(error) => error.with_note(format!("the unsaved edits to {name} are lost")),
        })
    }

    /// Takes in what another program has written, unless that would push the user's edits aside.
    pub(super) fn look_at_file(&mut self, document: &mut Document) {
        self.watch.read = self.watch.look();
        let Ok(Some(file)) = self.read() else { return };
        if fingerprint(Some(&file)) == self.base {
            return;
        }
        if document.is_unsaved() && file != document.to_bytes() {
            let name = name_of(&self.path);
            self.news
                .push(format!("Another program has changed {name}: Ctrl+S will ask what to do"));
        } else {
            self.load(&file, document);
        }
    }

    fn read(&self) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.path.exists().then(|| file::read(&self.path)).transpose()
    }

    fn load(&mut self, file: &[u8], document: &mut Document) {
        if let Err(error) = document.replace("another program's changes", file) {
            return self
                .complain(error.in_file(&self.path).with_note("the map stays as it was here"));
        }
        document.mark_saved();
        (self.base, self.theirs) = (fingerprint(Some(file)), document.edition);
        self.news
            .push(format!("Reloaded {}, which another program has changed", name_of(&self.path)));
    }

    /// The fingerprint of the file that `document` may replace unasked: of none, once it has been
    /// undone to before a reload.
    fn base_of(&self, document: &Document) -> String {
        if document.edition < self.theirs { fingerprint(None) } else { self.base.clone() }
    }

    /// From now on `document` may replace the file that has this fingerprint.
    fn allow(&mut self, document: &Document, base: String) {
        (self.base, self.theirs) = (base, self.theirs.min(document.edition));
    }

    fn save(&mut self, document: &mut Document, status: &mut Status) {
        document.commit();
        let (bytes, name) = (document.to_bytes(), name_of(&self.path));
        let written = match self.read() {
            Ok(Some(file))
                if file != bytes && fingerprint(Some(&file)) != self.base_of(document) =>
            {
                let text =
                    format!("Another program has made changes to {name} that are not in yours.");
                status.question =
                    Some(Question { text, choices: vec![COPY, OVERWRITE, RELOAD, "Cancel"] });
                self.matter = Some(Matter::Conflict(fingerprint(Some(&file))));
                return;
            }
            read => read.and_then(|_| file::write_durably(&self.path, &bytes)),
        };
        match written {
            Ok(()) => {
                document.mark_saved();
                self.allow(document, fingerprint(Some(&bytes)));
                self.news.push(format!("Saved {name}"));
            }
            Err(error) => {
                let text = format!("{name} is not saved: {}.", error.message);
                status.question = Some(Question { text, choices: vec![COPY, "Cancel"] });
                print_log(&[error], false);
            }
        }
    }

    fn settle(&mut self, choice: &str, document: &mut Document, status: &mut Status) {
        match (choice, self.matter.take()) {
            (RESTORE, Some(Matter::Recovery(slot, work))) => {
                match document.replace("restore unsaved edits", &work.map) {
                    Ok(()) => (self.base, self.slot) = (work.base, Some(slot)),
                    Err(error) => self.complain(error.in_file(&slot.path)),
                }
            }
            (DISCARD, Some(Matter::Recovery(slot, _))) => slot.clear(),
            (OVERWRITE, Some(Matter::Conflict(theirs))) => {
                // Leave is given for that version alone: one newer still is asked about again.
                self.allow(document, theirs);
                self.save(document, status);
            }
            (RELOAD, _) => match file::read(&self.path) {
                Ok(file) => self.load(&file, document),
                Err(error) => self.complain(error),
            },
            (COPY, _) => match self.write_copy(document) {
                Ok(copy) => self.move_to(copy, document, status),
                Err(error) => self.complain(error),
            },
            _ => {}
        }
    }

    /// Beside the file if that can be done, or else in the working folder or the user's own.
    fn write_copy(&self, document: &Document) -> Result<PathBuf, Diagnostic> {
        let write = |folder: &Path| {
            let path = unused_path(folder, &format!("{}-copy", stem_of(&self.path)));
            file::write_durably(&path, &document.to_bytes()).map(|()| path)
        };
        let beside = write(folder_of(&self.path)).or_else(|_| write(Path::new("")));
        beside.or_else(|error| self.state_folder.as_deref().map_or(Err(error), write))
    }

    /// From now on the document is that of `copy`, which has just been written.
    fn move_to(&mut self, copy: PathBuf, document: &mut Document, status: &mut Status) {
        self.slot.take().into_iter().for_each(Slot::clear);
        *self = Self::new(copy, Some(&document.to_bytes()), self.state_folder.take());
        document.mark_saved();
        status.file = name_of(&self.path);
        self.news
            .push(format!("Saved {}, which is now the file being edited", self.path.display()));
    }

    /// Brings the recovery file up to date.
    fn keep(&mut self, document: &Document) {
        if !document.is_unsaved() {
            self.finish_writing();
            self.slot.take().into_iter().for_each(Slot::clear);
            self.kept = None;
        } else if self.writing.is_none() && self.kept.is_none_or(|it| it.0 != document.revision()) {
            let (base, contents) = (self.base_of(document), document.contents().clone());
            let write = self.shelf.writer(&mut self.slot);
            let thread = std::thread::spawn(move || write(Work { base, map: contents.to_bytes() }));
            self.writing = Some((document.revision(), thread));
        }
    }

    /// Waits for the recovery file, if it is being written.
    pub(super) fn finish_writing(&mut self) {
        let Some((revision, thread)) = self.writing.take() else { return };
        let fault = |_| Err(Diagnostic::error("cannot-write", "the recovery file was not written"));
        let result = thread.join().unwrap_or_else(fault);
        let before = self.kept.replace((revision, result.is_ok()));
        if let (Err(error), None | Some((_, true))) = (result, before) {
            self.complain(error.with_note("unsaved edits would not survive a crash"));
        }
    }

    fn complain(&mut self, error: Diagnostic) {
        self.news.push(error.to_string());
        print_log(&[error], false);
    }
}
