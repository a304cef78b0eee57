mod sample;

use std::path::PathBuf;

use formats::Log;
use formats::bsp::{self, Format, Size, Written};
use glam::Vec3;
use sample::{DOOR, sample};
use world::{ClipChild, Contents, Entity, Game, Id, Level, LevelData};

const KINDS: [(Game, Size, Format); 4] = [
    (Game::Quake1, Size::Smallest, Format::Bsp29),
    (Game::Quake1, Size::Large, Format::Bsp2),
    (Game::Quake2, Size::Smallest, Format::Ibsp),
    (Game::Quake2, Size::Large, Format::Qbsp),
];

fn write(level: LevelData, size: Size) -> Written {
    bsp::write(&Level::new(level).unwrap(), size, &mut Log::default()).unwrap()
}

fn read(bytes: &[u8]) -> Level {
    let mut log = Log::default();
    let level = bsp::read(bytes, &mut log).unwrap().level;
    assert!(log.is_empty(), "{log:?}");
    level
}

/// Where lump `index` of a Quake 1 file starts.
fn lump_start(file: &[u8], index: usize) -> usize {
    u32::from_le_bytes(*file[4 + 8 * index..].first_chunk().unwrap()) as usize
}

fn hull_contents(level: &LevelData, mut child: ClipChild, point: Vec3) -> ClipChild {
    while let ClipChild::Node(node) = child {
        let node = &level.clip_nodes[node];
        child = node.children[usize::from(level.planes[node.plane].distance(point) < 0.0)];
    }
    child
}

/// Numbers may differ, but no question may get another answer.
fn assert_same(a: &LevelData, b: &LevelData) {
    assert_eq!((&a.entities, &a.palette, &a.luxels), (&b.entities, &b.palette, &b.luxels));
    assert_eq!((a.faces.len(), a.models.len()), (b.faces.len(), b.models.len()));
    for (ours, theirs) in a.faces.iter().zip(b.faces.iter()) {
        let [ours, theirs] = [(a, ours), (b, theirs)].map(|(level, face)| {
            let surface = &level.surfaces[face.surface];
            let texture = &level.textures[surface.texture];
            let next = texture.next_frame.map(|next| &level.textures[next].name);
            let shape = (level.face_points(face).collect::<Vec<_>>(), level.face_plane(face));
            let look = (surface.axes, surface.flags, &texture.name, &texture.mips, next);
            (shape, look, face.styles, face.lightmap)
        });
        assert_eq!(ours, theirs);
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for model in a.models.ids() {
        let bounds = a.models[model].bounds.grown(8.0);
        let mut point = || bounds.min + bounds.size() * Vec3::new(rng.f32(), rng.f32(), rng.f32());
        for [from, to] in (0..300).map(|_| [point(), point()]) {
            assert_eq!(answers(a, model, from, to), answers(b, model, from, to));
        }
        let [ours, theirs] = [a, b].map(|level| {
            let brushes = level.brushes[level.models[model].brushes].iter();
            let sides = brushes.flat_map(|brush| &level.brush_sides[brush.sides]);
            sides.map(|side| level.planes[side.plane]).collect::<Vec<_>>()
        });
        assert_eq!(ours, theirs);
    }
}

fn answers(
    level: &LevelData,
    model: Id<world::Model>,
    from: Vec3,
    to: Vec3,
) -> impl PartialEq + std::fmt::Debug {
    let model = &level.models[model];
    let [leaf, other] = [from, to].map(|point| &level.leaves[level.model_leaf_at(model, point)]);
    let sees = [&level.visibility, &level.hearing]
        .map(|table| Some(table.as_ref()?.row(leaf.cluster?).contains(other.cluster?)));
    let hulls: Vec<_> = model.hulls.iter().map(|&root| hull_contents(level, root, from)).collect();
    let lists = (&level.leaf_faces[leaf.faces], &level.leaf_brushes[leaf.brushes]);
    (model.bounds, model.faces, leaf.contents, leaf.area, lists, sees, hulls)
}

#[test]
fn every_format_gives_back_the_level() {
    for (game, size, format) in KINDS {
        let written = write(sample(game), size);
        assert_eq!((written.format, Format::detect(&written.bsp)), (format, Some(format)));
        assert_same(&sample(game), &read(&written.bsp));
    }
}

#[test]
fn another_reader_sees_the_same_faces_and_light() {
    for (game, size, _) in KINDS {
        let (ours, written) = (sample(game), write(sample(game), size));
        let (bsp, lit) = (&written.bsp[..], written.lit.as_deref());
        let input = qbsp::BspParseInput { bsp, lit, settings: Default::default() };
        let theirs = qbsp::BspData::parse(input).unwrap();
        assert_eq!(theirs.faces.len(), 12);
        for (face, their_face) in ours.faces.iter().zip(&theirs.faces) {
            let points = their_face.vertices(&theirs).map(|point| point.to_array());
            assert!(points.eq(ours.face_points(face).map(|point| point.to_array())));
        }
        let Some(qbsp::data::lighting::BspLighting::Colored(light)) = theirs.lighting else {
            panic!("no coloured light");
        };
        assert_eq!(light[..ours.luxels.len()], ours.luxels);
        // Two boxes of twelve edges, and the one that is never used.
        assert_eq!(theirs.edges.len(), 25);
        let inset = if game == Game::Quake1 { 1.0 } else { 0.0 };
        assert_eq!(theirs.models[1].bound.min.to_array(), (DOOR.min + inset).to_array());
    }
}

#[test]
fn quake1_is_numbered_as_its_engines_expect() {
    let level = read(&write(sample(Game::Quake1), Size::Smallest).bsp);
    assert_eq!(level.world().root, Id::new(0));
    assert_eq!(level.leaves[Id::new(0)].contents, Contents::SOLID);
    assert_eq!(level.visibility.as_ref().unwrap().clusters(), 3, "one for each leaf of the world");
    for (id, node) in level.clip_nodes.ids().zip(level.clip_nodes.iter()) {
        assert!(node.children.iter().all(|it| !matches!(it, ClipChild::Node(it) if *it <= id)));
    }
}

#[test]
fn a_level_past_a_limit_moves_to_the_larger_format_and_says_why() {
    for (game, large) in [(Game::Quake1, Format::Bsp2), (Game::Quake2, Format::Qbsp)] {
        let mut level = sample(game);
        level.vertices.push_all([Vec3::ONE].repeat(70_000));
        level.corners[Id::new(0)] = Id::new(69_999);
        let (level, mut log) = (Level::new(level).unwrap(), Log::default());
        let written = bsp::write(&level, Size::Smallest, &mut log).unwrap();
        assert_eq!(written.format, large);
        assert!(log[0].to_string().contains("vertices: 70016"), "{}", log[0]);
        assert_same(&level, &read(&written.bsp));
    }
}

#[test]
fn new_entities_leave_the_rest_alone() {
    for (game, size, _) in KINDS {
        let mut level = sample(game);
        let old = write(level.clone(), size).bsp;
        level.entities.push(Entity::new("light").with("origin", "0 0 8"));
        let new = bsp::replace_entities(&old, &level.entities).unwrap();
        assert_eq!(new.bsp, write(level, size).bsp);
    }
}

#[test]
fn what_engines_put_up_with_is_read() {
    let mut file = write(sample(Game::Quake1), Size::Smallest).bsp;
    let first_texture = lump_start(&file, 2) + 4;
    let first_lightmap = lump_start(&file, 7) + 16;
    let first_row = lump_start(&file, 10) + 28 + 4;
    for (at, value) in [(first_texture, -1), (first_lightmap, 1 << 24), (first_row, -1i32)] {
        file[at..][..4].copy_from_slice(&value.to_le_bytes());
    }
    let mut log = Log::default();
    let level = bsp::read(&file, &mut log).unwrap().level;
    assert!(level.textures[Id::new(0)].placeholder);
    assert_eq!((level.faces[Id::new(0)].lightmap, log[0].code), (None, "bad-lightmap"));
    assert_eq!(level.visibility.as_ref().unwrap().row(0).count(), 3);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (game, size, _) in KINDS {
        let whole = write(sample(game), size).bsp;
        assert!((0..1500).all(|len| bsp::read(&whole[..len], &mut Log::default()).is_err()));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn other_compilers_levels_survive_being_written_again() {
    let corpus = PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").unwrap());
    for name in ["quake/bsp/e1m1", "quake/bsp/e1m3", "quake/bsp/dm3", "quake2/qengine/maps/sample"]
    {
        let level = read(&std::fs::read(corpus.join(name).with_extension("bsp")).unwrap());
        assert!(level.faces.iter().any(|face| face.lightmap.is_some()));
        for size in [Size::Smallest, Size::Large] {
            assert_same(&level, &read(&write(level.clone().into_data(), size).bsp));
        }
    }
}
