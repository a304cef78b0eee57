//! `halfspace edit`, and the editor's host: its file, its recovery file and its compiles.

mod file_sync;
mod rebuild;
mod recovery;
mod start;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine::{App, Loaded};
use formats::{Diagnostic, Log};
use halfspace::cli::library::Library;
use halfspace::cli::print_log;
use rayon::ThreadPool;

use self::file_sync::FileSync;
use self::rebuild::Rebuilder;
pub(super) use self::start::Start;
use super::values;

/// Edit a map from inside it
///
/// A file that does not exist starts as a small room. Ctrl+S saves, and F5 plays from where you are.
/// What you do not touch stays byte for byte, so TrenchBroom can have the same file open.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  halfspace edit castle.map")]
pub(super) struct Args {
    /// A .map; or a plan or a built-in level, of which a .map is made [default: untitled.map]
    #[arg(value_name = "FILE.map")]
    pub file: Option<PathBuf>,
    /// The size of the window [default: to suit the screen]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<[usize; 2]>,
}

pub(super) struct Editing {
    library: Library,
    file_sync: FileSync,
    rebuilder: Rebuilder,
    pub times_relit: u32,
}

/// What a compile gave.
pub(super) struct Rebuilt {
    pub level: Result<Loaded, Diagnostic>,
    pub log: Log,
    /// No compile of this map has ended before.
    pub is_first: bool,
    pub is_patch: bool,
}

impl Editing {
    /// Opens the editor. `played` has the messages of the level in play, if that is this very map.
    pub fn begin(
        start: Start,
        played: Option<Log>,
        library: &Library,
        pool: Arc<ThreadPool>,
        app: &mut App,
    ) -> Self {
        let Start { path, file, document, search, news, state_folder, .. } = start;
        let mut rebuilder = Rebuilder::new(library.clone(), path.clone(), pool);
        let mut file_sync = FileSync::new(path, file.as_deref(), state_folder);
        app.open_editor(document, search, true);
        if let Some(editor) = app.editor_mut() {
            if let Some(log) = played {
                rebuilder.take_as_done(&editor.document, &log, &mut editor.status);
            }
            file_sync.greet(&editor.document, &mut editor.status);
        }
        file_sync.news.extend(news);
        Self { library: library.clone(), file_sync, rebuilder, times_relit: 0 }
    }

    pub fn path(&self) -> &Path {
        self.file_sync.path()
    }

    /// One frame's work. It gives what a compile has given, if one has just ended.
    pub fn tend(&mut self, app: &mut App) -> Option<Rebuilt> {
        let editor = app.editor_mut()?;
        self.file_sync.tend(&mut editor.document, &mut editor.status);
        let rebuilt = self.rebuilder.tend(&editor.document, &mut editor.status);
        if std::mem::take(&mut editor.status.wants_search)
            && let Ok(search) = self.library.search(self.file_sync.path())
        {
            editor.look_again(search);
        }
        if editor.status.question.is_some() {
            app.show_editor();
        }
        if let Some(level) = self.rebuilder.relit.take() {
            app.relight(level);
            self.times_relit += 1;
        }
        if !self.file_sync.news.is_empty() {
            app.notify(&std::mem::take(&mut self.file_sync.news).join(". "));
        }
        rebuilt
    }

    /// Closes the editor. Unsaved work is left in the recovery file, and the words that it gives say so.
    pub fn end(mut self, app: &mut App) -> Option<String> {
        let editor = app.editor_mut()?;
        editor.rest();
        let note = self.file_sync.leave(&mut editor.document, &mut editor.status);
        app.close_editor();
        print_log(note.as_slice(), false);
        note.map(|note| note.message.clone())
    }
}

/// The name of a file, fit to be shown.
fn name_of(path: &Path) -> String {
    halfspace::cli::library::Source::File(path.to_owned()).name()
}

/// `STEM.map` in `folder`, or `STEM-2.map` and so on if that is taken.
fn unused_path(folder: &Path, stem: &str) -> PathBuf {
    let numbered = (2u32..).map(|number| format!("{stem}-{number}.map"));
    let mut paths = [format!("{stem}.map")].into_iter().chain(numbered).map(|it| folder.join(it));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
