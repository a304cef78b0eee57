use formats::map::{self, Map, MapBrush, MapEntity, MapFace, Projection};
use formats::{Log, entities, text};
use glam::{DVec2, DVec3, DVec4, UVec2, dvec2, dvec3, dvec4};
use world::{Entity, Game};

const CLEAN: &str = r#"// Game: Quake
{
"classname" "worldspawn"
"wad" "C:\maps\"
"message" "say \"hi\" // twice"
{
( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) {fence 0 0 0 1 1
( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) *water [ 0 1 0 8 ] [ 0 0 -1 0 ] 0 0.5 1
( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) 123 4 -2.25 30 1 -1
( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) "old wall" 0 0 0 1 1 1 8 300
( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) +0(a)[b] 0 0 0 1 1
( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) !café 0 0 0 1 1
}
}
"#;

fn parse(source: impl AsRef<[u8]>) -> Map {
    map::parse(source.as_ref(), &mut Log::default()).unwrap()
}

fn face(line: &str) -> (MapFace, Log) {
    let mut log = Log::default();
    let map = map::parse(format!("{{\n{{\n{line}\n}}\n}}").as_bytes(), &mut log).unwrap();
    (map.entities[0].brushes[0].faces[0].clone(), log)
}

fn texel(face: &MapFace, point: DVec3) -> DVec2 {
    face.texture_axes(UVec2::new(128, 32)).map(|axis| axis.dot(point.extend(1.0))).into()
}

#[test]
fn awkward_names_and_values_are_read_as_written() {
    let map = parse(CLEAN);
    let world = &map.entities[0];
    assert_eq!(map.game, Some(Game::Quake1));
    assert_eq!(world.keys.get("wad"), Some(r"C:\maps\"));
    assert_eq!(world.keys.get("message"), Some(r#"say \"hi\" // twice"#));
    let faces = &world.brushes[0].faces;
    let names: Vec<&str> = faces.iter().map(|face| face.texture.as_str()).collect();
    assert_eq!(names, ["{fence", "*water", "123", "old wall", "+0(a)[b]", "!café"]);
    assert_eq!((faces[3].line, faces[3].flags.unwrap().value), (10, 300));
}

#[test]
fn utf16_with_no_mark_is_named_as_the_cause() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let file: Vec<u8> = CLEAN.encode_utf16().flat_map(unit).collect();
        let error = formats::map::parse(&file, &mut Log::default()).unwrap_err();
        assert!(error.to_string().contains("UTF-16"), "{error}");
    }
}

#[test]
fn every_way_of_saving_gives_the_same_map() {
    let utf16 =
        |source: &str, unit: fn(u16) -> [u8; 2]| source.encode_utf16().flat_map(unit).collect();
    let with = |from: &str, to: &str| CLEAN.replace(from, to).into_bytes();
    let marked = format!("\u{FEFF}{CLEAN}");
    let tight =
        CLEAN.replace("( ", "(").replace(" ) ", ")").replace(" [ ", "[").replace(" ] ", "]");
    let ways: [(&str, Vec<u8>); 16] = [
        ("CRLF", with("\n", "\r\n")),
        ("CR", with("\n", "\r")),
        ("BOM", marked.clone().into()),
        ("UTF-16LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&marked, u16::to_be_bytes)),
        ("Latin-1", CLEAN.chars().map(|c| c as u8).collect()),
        ("no final newline", CLEAN.trim_end().into()),
        ("^Z", format!("{CLEAN}\x1A").into()),
        ("tabs", with(" 0 ", "\t0\t")),
        ("tight brackets", tight.into()),
        ("exponents", with("64", "6.4e+01")),
        ("signs", with("0 0 1", "-0 -0.000000 +1.")),
        ("// comments", with("\"\n", "\" // a \"note\"\n")),
        ("; comments", with("1\n", "1 ; ( note\n")),
        ("one trailing number", with("1 1\n", "1 1 -1\n")),
        ("six trailing numbers", with("300", "300 255 128 0")),
    ];
    for (way, bytes) in ways {
        assert_eq!(map::parse(&bytes, &mut Log::default()), Ok(parse(CLEAN)), "{way}");
    }
}

#[test]
fn gold_letters_reach_the_entity_lump_unchanged() {
    let lump = b"{\n\"message\" \"\xC7\xEF\xEC\xE4 and caf\xC3\xA9\"\n}\n";
    let keys = parse(lump).entities.remove(0).keys;
    assert_eq!(text::readable(keys.get("message").unwrap()), "Çïìä and café");
    assert_eq!(entities::write(&[keys]), lump);
}

#[test]
fn no_key_makes_an_entity_lump_that_cannot_be_read() {
    let keys = Entity::new("light").with("a\0b", "c\0").with(r#"\"\"#, "d");
    let read = entities::parse(&entities::write(&[keys]), &mut Log::default()).unwrap();
    assert_eq!([read[0].get("a b"), read[0].get(r"\'\")], [Some("c "), Some("d")]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("-2.25", "-2,25", 9, "`-2,25` has a decimal comma"),
        ("30 1 -1", "30 1", 9, "expected a number, but found the end of the line"),
        ("worldspawn\"", "worldspawn", 3, "a closing quote is missing"),
        ("}\n}\n", "}\n", 13, "the end of the file"),
    ];
    for (from, to, line, words) in cases {
        let error =
            map::parse(CLEAN.replace(from, to).as_bytes(), &mut Log::default()).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(words), "{error}");
    }
}

#[test]
fn a_map_that_is_cut_short_is_refused() {
    for cut in 0..CLEAN.trim_end().len() {
        assert!(map::parse(&CLEAN.as_bytes()[..cut], &mut Log::default()).is_err(), "{cut}");
    }
}

#[test]
fn a_patch_is_skipped_and_the_last_of_two_keys_wins() {
    let source =
        "{\n\"a\" \"1\"\n\"a\" \"2\"\n{\npatchDef2\n{\n{ivy\n( 3 3 0 0 0 )\n}\n}\n\"b\" \"3\"\n}";
    let mut log = Log::default();
    let entity = map::parse(source.as_bytes(), &mut log).unwrap().entities.remove(0);
    assert_eq!(entity.keys.pairs().collect::<Vec<_>>(), [("a", "2"), ("b", "3")]);
    let said: Vec<_> = log.iter().map(|warning| (warning.code, warning.line)).collect();
    assert_eq!(said, [("duplicate-key", Some(3)), ("patch", Some(4))]);
}

#[test]
fn at_45_degrees_floors_win_and_then_x_walls() {
    let s_axis =
        |points: &str| face(&format!("{points} t 0 0 0 1 1")).0.texture_axes(UVec2::ONE)[0];
    assert_eq!(s_axis("( 0 0 0 ) ( 0 7 0 ) ( 3 0 3 )"), DVec4::X);
    assert_eq!(s_axis("( 0 0 0 ) ( 0 0 7 ) ( 3 3 0 )"), DVec4::Y);
    assert_eq!(s_axis("( 0.1 0.7 0 ) ( 0.1 0.7 7 ) ( 0.4 1 0 )"), DVec4::Y);
}

#[test]
fn each_dialect_lays_its_texture_where_its_editor_does() {
    let floor = "( 8 0 0 ) ( 8 256 0 ) ( 72 0 0 )";
    let turned = face(&format!("{floor} t 5 6 90 2 4")).0;
    assert_eq!(texel(&turned, dvec3(8.0, 16.0, 0.0)), dvec2(5.0 + 8.0, 6.0 + 2.0));
    for (mark, second) in [("//TX1", dvec2(0.0, -128.0)), ("//TX2", dvec2(128.0, 0.0))] {
        let quark = face(&format!("{floor} t 0 0 0 1 1 {mark}")).0;
        assert_eq!(texel(&quark, quark.points[0]), DVec2::ZERO);
        assert_eq!(texel(&quark, quark.points[1]), second);
    }
    let wall = "( 0 0 0 ) ( 0 0 1 ) ( 0 1 0 )";
    let primitive =
        face(&format!("brushDef\n{{\n{wall} ( ( 0.125 0 0.5 ) ( 0 0.25 0 ) ) t 0 0 0\n}}"));
    assert_eq!(texel(&primitive.0, dvec3(0.0, 8.0, -4.0)), dvec2(192.0, 32.0));
}

#[test]
fn unusable_projections_are_repaired_with_a_warning() {
    let cases = [
        ("0 0 0 0 1", "zero-scale"),
        ("[ 1 0 0 0 ] [ 0 0 1 0 ] 0 1 1", "degenerate-texture-axes"),
        ("[ 0 0 0 0 ] [ 0 0 0 0 ] 0 1 1", "degenerate-texture-axes"),
    ];
    for (projection, code) in cases {
        let (face, log) = face(&format!("( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) t {projection}"));
        assert_eq!((log[0].code, log[0].line), (code, Some(3)));
        assert_eq!(face.texture_axes(UVec2::ONE), [DVec4::X, dvec4(0.0, -1.0, 0.0, 0.0)]);
    }
}

#[test]
fn built_brushes_hold_their_corners_and_face_outwards() {
    let outline =
        [(0.0, 0.0), (0.0, 32.0), (32.0, 64.0), (64.0, 0.0), (32.0, 0.0)].map(DVec2::from);
    let corners: Vec<DVec3> = outline.iter().flat_map(|p| [p.extend(0.0), p.extend(8.0)]).collect();
    let hull = MapBrush::hull(&corners, "t").unwrap();
    for brush in [MapBrush::prism(&outline, 0.0, 8.0, "t"), hull] {
        assert_eq!(brush.faces.len(), 6);
        for plane in brush.faces.iter().map(|face| face.plane().unwrap()) {
            let furthest = corners.iter().map(|&c| plane.distance(c)).fold(f64::MIN, f64::max);
            assert!(furthest.abs() < 1e-9);
        }
    }
    assert_eq!(MapBrush::hull(&outline.map(|p| p.extend(0.0)), "t"), None);
}

fn assert_same_as_quake_map(bytes: &[u8]) {
    let (ours, theirs) = (parse(bytes), quake_map::parse(&mut &bytes[..]).unwrap());
    assert_eq!(ours.entities.len(), theirs.entities.len());
    for (ours, theirs) in ours.entities.iter().zip(&theirs.entities) {
        let our_faces = ours.brushes.iter().flat_map(|brush| &brush.faces);
        let our_faces =
            our_faces.map(|face| (face.points.map(Into::into), face.texture.as_bytes()));
        let their_faces = theirs.brushes.iter().flatten();
        assert!(our_faces.eq(their_faces.map(|face| (face.half_space, face.texture.as_bytes()))));
        let known = |key: &std::ffi::CStr| {
            ours.keys.get(&text::decode(key.to_bytes().trim_ascii_end())).is_some()
        };
        assert!(theirs.edict.iter().all(|(key, _)| known(key)));
    }
}

#[test]
fn written_maps_keep_their_look_and_another_reader_agrees() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut number = || (random.f64() * 1e7).round() / 10f64.powi(random.i32(3..12)) - 0.5;
    let points: Vec<DVec3> = (0..24).map(|_| dvec3(number(), number(), number())).collect();
    let mut brush = MapBrush::hull(&points, "{fence").unwrap();
    brush.faces[0].projection = Projection::Quark { swapped: true };
    brush.faces[1].projection =
        Projection::Standard { shift: dvec2(3.0, 4.0), rotation: 17.0, scale: dvec2(0.5, -2.0) };
    let world = MapEntity { keys: Entity::new("worldspawn"), brushes: vec![brush.clone()] };
    let written = Map { game: Some(Game::Quake1), entities: vec![world] }.to_text();
    assert_same_as_quake_map(written.as_bytes());
    for (old, new) in brush.faces.iter().zip(&parse(written).entities[0].brushes[0].faces) {
        assert_eq!(old.points, new.points);
        assert_eq!(old.texture_axes(UVec2::ONE), new.texture_axes(UVec2::ONE));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_maps_read_as_quake_map_reads_them() {
    let corpus = std::path::PathBuf::from(std::env::var("HALFSPACE_CORPUS").unwrap());
    for folder in ["quake", "librequake/maps", "quake2/spirit", "features"] {
        let paths = corpus.join(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "map")) {
            println!("{}", path.display());
            assert_same_as_quake_map(&std::fs::read(path).unwrap());
        }
    }
}
