use std::fs;

use editor::document::{Document, Edit, Item};
use editor::status::{Compile, Status};
use formats::search::Builtin;
use halfspace::cli::SearchArgs;
use tempfile::TempDir;

use super::file_sync::{COPY, DISCARD, OVERWRITE, RELOAD, RESTORE};
use super::*;
use crate::job::compile_pool;

const MAP: &str = "{\r\n\"classname\" \"worldspawn\"\r\n}";
const THEIRS: &str = "// theirs\n{\n\"classname\" \"worldspawn\"\n}\n";

fn library() -> Library {
    Library::new(Builtin::EMPTY, SearchArgs::default())
}

/// An editor with no window. To drop it is to crash.
struct Open {
    file_sync: FileSync,
    document: Document,
    status: Status,
}

impl Open {
    fn new(folder: &TempDir) -> Self {
        let Start { path, file, document, .. } =
            Start::named(Some(map_in(folder)), &library()).unwrap();
        let mut file_sync = FileSync::new(path, file.as_deref(), Some(folder.path().join("state")));
        let mut status = Status::default();
        file_sync.greet(&document, &mut status);
        Self { file_sync, document, status }
    }

    fn tend(&mut self) {
        self.file_sync.tend(&mut self.document, &mut self.status);
        self.file_sync.finish_writing();
    }

    /// Gives the text that the map then has.
    fn edit(&mut self, value: &str) -> String {
        let entities = vec![self.document.world().unwrap().id];
        self.document
            .apply(&Edit::SetKey { entities, key: "k".into(), value: value.into() })
            .unwrap();
        self.tend();
        self.text()
    }

    fn save(&mut self) {
        self.status.wants_save = true;
        self.tend();
    }

    fn answer(&mut self, choice: &str) {
        let choices = &self.status.question.as_ref().expect("a question").choices;
        self.status.answer = Some(choices.iter().position(|it| *it == choice).unwrap());
        self.tend();
    }

    fn text(&self) -> String {
        String::from_utf8(self.document.to_bytes()).unwrap()
    }
}

fn map_in(folder: &TempDir) -> PathBuf {
    folder.path().join("a.map")
}

fn folder_with(map: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(map_in(&folder), map).unwrap();
    folder
}

fn on_disk(folder: &TempDir) -> String {
    fs::read_to_string(map_in(folder)).unwrap()
}

#[test]
fn saving_writes_the_file_even_with_no_edit() {
    let folder = folder_with(MAP);
    let mut open = Open::new(&folder);
    fs::remove_file(map_in(&folder)).unwrap();
    open.save();
    assert_eq!(on_disk(&folder), MAP);

    // A new map is not written until then.
    let folder = tempfile::tempdir().unwrap();
    let mut open = Open::new(&folder);
    open.tend();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    open.save();
    assert!(on_disk(&folder).contains("info_player_start"));
}

#[test]
fn another_programs_changes_are_taken_in_if_none_are_unsaved() {
    let folder = folder_with(MAP);
    let mut open = Open::new(&folder);
    for (written, shown) in [("{ \"half", MAP), (THEIRS, THEIRS)] {
        fs::write(map_in(&folder), written).unwrap();
        open.file_sync.look_at_file(&mut open.document);
        assert_eq!((&*open.text(), open.document.is_unsaved()), (shown, false));
    }
    let mine = open.edit("1");
    open.save();
    assert_eq!(on_disk(&folder), mine);
}

#[test]
fn another_programs_changes_are_never_overwritten_unasked() {
    for choice in ["Cancel", COPY, RELOAD, OVERWRITE] {
        let folder = folder_with(MAP);
        let mut open = Open::new(&folder);
        let mine = open.edit("1");
        fs::write(map_in(&folder), THEIRS).unwrap();
        open.file_sync.look_at_file(&mut open.document);
        open.save();
        assert_eq!((&*on_disk(&folder), open.text()), (THEIRS, mine.clone()));
        open.answer(choice);
        assert_eq!(on_disk(&folder), if choice == OVERWRITE { &mine } else { THEIRS });
        assert_eq!(open.text(), if choice == RELOAD { THEIRS } else { &mine });
        assert_eq!(open.document.is_unsaved(), choice == "Cancel");
        let copy = fs::read_to_string(folder.path().join("a-copy.map")).ok();
        assert_eq!(copy, (choice == COPY).then_some(mine));
    }
}

#[test]
fn a_reload_that_is_undone_is_not_overwritten_unasked() {
    for crashes in [false, true] {
        let folder = folder_with(MAP);
        let mut open = Open::new(&folder);
        fs::write(map_in(&folder), THEIRS).unwrap();
        open.file_sync.look_at_file(&mut open.document);
        open.document.undo();
        let mine = open.edit("1");
        if crashes {
            drop(open);
            open = Open::new(&folder);
            open.answer(RESTORE);
        }
        open.save();
        assert_eq!(on_disk(&folder), THEIRS);
        open.answer(OVERWRITE);
        assert_eq!(on_disk(&folder), mine);
        let mine = open.edit("2");
        open.save();
        assert_eq!(on_disk(&folder), mine, "it is asked only once");
    }
}

#[test]
fn a_change_made_while_the_question_is_open_is_asked_about_too() {
    let folder = folder_with(MAP);
    let mut open = Open::new(&folder);
    fs::write(map_in(&folder), THEIRS).unwrap();
    open.save();
    fs::write(map_in(&folder), "newer").unwrap();
    open.answer(OVERWRITE);
    assert!(open.status.question.is_some() && on_disk(&folder) == "newer");
}

#[test]
fn a_file_that_cannot_be_written_leaves_the_work_safe() {
    let folder = folder_with(MAP);
    let mut open = Open::new(&folder);
    let mine = open.edit("1");
    fs::remove_file(map_in(&folder)).unwrap();
    fs::create_dir(map_in(&folder)).unwrap();
    open.save();
    assert!(open.document.is_unsaved());
    open.answer(COPY);
    assert_eq!(fs::read_to_string(folder.path().join("a-copy.map")).unwrap(), mine);
}

#[test]
fn unsaved_work_is_offered_until_it_is_saved_or_discarded() {
    let folder = folder_with(MAP);
    let mine = Open::new(&folder).edit("1");
    Open::new(&folder).answer("Not now");
    Open::new(&folder).answer(RESTORE);
    let mut open = Open::new(&folder);
    open.answer(RESTORE);
    assert_eq!((open.text(), &*on_disk(&folder)), (mine.clone(), MAP));
    open.save();
    assert_eq!(on_disk(&folder), mine);
    assert_eq!(folder.path().join("state/recovery").read_dir().unwrap().count(), 0);

    open.edit("2");
    assert!(Open::new(&folder).status.question.is_none(), "the editor that has it still runs");
    drop(open);
    Open::new(&folder).answer(DISCARD);
    assert!(Open::new(&folder).status.question.is_none());
}

#[test]
fn a_value_that_is_being_typed_when_the_editor_closes_is_kept() {
    let folder = folder_with(MAP);
    let mut start = Start::named(Some(map_in(&folder)), &library()).unwrap();
    start.state_folder = Some(folder.path().join("state"));
    let mut app = App::new(Default::default(), render::Settings::default());
    let editing = Editing::begin(start, None, &library(), compile_pool().unwrap(), &mut app);
    app.editor_mut().unwrap().begin_value("message");
    app.handle(ui::Input::Text('a'));
    editing.end(&mut app);
    let mut open = Open::new(&folder);
    open.answer(RESTORE);
    assert!(open.text().contains("\"message\" \"a\""));
}

#[test]
fn restored_work_does_not_overwrite_what_was_saved_since() {
    let folder = folder_with(MAP);
    Open::new(&folder).edit("1");
    fs::write(map_in(&folder), THEIRS).unwrap();
    let mut open = Open::new(&folder);
    open.answer(RESTORE);
    open.file_sync.look_at_file(&mut open.document);
    open.save();
    assert!(open.status.question.is_some() && on_disk(&folder) == THEIRS);
}

/// Its name and its bytes are what users have stored, so this test is never changed.
#[test]
fn a_recovery_file_of_version_1_is_restored() {
    const STORED: &str = "// halfspace recovery 1\n// of \"a.map\"\n\
        // from 441003c39c152a4108258879432d64899508012d20d8df3c577840f315d5bc8a\n\
        // bytes 37\n// kept\n{\n\"classname\" \"worldspawn\"\n}\n";
    let folder = folder_with(MAP);
    let path = map_in(&folder).canonicalize().unwrap();
    let hash = server::LevelHash::of(path.as_os_str().as_encoded_bytes()).to_string();
    fs::write(folder.path().join(format!("a-{hash:.12}-1.recovery")), STORED).unwrap();
    let mut open = Open::new(&folder);
    open.answer(RESTORE);
    open.save();
    assert_eq!(on_disk(&folder), "// kept\n{\n\"classname\" \"worldspawn\"\n}\n");
}

#[test]
fn a_recovery_file_that_is_newer_or_cut_short_is_left_alone() {
    for (from, to) in [("recovery 1", "recovery 2"), ("\r\n}", "")] {
        let folder = folder_with(MAP);
        Open::new(&folder).edit("1");
        let path = folder
            .path()
            .join("state/recovery")
            .read_dir()
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
        let changed = fs::read_to_string(&path).unwrap().replace(from, to);
        fs::write(&path, &changed).unwrap();
        let mut open = Open::new(&folder);
        assert!(open.status.question.is_none() && !open.file_sync.news.is_empty());
        open.edit("2");
        assert_eq!(fs::read_to_string(path).unwrap(), changed);
    }
}

#[test]
fn a_compiled_level_is_edited_by_the_map_beside_it() {
    let folder = folder_with(MAP);
    let start = |name| Start::named(Some(folder.path().join(name)), &library()).map(|it| it.path);
    assert_eq!(start("a.bsp"), Ok(map_in(&folder)));
    assert_eq!(start("b.bsp").unwrap_err().code, "not-a-map");
}

#[test]
fn only_the_latest_edit_is_compiled_and_a_leak_still_gives_a_level() {
    let mut rebuilder = Rebuilder::new(library(), "a.map".into(), compile_pool().unwrap());
    let (mut document, mut status) = (Document::room(), Status::default());
    let mut finish = |document: &mut Document, edit: Edit| {
        assert!(rebuilder.tend(document, &mut status).is_none());
        document.apply(&edit).unwrap();
        let mut turns = std::iter::repeat_with(|| {
            std::thread::yield_now();
            rebuilder.tend(document, &mut status)
        });
        let level = turns.find_map(|rebuilt| rebuilt).unwrap().level;
        let is_current = status.compiled.as_ref().is_some_and(|it| it.same(document));
        (level.map(|it| it.leak.len()), is_current, status.messages[0].code, status.compile)
    };
    let wall = Item::Brush(document.brushes().last().unwrap().1.id);
    let (trail, is_current, code, _) = finish(&mut document, Edit::Delete { items: vec![wall] });
    assert!(trail.unwrap() >= 2 && is_current && code == "leak");

    let keys = world::Entity::new("misc_external_map").with("_external_map", "lost.map");
    let (level, is_current, code, compile) = finish(&mut document, Edit::AddEntity { keys });
    assert!(level.is_err() && !is_current);
    assert_eq!((code, compile), ("external-map", Compile::Failed));
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_maps_are_identical_when_opened_and_saved() {
    let maps = maps_under(Path::new(&std::env::var("HALFSPACE_CORPUS").unwrap()));
    assert!(!maps.is_empty());
    for path in maps {
        let bytes = fs::read(&path).unwrap();
        let folder = folder_with(&bytes);
        let mut open = Open::new(&folder);
        // So that only a file which has really been written can pass.
        fs::remove_file(map_in(&folder)).unwrap();
        open.save();
        assert!(fs::read(map_in(&folder)).unwrap() == bytes, "{}", path.display());
    }
}

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { maps_under(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "map")).collect()
}

#[test]
fn a_run_of_patched_edits_settles_to_the_bytes_of_a_whole_compile() {
    let path = Path::new("a.map");
    let mut rebuilder = Rebuilder::new(library(), path.into(), compile_pool().unwrap());
    let (mut document, mut status) = (Document::room(), Status::default());
    let (mut random, mut patches, mut level) = (fastrand::Rng::with_seed(3), 0, None);
    for edit in 0..=6 {
        while !status.compiled.as_ref().is_some_and(|it| it.same(&document))
            || edit == 6 && !matches!(status.compile, Compile::Done { .. })
        {
            rebuilder.is_slow = true;
            if let Some(rebuilt) = rebuilder.tend(&document, &mut status) {
                patches += usize::from(rebuilt.is_patch);
                level = Some(rebuilt.level.unwrap().level);
            }
            std::thread::yield_now();
        }
        if edit < 6 {
            let (_, brush) = document.brushes().nth(random.usize(..6)).unwrap();
            let items = document.extend(&Edit::Duplicate { items: vec![Item::Brush(brush.id)] });
            let by = glam::DAffine3::from_translation(glam::DVec3::splat(random.i32(1..8).into()));
            document.drag(&Edit::Transform { items: items.unwrap(), by }).unwrap();
            document.commit();
        }
    }
    let whole =
        library().compile((&document.to_bytes(), path), false, &(), &mut Default::default());
    let file = |level: &world::Level| halfspace::cli::host::file_of(level).unwrap();
    assert!(
        patches == 6 && file(&level.unwrap()) == file(&whole.unwrap().level),
        "{patches} patches"
    );
}
