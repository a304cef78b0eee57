//! Our own models, and those of the corpus, as the program shows them.

use std::path::{Path, PathBuf};
use std::process::Command;

use formats::map::{Map, MapBrush, MapEntity};
use formats::search::TextureSearch;
use formats::{Log, model};
use glam::{DVec3, dvec3};
use world::mesh::{Cue, Mesh, Posed};
use world::{Bounds, Entity};

fn builtin(name: &str) -> Mesh {
    let mut search = TextureSearch::in_memory(halfspace::BUILTIN);
    model::find(name, &mut search, &mut Log::default()).unwrap().unwrap()
}

fn pose(mesh: &Mesh, cues: &[Cue]) -> Posed {
    let mut posed = Posed::default();
    mesh.pose(cues, &mut posed);
    posed
}

#[test]
fn furniture_stands_on_its_origin() {
    let names = "ammo armchair barrel bath bed bench brazier bush candles chair grave health lamp \
                 piano plant shelf shrine sofa table urn";
    for name in names.split(' ') {
        let bounds = builtin(name).bounds();
        assert!(bounds.min.z == 0.0 && (20.0..=64.0).contains(&bounds.max.z), "{name}");
        assert!(bounds.center().truncate().length() < 3.0, "{name}");
    }
}

#[test]
fn the_avatar_fits_a_player_and_keeps_a_foot_near_the_ground() {
    let avatar = builtin("avatar");
    assert!((600..900).contains(&avatar.triangle_count()), "{}", avatar.triangle_count());
    assert_eq!(Bounds::around(pose(&avatar, &[]).positions).size().z.round(), 56.0);
    for (clip, step) in ["idle", "walk"].into_iter().flat_map(|it| (0..40).map(move |n| (it, n))) {
        let cue = Cue::looping(avatar.clip(clip).unwrap(), f64::from(step) * 0.11);
        let sole = Bounds::around(pose(&avatar, &[cue]).positions).min.z;
        assert!(sole.abs() < 2.5, "{clip} {step}: {sole}");
    }
}

/// The box around a model at this share of a clip.
fn at(mesh: &Mesh, clip: &str, share: f32) -> Bounds {
    let clip = mesh.clip(clip).unwrap();
    let seconds = f64::from(share * mesh.clips[clip].seconds);
    Bounds::around(pose(mesh, &[Cue { looping: false, ..Cue::looping(clip, seconds) }]).positions)
}

#[test]
fn an_enemy_stands_on_the_floor_strikes_forward_and_dies_lying_down() {
    for name in ["ghoul", "monk", "knight"] {
        let enemy = builtin(name);
        let standing = at(&enemy, "idle", 0.0);
        assert!(standing.min.z.abs() < 1.0 && (44.0..74.0).contains(&standing.max.z), "{name}");
        assert!(at(&enemy, "melee", 0.5).max.x > standing.max.x + 12.0, "{name}");
        assert!(at(&enemy, "die", 1.0).max.z < 24.0, "{name}");
        for clip in ["melee", "shoot", "flinch"] {
            assert!(at(&enemy, clip, 0.3).min.distance(standing.min) > 1.0, "{name} {clip}");
            assert!(at(&enemy, clip, 1.0).min.distance(standing.min) < 0.01, "{name} {clip}");
        }
    }
}

#[test]
fn the_weapon_stays_inside_the_players_box() {
    let weapon = builtin("weapon");
    for (clip, step) in ["shoot", "melee"].into_iter().flat_map(|it| (0..20).map(move |n| (it, n)))
    {
        assert!(at(&weapon, clip, step as f32 / 20.0).max.x < 16.0, "{clip} {step}");
    }
}

#[test]
fn each_prop_has_a_second_look_in_the_same_place() {
    for name in (halfspace::BUILTIN.model_names)() {
        let first = builtin(&name);
        if first.skeleton.is_none() {
            let second = builtin(&format!("{name}~"));
            let drift = (second.bounds().center() - first.bounds().center()).length();
            assert!(first != second && drift < first.bounds().size().length() / 4.0, "{name}");
        }
    }
}

/// The middle of a room, with a model in it if one is named.
fn shot(corpus: &Path, name: Option<&str>) -> image::RgbImage {
    let wall = |side: usize| {
        let (mut min, mut max) = (DVec3::splat(-144.0), DVec3::splat(144.0));
        (min[side % 3], max[side % 3]) = if side < 3 { (-144.0, -128.0) } else { (128.0, 144.0) };
        MapBrush::cuboid(min, max, "plaster")
    };
    let point = |class: &str, at: DVec3| {
        Entity::new(class).with("origin", format!("{} {} {}", at.x, at.y, at.z))
    };
    let prop = name
        .map(|it| point("misc_model", dvec3(0.0, 0.0, -20.0)).with("model", it).with("height", 40));
    let mut map = Map::default();
    map.entities
        .push(MapEntity { keys: Entity::new("worldspawn"), brushes: (0..6).map(wall).collect() });
    let others = [point("info_player_start", dvec3(-100.0, 0.0, -22.0))].into_iter().chain(prop);
    map.entities.extend(others.map(|keys| MapEntity { keys, brushes: Vec::new() }));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("room.map"), map.to_text()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_halfspace"));
    command.args("shot room.map -o room.png --size 320x240 --textures".split(' ')).arg(corpus);
    assert!(command.current_dir(&folder).output().unwrap().status.success());
    image::open(folder.path().join("room.png")).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_models_load_move_and_are_drawn() {
    // The triangles are as the files' headers count them.
    let models = [
        ("librequake/progs/armor.mdl", Some(148), None),
        ("librequake/progs/flame2.mdl", Some(102), Some("flameb")),
        ("librequake/progs/player.mdl", Some(1060), Some("frame")),
        ("librequake/progs/soldier.mdl", Some(886), Some("frame")),
        ("models/assimp/fels.3ds", Some(768), None),
        ("models/assimp/spider.obj", Some(1368), None),
        ("models/cesium-man/CesiumMan.glb", Some(4672), Some("Anim_0")),
        ("models/egoboo/tris.md2", Some(62), Some("WB")),
        ("models/fox/Fox.glb", Some(576), Some("Run")),
        ("models/psionic-jeep/jeep1.3ds", Some(2032), None),
        ("models/unvanquished/body.md5mesh", None, Some("walk")),
    ];
    let corpus =
        PathBuf::from(std::env::var_os("HALFSPACE_CORPUS").unwrap()).canonicalize().unwrap();
    let mut search =
        TextureSearch::new(None, std::slice::from_ref(&corpus), None, halfspace::BUILTIN).unwrap();
    let empty = shot(&corpus, None);
    for (name, triangles, clip) in models {
        let log = &mut Log::default();
        let mesh = model::find(name, &mut search, log).unwrap().unwrap();
        // The corpus lacks one of the MD5 model's textures.
        assert!(
            log.iter().all(|it| it.code == "near-skin" || it.message.contains("/body`")),
            "{log:?}"
        );
        assert!(
            triangles.is_none_or(|it| it == mesh.triangle_count()),
            "{name}: {}",
            mesh.triangle_count()
        );
        if let Some(clip) = clip {
            let at = |seconds| pose(&mesh, &[Cue::looping(mesh.clip(clip).expect(name), seconds)]);
            assert!(at(0.0).positions != at(0.25).positions, "{name}");
        }
        let drawn = shot(&corpus, Some(name));
        let changed = drawn.pixels().zip(empty.pixels()).filter(|(a, b)| a != b).count();
        assert!((300..40_000).contains(&changed), "{name}: {changed}");
    }
}
