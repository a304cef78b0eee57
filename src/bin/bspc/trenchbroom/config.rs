//! The files that teach TrenchBroom (2024.2 or later) about Halfspace.

use std::path::Path;

use formats::map::{FaceFlags, Map, MapBrush, MapEntity, Projection};
use formats::search::Builtin;
use formats::{fgd, text};
use glam::{DVec2, DVec3, UVec2};
use halfspace::BUILTIN;
use serde_json::{Value, json};
use world::{Contents, Entity, SurfaceFlags};

/// The name of the game, and of its folder.
pub const GAME: &str = "Halfspace";
pub const PROFILES: &str = "CompilationProfiles.cfg";
const FGD: &str = "Halfspace.fgd";
const FIRST_MAP: &str = "first.map";
const FIRST_QUAKE1_MAP: &str = "first-quake1.map";

/// The files of the game's `folder`, by their names in it. The profiles run `bspc`.
pub fn files(folder: &Path, bspc: &Path) -> Vec<(&'static str, Vec<u8>)> {
    let profiles = [
        compile_profiles(bspc, "", "--target quake2"),
        compile_profiles(bspc, ", for Quake 1", "--target quake1"),
        vec![play_profile(bspc, "")],
    ];
    let profiles = json!({"version": 1, "profiles": profiles.concat()});
    // A Quake 2 level takes the palette that its WAD carries, and a Quake 1 level is remapped.
    let palette = &(BUILTIN.palette)();
    let room = |flags| text::encode(&first_map(&folder.join(Builtin::WAD), flags).to_text());
    vec![
        ("GameConfig.cfg", format!("{:#}\n", game_config()).into()),
        (FGD, fgd::write().into()),
        (PROFILES, format!("{profiles:#}\n").into()),
        (FIRST_MAP, room(Some(FaceFlags::default()))),
        (FIRST_QUAKE1_MAP, room(None)),
        (Builtin::WAD, BUILTIN.wad(palette)),
        ("assets/gfx/palette.lmp", palette.colors.as_flattened().to_vec()),
    ]
}

fn game_config() -> Value {
    let tag = |name: &str, by: &str, pattern: &str| json!({"name": name, "attribs": ["transparent"], "match": by, "pattern": pattern});
    let mut trigger = tag("Trigger", "classname", "trigger*");
    trigger["material"] = "trigger".into();
    let by_texture = [
        ("Clip", "clip"),
        ("Skip", "skip"),
        ("Hint", "hint*"),
        ("Origin", "origin"),
        ("Liquid", "\\**"),
    ];
    let quake2_contents = Contents::all() - Contents::SKY;
    json!({
        "version": 9,
        "name": GAME,
        "fileformats": [
            {"format": "Quake2 (Valve)", "initialmap": FIRST_MAP},
            {"format": "Quake2"},
            {"format": "Valve", "initialmap": FIRST_QUAKE1_MAP},
            {"format": "Standard"},
        ],
        "filesystem": {"searchpath": "id1", "packageformat": {"extension": ".pak", "format": "idpak"}},
        "materials": {"root": "textures", "extensions": [".D"], "palette": "gfx/palette.lmp", "attribute": "wad"},
        "entities": {"definitions": [FGD], "defaultcolor": "0.6 0.6 0.6 1.0"},
        "faceattribs": {
            "surfaceflags": by_bit(SurfaceFlags::all().iter_names().map(|it| (it.0, it.1.bits()))),
            "contentflags": by_bit(quake2_contents.iter_names().map(|it| (it.0, it.1.bits()))),
        },
        "tags": {
            "brush": [{"name": "Detail", "match": "classname", "pattern": "func_detail*"}, trigger],
            "brushface": by_texture.map(|(name, pattern)| tag(name, "material", pattern)),
        },
    })
}

/// The editor knows a flag's bit by its place in the list.
fn by_bit(flags: impl Iterator<Item = (&'static str, u32)>) -> Vec<Value> {
    let mut list = Vec::new();
    for (name, bits) in flags {
        list.resize(bits.trailing_zeros() as usize, json!({"unused": true}));
        list.push(json!({"name": name.to_lowercase()}));
    }
    list
}

/// The profiles for a game that TrenchBroom comes with, which is `target` to `bspc`.
pub fn added_profiles(bspc: &Path, target: &str) -> Vec<Value> {
    // The game's path may not be set, and the editor passes a bare "" on as a lone quote.
    let textures = r#""--textures=${GAME_DIR_PATH}""#;
    let mut profiles = compile_profiles(bspc, "", &format!("--target {target} {textures}"));
    profiles.push(play_profile(bspc, textures));
    profiles
}

/// An export holds what is not saved yet, but has no `// Game:` line: `flags` must name the target.
fn compile_profiles(bspc: &Path, suffix: &str, flags: &str) -> Vec<Value> {
    let export = "${WORK_DIR_PATH}/${MAP_BASE_NAME}-compile.map";
    let compile = |(name, quality): (&str, &str)| {
        let parameters =
            format!(r#"compile "{export}" -o "${{MAP_BASE_NAME}}.bsp"{quality} {flags}"#);
        let tasks = [json!({"type": "export", "target": export}), task(bspc, &parameters)];
        profile(&format!("{name}{suffix}"), &tasks)
    };
    [("normal", ""), ("fast", " --vis fast --light fast"), ("release", " --light best")]
        .map(compile)
        .into()
}

fn play_profile(bspc: &Path, flags: &str) -> Value {
    let game = bspc.with_file_name(format!("halfspace{}", std::env::consts::EXE_SUFFIX));
    profile("play, and reload on save", &[task(&game, &format!(r#""${{MAP_FULL_NAME}}" {flags}"#))])
}

fn profile(name: &str, tasks: &[Value]) -> Value {
    json!({"name": format!("{GAME}: {name}"), "workdir": "${MAP_DIR_PATH}", "tasks": tasks})
}

fn task(tool: &Path, parameters: &str) -> Value {
    json!({
        "type": "tool",
        "tool": tool.to_string_lossy().replace('\\', "/"),
        "parameters": parameters.trim_end(),
        "treatNonZeroResultCodeAsError": true,
    })
}

/// What a new map starts as: a sealed, lit room that compiles as it is. With any `flags` on its
/// faces it is a Quake 2 map.
fn first_map(wad: &Path, flags: Option<FaceFlags>) -> Map {
    const WALL: f64 = 16.0;
    let (min, max) = (DVec3::new(-192.0, -192.0, 0.0), DVec3::new(192.0, 192.0, 128.0));
    let textures = [["plaster"; 2], ["plaster"; 2], ["floor", "ceiling"]];
    let mut brushes = Vec::new();
    for (way, [low, high]) in DVec3::AXES.into_iter().zip(textures) {
        let across = (max - min) * way;
        brushes.push(MapBrush::cuboid(min - way * WALL, max - across, low));
        brushes.push(MapBrush::cuboid(min + across, max + way * WALL, high));
    }
    for face in brushes.iter_mut().flat_map(|brush| &mut brush.faces) {
        let axes = face.texture_axes(UVec2::ONE);
        face.projection = Projection::Valve { axes, rotation: 0.0, scale: DVec2::ONE };
        face.flags = flags;
    }
    let wad = wad.to_string_lossy().replace('\\', "/");
    let world = Entity::new("worldspawn").with("mapversion", 220).with("wad", wad);
    let point = |class, origin| MapEntity {
        keys: Entity::new(class).with("origin", origin),
        brushes: Vec::new(),
    };
    let entities = vec![
        MapEntity { keys: world, brushes },
        point("info_player_start", "-128 0 24"),
        point("light", "0 0 96"),
    ];
    Map { entities, ..Map::default() }
}
