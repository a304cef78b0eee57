//! A session, driven as the page drives it.

use std::sync::Mutex;

use formats::{Log, bsp, hgts, wad};
use glam::Vec3;
use serde_json::{Value, json};
use world::{Contents, Level};

use crate::{News, Page, Session, keys, screen};

/// Two rooms, with a doorway in the wall between them and a red block in the left one.
const PLAN: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="200" height="120">
    <rect width="200" height="120" fill="#fff"/><rect x="30" y="80" width="20" height="20" fill="#f00"/>
    <path d="M10 10H190V110H10ZM100 10V25M100 50V110" fill="none" stroke="#000" stroke-width="6"/></svg>"##;

#[derive(Default)]
struct Listener(Mutex<Vec<(Value, Vec<u8>)>>);

impl Page for Listener {
    fn tell_with(&self, news: &News, bytes: &[u8]) {
        self.0.lock().unwrap().push((serde_json::to_value(news).unwrap(), bytes.to_vec()));
    }

    fn now(&self) -> f64 {
        0.0
    }
}

impl Listener {
    fn last(&self, kind: &str) -> Option<(Value, Vec<u8>)> {
        self.0.lock().unwrap().iter().rev().find(|(news, _)| news["kind"] == kind).cloned()
    }

    fn errors(&self) -> Vec<String> {
        let messages = self.last("finished").unwrap().0["messages"].as_array().unwrap().clone();
        let errors = messages.iter().filter(|message| message["severity"] == "error");
        errors.map(|error| error["text"].as_str().unwrap().to_owned()).collect()
    }
}

fn give(session: &mut Session, order: Value, bytes: &[u8]) {
    session.obey(serde_json::from_value(order).unwrap(), bytes.to_vec());
}

/// Each of `batches` is dropped in turn, and the last while `level` is in play.
fn dropped<'a>(page: &'a Listener, batches: &[&[(&str, &[u8])]], level: &str) -> Session<'a> {
    let mut session = Session::with_plans(page);
    for (batch, files) in batches.iter().enumerate() {
        for (name, bytes) in *files {
            give(&mut session, json!({"kind": "file", "name": name, "batch": batch}), bytes);
        }
    }
    give(&mut session, json!({"kind": "open", "level": level, "fresh": batches.len() - 1}), &[]);
    session
}

fn export(session: &mut Session, page: &Listener, format: &str) -> Vec<u8> {
    give(session, json!({"kind": "export", "format": format}), &[]);
    page.last("download").unwrap().1
}

fn saved_level(session: &mut Session, page: &Listener) -> Level {
    bsp::read(&export(session, page, "bsp"), &mut Log::default()).unwrap().level
}

fn is_solid(level: &Level, [u, v, z]: [f32; 3]) -> bool {
    let world = &level.entities[0];
    let scale = world.number("_plan_scale").unwrap() as f32;
    let (x, y) = world.get("_plan_origin").unwrap().split_once(' ').unwrap();
    let point =
        Vec3::new(x.parse().unwrap(), y.parse().unwrap(), z) + Vec3::new(u, -v, 0.0) * scale;
    level.contents_at(point).contains(Contents::SOLID)
}

fn wad_of(name: &str) -> Vec<u8> {
    let palette = formats::palette::QUAKE;
    wad::write(&[formats::search::placeholder(name, &palette)], &palette)
}

#[test]
fn a_plan_is_built_as_it_is_drawn_on_and_its_heights_are_saved() {
    let page = &Listener::default();
    let session = &mut dropped(page, &[&[("flat.svg", PLAN.as_bytes())]], "courtyard");
    let probes = [[150.0, 60.0, 40.0], [100.0, 85.0, 40.0], [40.0, 90.0, 20.0], [40.0, 90.0, 28.0]];
    let before = saved_level(session, page);
    assert_eq!(probes.map(|at| is_solid(&before, at))[..2], [false, true]);

    let mut draft = page.last("plan").unwrap().0["draft"].clone();
    draft["strokes"] = json!([
        // Far thinner than the other walls, and joined to none of them.
        {"storey": 0, "ends": [[140, 60], [160, 60]], "width": 2, "erases": false},
        {"storey": 0, "ends": [[100, 75], [100, 95]], "width": 12, "erases": true},
    ]);
    let colours = draft["colours"].as_array_mut().unwrap();
    let red = colours.iter_mut().find(|colour| colour["rgb"] == json!([255, 0, 0])).unwrap();
    (red["meaning"], red["height"], red["texture"]) = (json!("wall"), json!(24), json!("marble"));
    give(session, json!({"kind": "revise", "draft": draft}), &[]);
    assert_eq!(page.errors(), [""; 0]);

    let after = saved_level(session, page);
    assert_eq!(probes.map(|at| is_solid(&after, at)), [true, false, true, false]);
    assert!(after.textures.iter().any(|texture| texture.name == "marble"));
    let rules = hgts::parse(&export(session, page, "hgts"), &mut Log::default()).unwrap().rules;
    let [rule] = &rules[..] else { panic!("{rules:?}") };
    assert_eq!((rule.colour, rule.height), ([255, 0, 0], Some(24.0)));

    // What cannot be built is not saved as if it were, but its decisions are.
    draft["scale"] = json!(9999);
    give(session, json!({"kind": "revise", "draft": draft}), &[]);
    assert!(page.errors()[0].contains("try Scale"), "{:?}", page.errors());
    give(session, json!({"kind": "export", "format": "map"}), &[]);
    assert!(page.errors()[0].contains("cannot be built"));
    assert!(String::from_utf8(export(session, page, "hgts")).unwrap().contains("scale 9999"));
}

#[test]
fn a_wad_is_a_gallery_unless_the_level_in_play_is_the_users() {
    let (page, wad) = (&Listener::default(), wad_of("moss"));
    let session = &mut dropped(page, &[&[("stones.wad", &wad)]], "courtyard");
    assert_eq!(page.last("opened").unwrap().0["level"], "stones.wad");
    let map = export(session, page, "map");

    for (batches, is_found) in [(1, false), (2, true)] {
        let files: [&[(&str, &[u8])]; 2] = [&[("yard.map", &map)], &[("stones.wad", &wad)]];
        dropped(page, &files[..batches], "yard.map");
        assert_eq!(page.last("opened").unwrap().0["level"], "yard.map");
        let messages = page.last("finished").unwrap().0.to_string();
        assert_eq!(messages.contains("`moss` is not found"), !is_found, "{messages}");
    }
}

#[test]
fn a_bad_file_is_named_and_opens_nothing() {
    let cut_short = &wad_of("moss")[..40];
    let files: [(&str, &[u8]); 8] = [
        ("a.map", b"{ \"classname\" \"worldspawn\" { ( 0 0"),
        ("b.bsp", b"\x1d\0\0\0"),
        ("c.wad", cut_short),
        ("d.png", b"\x89PNG\r\n\x1a\n"),
        ("e.txt", b"Dear diary"),
        ("f.hgts", b"0|0|0 128"),
        ("g.pak", b"PACK"),
        ("h.map", b""),
    ];
    for file in files {
        let page = &Listener::default();
        dropped(page, &[&[file]], "courtyard");
        assert!(page.last("opened").is_none(), "{}", file.0);
        assert!(page.errors()[0].contains(&format!("--> {}", file.0)), "{:?}", page.errors());
    }
}

#[test]
fn keys_and_pixels_are_put_in_the_other_sides_terms() {
    let codes = ["KeyW", "Digit3", "ArrowUp", "ShiftLeft", "F4", "Slash", "Mouse2", "Numpad4"];
    let names = codes.map(|code| keys::from_code(code).map_or("", engine::Key::name));
    assert_eq!(names, ["W", "Key3", "Up", "LeftShift", "F4", "Slash", "MouseRight", ""]);

    let mut pixels = [0x00_11_22_33];
    screen::to_rgba(&mut pixels);
    assert_eq!(pixels[0].to_ne_bytes(), [0x11, 0x22, 0x33, 0xFF]);
}

#[test]
fn a_dropped_quake_game_is_played_by_its_own_rules_and_its_saves_come_back() {
    let level = hall::Hall::new().compile(world::Game::Quake1);
    let level = bsp::write(&level, bsp::Size::Smallest, &mut Log::default()).unwrap().bsp;
    let progs = hall::quakec::sample_game();
    let files = [("maps/a.bsp", &level[..]), ("maps/start.bsp", &level), ("progs.dat", &progs)];
    let page = Listener::default();
    let mut session = dropped(&page, &[&files], "");
    assert_eq!(page.last("opened").unwrap().0["level"], "maps/start.bsp");
    let answer_slots = |session: &mut Session| {
        (0..10).for_each(|_| give(session, json!({"kind": "savedGame"}), &[]));
    };
    let hold = |session: &mut Session, code: &str| {
        for down in [true, false] {
            give(session, json!({"kind": "key", "code": code, "down": down}), &[]);
            for _ in 0..10 {
                give(
                    session,
                    json!({"kind": "frame", "seconds": 0.1, "width": 8, "height": 8}),
                    &[],
                );
            }
        }
        page.last("status").unwrap().0["eye"][0].clone()
    };
    answer_slots(&mut session);
    let start = hold(&mut session, "F6");
    let kept = page.last("keep").unwrap().0;
    assert_eq!(kept["key"], "quake quick.sav");
    answer_slots(&mut session);
    assert_ne!(hold(&mut session, "KeyW"), start);
    hold(&mut session, "F9");
    give(&mut session, json!({"kind": "savedGame"}), kept["text"].as_str().unwrap().as_bytes());
    assert_eq!(hold(&mut session, "KeyJ"), start);
}

#[test]
fn a_built_in_level_is_fetched_a_wrong_name_is_told_of_and_frames_keep_to_the_cap() {
    let page = &Listener::default();
    let session = &mut Session::new(page);
    give(session, json!({"kind": "settings"}), b"frame_cap = 20");
    let open = json!({"kind": "open", "level": "corutyard"});
    give(session, open.clone(), &[]);
    assert_eq!(page.last("fetch").unwrap().0["name"], "courtyard.bsp");
    let level = hall::Hall::new().compile(world::Game::Quake1);
    let level = bsp::write(&level, bsp::Size::Smallest, &mut Log::default()).unwrap().bsp;
    give(session, json!({"kind": "fetched"}), &level);
    give(session, json!({"kind": "fetched"}), b"");
    give(session, open, &[]);
    assert!(page.errors()[0].contains("no level called `corutyard`"));

    for _ in 0..60 {
        give(
            session,
            json!({"kind": "frame", "seconds": 1.0 / 60.0, "width": 8, "height": 8}),
            &[],
        );
    }
    let news = page.0.lock().unwrap();
    assert_eq!(news.iter().filter(|(news, _)| news["kind"] == "picture").count(), 20);
}
