//! What no edit has touched stays as it was.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use formats::map;
use glam::{DQuat, DVec2};
use world::Entity;

use super::super::Stroke;
use super::*;

/// The sample, as other programs and systems would have saved it.
fn every_way() -> Vec<Vec<u8>> {
    let with = |from: &str, to: &str| SAMPLE.replace(from, to).into_bytes();
    let marked = format!("\u{FEFF}{}", SAMPLE.replace('\n', "\r\n"));
    let patch = "{\npatchDef2\n{\nwall\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) )\n)\n}\n}\n// the ramp";
    let bare = SAMPLE.lines().map(|line| line.split("//").next().unwrap().replace('\\', "/"));
    let one_line = bare.filter(|line| !line.contains("message")).collect::<Vec<_>>().join(" ");
    vec![
        SAMPLE.into(),
        SAMPLE.trim_end().into(),
        with("\n", "\r\n"),
        with("\n", "\r"),
        with("\n", "\r\r\n"),
        with("\n", " \t\n  "),
        with(" 1 1\n", " 1 1 0 8 300\n"),
        with(" 1 1\n", " 1 1 //TX2\n"),
        with("wall 0 0 0 1 1", "wall [ 1 1 0 3 ] [ 0 1 -1 0 ] 0 0 1"),
        with("// the ramp", patch),
        one_line.into_bytes(),
        format!("{SAMPLE}// the end\n\x1a\0").into_bytes(),
        SAMPLE.chars().map(|c| c as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).chain([b'\n']).collect(),
        marked.into_bytes(),
    ]
}

fn random_edit(map: &Contents, rng: &mut Rng) -> Edit {
    let things: Vec<_> = map.entities().map(|thing| thing.id).collect();
    let brushes: Vec<_> = map.brushes().map(|(_, brush)| brush.id).collect();
    let [from, to] = [(); 2].map(|()| things[rng.usize(..things.len())]);
    let [a, b] = [(); 2].map(|()| rng.choice(&brushes).copied());
    let items = match rng.u8(..4) {
        0 => map.group_of(Item::Entity(from)),
        1 => a.into_iter().map(|id| Item::Face(id, rng.usize(..4))).collect(),
        _ => a.into_iter().chain(b).map(Item::Brush).collect(),
    };
    let [step, size] = [(); 2].map(|()| DVec3::from([(); 3].map(|()| f64::from(rng.i8(..)))));
    let bounds = DBounds::new(step, step + size.abs() + 1.0);
    let word = ["a", "b c", "é", "x\"y", "//", "C:\\", "{", ""][rng.usize(..8)].to_owned();
    let key = ["message", "odd key", "origin", "target"][rng.usize(..4)].to_owned();
    let turn = DQuat::from_scaled_axis(step / 64.0);
    match (rng.u8(..18), a) {
        (0, _) => Edit::Transform { items, by: DAffine3::from_quat(turn) },
        (1, _) => Edit::Transform { items, by: DAffine3::from_scale(size / 64.0) },
        (2, _) => Edit::AddBrush { shape: Shape::Box, bounds, texture: word },
        (3, _) => {
            Edit::AddBrush { shape: Shape::Wedge { rises: step.truncate() }, bounds, texture: word }
        }
        (4, Some(brush)) => Edit::MoveFace { brush, face: rng.usize(..6), by: step.x },
        (5, _) => Edit::Duplicate { items },
        (6, _) => Edit::Delete { items },
        (7, _) => Edit::SetTexture { items, texture: word },
        (8, _) => Edit::AddEntity { keys: Entity::new("light").with(&key, word) },
        (9, _) => {
            let class = if rng.bool() { "func_door" } else { "worldspawn" };
            Edit::MakeEntity { keys: Entity::new(class), items }
        }
        (10, _) => Edit::SetKey { entities: vec![from, to], key, value: word },
        (11, _) => Edit::RemoveKey { entities: vec![from], key },
        (12, _) => Edit::Link { from, to },
        (13, _) if rng.bool() => Edit::SetSolid { items, on: rng.bool() },
        (13, _) => Edit::SetVisible { items, on: rng.bool() },
        (14, _) if rng.bool() => Edit::AddTerrain { bounds, cell: 128.0 },
        (14, _) => Edit::Sculpt { center: step, radius: 96.0, stroke: Stroke::Raise(size.x) },
        (15, _) => Edit::Align {
            faces: items,
            shift: step.truncate(),
            scale: DVec2::splat(2.0),
            turn: size.x,
        },
        _ => Edit::Transform { items, by: DAffine3::from_translation(step) },
    }
}

/// The file, read afresh, says just what the editor shows.
fn assert_says_what_it_shows(document: &Document) {
    let map = map::parse(&document.to_bytes(), &mut Log::default()).unwrap();
    assert_eq!(map.entities.len(), document.entities().len());
    for (read, shown) in map.entities.iter().zip(document.entities()) {
        assert!(
            read.keys.pairs().eq(shown.keys.pairs()),
            "{:?} is not {:?}",
            read.keys,
            shown.keys
        );
        assert_eq!(read.brushes.len(), shown.brushes.len());
        for (read, shown) in read.brushes.iter().zip(&shown.brushes) {
            let facts =
                |it: &map::MapFace| (it.points, it.texture.clone(), it.projection, it.flags);
            assert!(read.faces.iter().map(facts).eq(shown.faces.iter().map(facts)));
        }
    }
}

/// Makes `count` edits, undoes them, and does them again. Gives how many were not refused.
fn edit_and_undo(file: &[u8], seed: u64, count: usize) -> usize {
    let (mut document, mut rng) = (open(file), Rng::with_seed(seed));
    let mut versions = vec![file.to_vec()];
    for _ in 0..count {
        let (before, edit) = (document.contents().clone(), random_edit(&document, &mut rng));
        let made = document.apply(&edit);
        assert!(made.is_ok() || document.same(&before));
        assert!(made.iter().flatten().all(|&item| document.contains(item)), "{edit:?}");
        if !document.same(&before) {
            versions.push(document.to_bytes());
        }
    }
    assert_says_what_it_shows(&document);
    for version in versions.iter().rev() {
        assert!(document.to_bytes() == *version, "seed {seed}");
        document.undo();
    }
    assert!(!document.can_undo() && !document.is_unsaved());
    while document.redo().is_some() {}
    assert!(Some(&document.to_bytes()) == versions.last());
    versions.len() - 1
}

/// Moves one brush. Every line that differs must be one of its faces.
fn assert_a_move_keeps_to_its_brush(file: &[u8], number: usize) {
    let mut document = open(file);
    let source = document.to_map().entities.into_iter().flat_map(|it| it.brushes).nth(number);
    let own: Vec<u32> = source.unwrap().faces.iter().map(|face| face.line).collect();
    document.apply(&shift(brush(&document, number), 16.0, -8.0, 32.0)).unwrap();
    let moved = document.to_bytes();
    let [old, new] = [file, &moved].map(|it| it.split(|&byte| byte == b'\n').collect::<Vec<_>>());
    assert_eq!(old.len(), new.len());
    let differ = (1..).zip(old.iter().zip(&new)).filter(|(_, (old, new))| old != new);
    assert_eq!(differ.map(|(line, _)| line).collect::<Vec<u32>>(), own);
}

#[test]
fn any_run_of_edits_undone_gives_the_first_bytes_back() {
    for (way, file) in every_way().iter().enumerate() {
        let made: usize = (0..6).map(|run| edit_and_undo(file, way as u64 * 100 + run, 60)).sum();
        assert!(made > 120, "only {made} edits were made");
    }
}

#[test]
fn a_move_changes_only_the_numbers_that_must_change() {
    (0..3).for_each(|number| assert_a_move_keeps_to_its_brush(SAMPLE.as_bytes(), number));
    let mut document = open(SAMPLE);
    document.apply(&shift(brush(&document, 0), 0.0, 0.0, 16.0)).unwrap();
    document.apply(&shift(Item::Entity(entity(&document, 3)), 0.0, 8.0, 0.0)).unwrap();
    let text = text(&document);
    assert!(
        text.contains("\n( 0.0 0 16 ) ( 0 1 16 ) ( 0 0 17 ) {fence 0 16 0 1.000000 1.000000\n")
    );
    assert!(
        text.contains("\n( 0 6.4e1 16 ) ( 1 64 16 ) ( 0 64 17 ) wall -16 0 90 1 1\n"),
        "{text}"
    );
    assert!(text.contains(" 30 0.5 -2 // a note\n") && text.contains("\"32.0 104 24\""));
}

#[test]
fn what_is_added_and_deleted_again_leaves_no_trace() {
    for file in every_way().iter().filter(|file| file.ends_with(b"\n") || file.ends_with(b"\r")) {
        let mut document = open(file);
        let mut items = document.apply(&add_box(DVec3::splat(8.0))).unwrap();
        items.extend(document.apply(&Edit::AddEntity { keys: Entity::new("light") }).unwrap());
        let world = entity(&document, 0);
        document.apply(&set_key(world, "new", "1")).unwrap();
        document.apply(&Edit::RemoveKey { entities: vec![world], key: "new".into() }).unwrap();
        document.apply(&Edit::Delete { items }).unwrap();
        assert_eq!(String::from_utf8_lossy(&document.to_bytes()), String::from_utf8_lossy(file));
    }
}

#[test]
fn a_deleted_brush_takes_its_label_and_leaves_a_comment() {
    let mut document = open(SAMPLE);
    document.apply(&Edit::Delete { items: vec![brush(&document, 1)] }).unwrap();
    let (before, after) =
        (SAMPLE.find("// brush 1").unwrap(), SAMPLE.find("}\n// entity 1").unwrap());
    assert_eq!(text(&document), [&SAMPLE[..before], &SAMPLE[after..]].concat());
}

#[test]
fn new_text_follows_the_file() {
    let face = "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 )";
    let new = "( 0 0 0 ) ( 0 0 8 ) ( 8 0 8 )";
    let valve = "[ 1 0 0 0 ] [ 0 0 -1 0 ] 0 1 1";
    let matrix = "( ( 0.015625 0 0 ) ( 0 0.015625 0 ) )";
    let cases = [
        (format!("{{\r\n{face} a 0 0 0 1 1\r\n}}"), format!("\r\n{{\r\n{new} new 0 0 0 1 1\r\n")),
        (format!("{{\n{face} a 0 0 0 1 1 1 2 3\n}}"), format!("\n{new} new 0 0 0 1 1 0 0 0\n")),
        (format!(" {{\n  {face} a {valve}\n }}"), format!("\n {{\n  {new} new {valve}\n")),
        ("\"mapversion\" \"220\"".to_owned(), format!("\n{new} new {valve}\n")),
        (
            format!("{{\nbrushDef\n{{\n{face} {matrix} a\n}}\n}}"),
            format!("brushDef\n{{\n{new} {matrix} new\n"),
        ),
    ];
    for (body, expected) in cases {
        let end = if body.contains('\r') { "\r\n" } else { "\n" };
        let mut document = open(format!("{{{end}\"classname\"\t\"worldspawn\"{end}{body}{end}}}"));
        document.apply(&add_box(DVec3::splat(8.0))).unwrap();
        document.apply(&Edit::AddEntity { keys: Entity::new("light") }).unwrap();
        let text = text(&document);
        assert!(text.contains(&expected), "{text}");
        assert!(text.ends_with(&format!("}}{end}{{{end}\"classname\"\t\"light\"{end}}}{end}")));
    }
}

fn assert_another_reader_agrees(document: &Document) {
    let theirs = quake_map::parse(&mut &document.to_bytes()[..]).unwrap();
    assert_eq!(theirs.entities.len(), document.entities().len());
    for (theirs, ours) in theirs.entities.iter().zip(document.entities()) {
        let their_faces = theirs.brushes.iter().flatten();
        let our_faces = ours.brushes.iter().flat_map(|brush| &brush.faces);
        let our_faces =
            our_faces.map(|face| (face.points.map(Into::into), face.texture.as_bytes()));
        assert!(our_faces.eq(their_faces.map(|face| (face.half_space, face.texture.as_bytes()))));
        for (key, value) in ours.keys.pairs() {
            let value = formats::text::encode(value);
            assert!(
                theirs.edict.iter().any(|(k, v)| {
                    k.to_bytes().trim_ascii_end() == key.as_bytes() && v.to_bytes() == value
                }),
                "{key}"
            );
        }
    }
}

#[test]
fn another_reader_reads_what_is_written() {
    for seed in 0..8 {
        let (mut document, mut rng) = (Document::room(), Rng::with_seed(seed));
        for _ in 0..80 {
            _ = document.apply(&random_edit(&document, &mut rng));
        }
        assert_another_reader_agrees(&document);
    }
}

fn maps_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { maps_under(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "map")).collect()
}

fn corpus_maps() -> Vec<PathBuf> {
    let mut maps = maps_under(Path::new(&std::env::var("HALFSPACE_CORPUS").unwrap()));
    assert!(!maps.is_empty());
    maps.sort();
    maps
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_maps_change_only_where_they_are_edited() {
    for (seed, path) in (0..).zip(corpus_maps()) {
        println!("{}", path.display());
        let file = std::fs::read(path).unwrap();
        let (mut document, mut rng) = (open(&file), Rng::with_seed(seed));
        if let Some(number) = rng.choice(0..document.brushes().count()) {
            assert_a_move_keeps_to_its_brush(&file, number);
        }
        edit_and_undo(&file, seed, 30);
        for _ in 0..30 {
            _ = document.apply(&random_edit(&document, &mut rng));
        }
        assert_another_reader_agrees(&document);
    }
}
