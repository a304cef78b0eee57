//! The keys of `worldspawn` that stand for the flags of another compiler's `qbsp`.

use glam::Vec3;
use world::{Contents, Entity, Game, Level};

use crate::rooms::{Room, block, contents, player_fits, room, textures_at, vec};

fn with(key: &str, value: &str, mut room: Room) -> Level {
    room.0.entities[0].keys.set(key, value);
    room.level(Game::Quake1)
}

fn sees(level: &Level, from: [i32; 3], to: [i32; 3]) -> bool {
    let [from, to] =
        [from, to].map(|point| level.leaves[level.leaf_at(vec(point))].cluster.unwrap());
    level.visibility.as_ref().unwrap().row(from).contains(to)
}

#[test]
fn faces_are_cut_as_finely_as_is_asked() {
    let faces = |texels| with("_subdivide", texels, room()).faces.len();
    assert_eq!([faces("0"), faces("240"), faces("112")], [6, 16, 64]);
}

#[test]
fn what_is_filled_in_can_be_chosen() {
    let cell = || room().with([block([64, -256, 0], [80, 256, 256], "wall")]);
    assert_eq!(contents(&with("_filltype", "inside", cell()), [160, 0, 64]), Contents::SOLID);
    assert_eq!(contents(&with("_filltype", "outside", cell()), [160, 0, 64]), Contents::empty());
    assert_eq!(contents(&with("_nofill", "1", cell()), [280, 0, 64]), Contents::empty());
}

#[test]
fn water_can_be_opaque_to_vis() {
    let pool = || room().with([block([-256, -256, 0], [256, 256, 32], "*water")]);
    assert!(sees(&with("_transwater", "1", pool()), [0, 0, 128], [0, 0, 16]));
    assert!(!sees(&with("_notranswater", "1", pool()), [0, 0, 128], [0, 0, 16]));
}

#[test]
fn a_liquid_that_is_not_lit_has_a_texinfo_that_says_so() {
    let unlit = Entity::new("func_group").with("_litwater", 0);
    let pools = room().with([block([0, 0, 0], [64, 64, 32], "*water")]);
    let level =
        pools.with_entity(unlit, [block([128, 0, 0], [192, 64, 32], "*water")]).level(Game::Quake1);
    let written = formats::bsp::write(&level, Default::default(), &mut Default::default()).unwrap();
    let input = qbsp::BspParseInput { bsp: &written.bsp, lit: None, settings: Default::default() };
    let theirs = qbsp::BspData::parse(input).unwrap();
    for (ours, face) in level.faces.iter().zip(&theirs.faces) {
        let is_special = format!("{:?}", theirs.tex_info[face.texture_info_idx.0 as usize].flags)
            .contains("Special");
        assert_eq!(
            is_special,
            level.face_points(ours).all(|it| it.x >= 128.0
                && it.x <= 192.0
                && it.z <= 32.0
                && it.y >= 0.0
                && it.y <= 64.0)
                && level.surfaces[ours.surface].flags.contains(world::SurfaceFlags::WARP)
        );
    }
}

#[test]
fn a_clip_brush_that_is_flagged_for_players_lets_monsters_by() {
    let flags = formats::map::FaceFlags { contents: Contents::PLAYER_CLIP, ..Default::default() };
    let level = room()
        .with([crate::rooms::flagged(block([0, 0, 0], [64, 64, 64], "e1u1/clip"), flags)])
        .level(Game::Quake2);
    assert_eq!(contents(&level, [32, 32, 32]) - Contents::DETAIL, Contents::PLAYER_CLIP);
}

#[test]
fn detail_can_be_left_out_or_made_to_seal() {
    let pillar = room().with_class("func_detail_wall", block([0, 0, 0], [64, 64, 256], "wall"));
    assert_eq!(
        contents(&with("_omitdetailwall", "1", pillar.clone()), [32, 32, 64]),
        Contents::empty()
    );
    assert_eq!(contents(&with("_omitdetailfence", "1", pillar), [32, 32, 64]), Contents::SOLID);
    assert!(with("_nodetail", "1", room().with_wall_as("func_detail")).visibility.is_some());
}

#[test]
fn half_lifes_keys_take_away_a_models_faces_or_its_hulls() {
    let pillar = |key| {
        let detail = Entity::new("func_detail").with(key, 1);
        room().with_entity(detail, [block([0, 0, 0], [64, 64, 256], "stone")]).level(Game::HalfLife)
    };
    assert!(textures_at(&pillar("zhlt_invisible"), [64, 32, 64], Vec3::X).is_empty());
    assert!(!player_fits(&pillar("zhlt_invisible"), [32, 32, 64]));
    let (level, place) = (pillar("zhlt_noclip"), vec([32, 32, 64]));
    assert!(
        !level
            .trace_hull(level.world(), &Default::default(), &world::Sweep::player(place, place))
            .start_solid
    );
}
