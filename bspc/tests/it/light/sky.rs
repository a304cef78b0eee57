//! Suns and domes.

use super::*;

#[test]
fn the_sun_shines_through_sky_and_not_through_walls() {
    let keys =
        [("_sunlight", "200"), ("_sunlight_mangle", "0 -45 0"), ("_sunlight_color", "1 1 0")];
    let level = yard().with_keys(&keys).lit();
    let light = 100.0 * (0.5 + 0.5 * 0.5f32.sqrt());
    assert_eq!(styled_at(&level, [64, 0, 0], Vec3::Z, 0), Vec3::new(1.0, 1.0, 0.0) * light.round());
    assert_eq!([floor(&level, -32, 0), floor(&level, -256, 0)], [0.0; 2]);
    assert_eq!(at(&level, [-256, 0, 240], Vec3::X), 0.0);
    assert!(room().with_keys(&keys).lit().luxels.iter().all(|&luxel| luxel == [0; 3]));
}

#[test]
fn no_sun_gets_into_a_shut_hut_with_thin_walls() {
    let hut = [
        block([-53, -53, 0], [-51, 53, 70], "wall"),
        block([51, -53, 0], [53, 53, 70], "wall"),
        block([-53, -53, 0], [53, -51, 70], "wall"),
        block([-53, 51, 0], [53, 53, 70], "wall"),
        block([-53, -53, 70], [53, 53, 72], "wall"),
    ];
    let keys = [
        ("_sunlight", "400"),
        ("_sun_mangle", "30 -60 0"),
        ("_sunlight2", "300"),
        ("_bounce", "2"),
    ];
    let inmate = entity("info_null", &[("origin", "0 0 30")]);
    let level = yard().with_keys(&keys).with(hut).with_entity(inmate, []).lit();
    assert!(floor(&level, -60, 0) > 100.0);
    for (x, y) in [(0, 0), (-51, -51), (51, 0), (-51, 20), (51, 51)] {
        assert_eq!([floor(&level, x, y), at(&level, [x, y, 70], Vec3::NEG_Z)], [0.0; 2]);
    }
    assert_eq!(at(&level, [51, 51, 69], Vec3::NEG_X), 0.0);
}

#[test]
fn a_room_above_the_sky_casts_no_shadow() {
    let attic = [
        block([-80, -80, 272], [80, 80, 288], "floor"),
        block([-80, -80, 400], [80, 80, 416], "ceiling"),
        block([-80, -80, 288], [-64, 80, 400], "wall"),
        block([64, -80, 288], [80, 80, 400], "wall"),
        block([-80, -80, 288], [80, -64, 400], "wall"),
        block([-80, 64, 288], [80, 80, 400], "wall"),
    ];
    let yard = yard().with_keys(&[("_sunlight", "200")]).with(attic);
    let level = yard.with_entity(entity("info_null", &[("origin", "0 0 320")]), []).lit();
    assert_eq!([floor(&level, 0, 0), at(&level, [0, 0, 288], Vec3::Z)], [100.0, 0.0]);
}

#[test]
fn a_slit_on_the_luxel_grid_lets_in_its_width_of_sun() {
    let roof = [
        block([-256, -256, 128], [0, 256, 144], "wall"),
        block([16, -256, 128], [256, 256, 144], "wall"),
    ];
    let level = yard().with_keys(&[("_sunlight", "200")]).with(roof).lit();
    assert_eq!((-4..4).map(|step| floor(&level, step * 16, 0)).sum::<f32>(), 100.0);
}

#[test]
fn a_penumbra_is_half_lit_under_the_edge() {
    let keys = [("_sunlight", "200"), ("_sunlight_penumbra", "20"), ("_anglescale", "0")];
    let level = yard().with_keys(&keys).with_slab("func_group", &[], "wall").lit();
    assert_eq!([floor(&level, 0, 0), floor(&level, 96, 0)], [0.0, 100.0]);
    assert!((floor(&level, 48, 0) - 50.0).abs() < 10.0);
}

#[test]
fn the_domes_light_from_above_and_from_below() {
    let mut clouds = room();
    let faces = clouds.0.entities[0].brushes.iter_mut().flat_map(|brush| &mut brush.faces);
    faces.for_each(|face| face.texture = "sky1".to_owned());
    let clouds = clouds.with_slab("func_group", &[], "wall").with_keys(&[("_anglescale", "0")]);
    let by_world = clouds.clone().with_keys(&[("_sunlight2", "200"), ("_sunlight3", "100")]);
    let by_lights = clouds
        .with_lamp(&[("_sunlight2", "1"), ("light", "200")])
        .with_lamp(&[("_sunlight3", "1"), ("light", "100")]);
    for level in [by_world.lit(), by_lights.lit()] {
        assert_eq!(
            [at(&level, [0, 0, 68], Vec3::Z), at(&level, [0, 0, 64], Vec3::NEG_Z)],
            [100.0, 50.0]
        );
        assert!((at(&level, [48, 0, 66], Vec3::X) - 75.0).abs() < 8.0);
    }
}

#[test]
fn a_sun_entity_can_keep_to_one_sky_texture() {
    let mut yard = yard();
    yard.0.entities[0].brushes[1] = block([-272, -272, 256], [0, 272, 272], "sky1");
    let sun = [("_sun", "1"), ("mangle", "0 -90 0"), ("light", "200"), ("_suntexture", "SKY2")];
    let level = yard.with([block([0, -272, 256], [272, 272, 272], "sky2")]).with_lamp(&sun).lit();
    assert_eq!([floor(&level, -32, 0), floor(&level, 32, 0)], [0.0, 100.0]);
}

#[test]
fn arghrads_keys_aim_the_sun_by_a_light_and_add_ambient() {
    let keys = [("_sun", "star"), ("_sun_light", "100"), ("_ambient", "10"), ("_bounce", "0")];
    let star = entity("info_null", &[("targetname", "star"), ("origin", "64 0 65")]);
    let yard = yard().with_keys(&keys).with_lamp(&[("target", "star")]).with_entity(star, []);
    let level = yard.baked(Game::Quake2, |_| {}).0;
    assert_near(floor(&level, 128, 0), 10.0 + 100.0 * (0.5 + 0.5 * 0.5f32.sqrt()));
    assert_near(floor(&level, -32, 0), 10.0);
}
