//! Lights that shine from a point. In Quake 1 a luxel is half of the light that falls on it.

use super::*;

fn below(keys: Keys) -> f32 {
    floor(&room().with_lamp(keys).lit(), 0, 0)
}

#[test]
fn each_delay_fades_by_its_formula() {
    // With a `wait` of 2, the floor is 256 units away.
    let expected = [400.0 - 256.0, 400.0 / 2.0, 400.0 / 4.0, 400.0, 400.0, 400.0 / 9.0];
    for (delay, light) in expected.into_iter().enumerate() {
        let keys = [("light", "400"), ("wait", "2"), ("delay", &delay.to_string())];
        assert_near(below(&keys), light / 2.0);
    }
    assert_near(below(&[]), (300.0 - 128.0) / 2.0);
    assert_near(below(&[("light", "400"), ("_falloff", "512")]), 400.0 * 0.75 / 2.0);
}

#[test]
fn the_angle_of_incidence_counts_as_much_as_anglescale_says() {
    for scale in [0.0, 0.5, 1.0] {
        let level = room().with_lamp(&[("delay", "3"), ("_anglescale", &scale.to_string())]).lit();
        assert_near(floor(&level, 128, 0), 150.0 * (1.0 - scale + scale * 0.5f32.sqrt()));
    }
}

#[test]
fn a_colour_may_be_written_in_each_of_its_ways() {
    let ways: [Keys; 4] = [
        &[("_color", "1 0.5 0")],
        &[("_color", "255 127.5 0")],
        &[("color", "1.0 .5 0")],
        &[("light", "255 127.5 0 300")],
    ];
    for keys in ways {
        let color = styled_at(&room().with_lamp(keys).lit(), [0; 3], Vec3::Z, 0);
        assert_eq!(color, Vec3::new(86.0, 43.0, 0.0));
    }
}

#[test]
fn light_that_is_too_bright_keeps_its_hue() {
    let level = room().with_lamp(&[("light", "5000"), ("_color", "1 0.2 0")]).lit();
    assert_eq!(styled_at(&level, [0; 3], Vec3::Z, 0), Vec3::new(255.0, 51.0, 0.0));
}

#[test]
fn a_spot_points_by_its_target_or_its_mangle() {
    let target = entity("info_null", &[("targetname", "Here"), ("origin", "0 0 8")]);
    for aim in [("target", "here"), ("mangle", "0 -90 0")] {
        let keys =
            [aim, ("angle", "90"), ("_softangle", "30"), ("delay", "3"), ("_anglescale", "0")];
        let level = room().with_lamp(&keys).with_entity(target.clone(), []).lit();
        assert_near(floor(&level, 32, 0), 150.0);
        assert!((40.0..110.0).contains(&floor(&level, 0, 80)));
        assert_near(floor(&level, -144, 0), 0.0);
    }
}

#[test]
fn a_projector_throws_its_picture_the_right_way_round() {
    let keys = [("_project_texture", "{half"), ("_project_mangle", "0 0 0"), ("delay", "3")];
    let in_use = block([-200, 200, 0], [-190, 210, 10], "{half");
    let level = room().with_lamp(&keys).with_class("func_wall", in_use).lit();
    let on_wall = |y| styled_at(&level, [256, y, 128], Vec3::NEG_X, 0);
    // Looking along +x, the picture's red half is on the left, which is +y.
    assert!(on_wall(96).x > 100.0 && on_wall(96).y == 0.0 && on_wall(-96).y > 0.0);
    assert_eq!(floor(&level, 0, 0), 0.0);
}

#[test]
fn minimum_light_is_a_floor_and_negative_light_goes_below_it() {
    let dim = room().with_keys(&[("_minlight", "100"), ("_minlight_color", "0 1 0")]);
    let level = dim.clone().with_lamp(&[]).lit();
    assert_eq!(styled_at(&level, [0; 3], Vec3::Z, 0), Vec3::splat(86.0));
    assert_eq!(styled_at(&level, [240, 240, 0], Vec3::Z, 0), Vec3::new(0.0, 50.0, 0.0));
    assert_near(floor(&dim.with_lamp(&[("light", "-188")]).lit(), 0, 0), (100.0 - 60.0) / 2.0);
}

#[test]
fn a_model_may_be_darker_than_the_worlds_minimum_in_quake2_alone() {
    let room = room().with_keys(&[("_minlight", "100")]);
    let room = room.with_slab("func_wall", &[("_minlight", "40")], "wall");
    assert_eq!(at(&room.lit(), [0, 0, 68], Vec3::Z), 50.0);
    assert_eq!(at(&room.baked(Game::Quake2, |_| {}).0, [0, 0, 68], Vec3::Z), 40.0);
}

#[test]
fn the_world_need_not_come_first_in_the_map() {
    let mut room = room().with_keys(&[("light", "100")]).with_slab("func_wall", &[], "wall");
    room.0.entities.reverse();
    let level = room.lit();
    assert_eq!([floor(&level, 0, 0), at(&level, [0, 0, 68], Vec3::Z)], [50.0; 2]);
}

#[test]
fn a_local_minimum_raises_only_what_is_darker() {
    let level = room().with_lamp(&[]).with_lamp(&[("delay", "4"), ("light", "100")]).lit();
    assert_near(floor(&level, 0, 0), 86.0);
    assert_near(floor(&level, 240, 240), 50.0);
}

#[test]
fn the_world_scales_all_light() {
    let with = |keys: Keys| floor(&room().with_keys(keys).with_lamp(&[]).lit(), 0, 0);
    assert_near(with(&[("_range", "1")]), 172.0);
    assert_near(with(&[("_dist", "2")]), (300.0 - 256.0) / 2.0);
    assert_near(with(&[("_gamma", "2")]), (86.0f32 / 255.0).sqrt() * 255.0);
    assert_near(with(&[("_maxlight", "60")]), 60.0);
    assert_near(with(&[("_minlight", "20"), ("_addmin", "1")]), 96.0);
}

#[test]
fn a_map_keeps_the_brightness_of_its_own_game() {
    let as_quake2 = |keys: Keys| {
        floor(&room().with_keys(keys).with_lamp(&[]).baked(Game::Quake2, |_| {}).0, 0, 0)
    };
    assert_near(as_quake2(&[("_bounce", "0")]), 172.0);
    assert_near(as_quake2(&[("_bounce", "0"), ("_minlight", "1.5")]), 192.0);
    assert_near(as_quake2(&[("wad", "test.wad")]), 86.0);
}

#[test]
fn flickering_and_switched_lights_have_lightmaps_of_their_own() {
    let switched = [("targetname", "hall")];
    let room = room().with_lamp(&[("style", "5")]).with_lamp(&switched).with_lamp(&switched);
    let level = room.with_lamp(&[("targetname", "porch"), ("light", "200")]).lit();
    let styles: Vec<_> = level.entities.iter().filter_map(|entity| entity.get("style")).collect();
    assert_eq!(styles, ["5", "32", "32", "33"]);
    for (style, light) in [(0, 0.0), (5, 86.0), (32, 172.0), (33, 36.0)] {
        assert_near(styled_at(&level, [0; 3], Vec3::Z, style).x, light);
    }
}

#[test]
fn channels_keep_a_light_to_its_own_models() {
    let room = room().with_lamp(&[("_light_channel_mask", "2"), ("delay", "3")]);
    let slab = |keys: Keys| room.clone().with_slab("func_wall", keys, "wall").lit();
    let level = slab(&[("_object_channel_mask", "2")]);
    assert_near(at(&level, [0, 0, 68], Vec3::Z), 150.0);
    assert_near(floor(&level, 200, 0), 0.0);
    assert_near(at(&slab(&[]), [0, 0, 68], Vec3::Z), 0.0);
}

#[test]
fn a_model_that_ignores_light_keeps_its_minimum() {
    for key in ["_lightignore", "_nolight"] {
        let keys = [(key, "1"), ("_minlight", "40")];
        let level = room().with_lamp(&[]).with_slab("func_wall", &keys, "wall").lit();
        assert_near(at(&level, [0, 0, 68], Vec3::Z), 20.0);
    }
}
