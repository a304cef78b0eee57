//! Expected values are from the formulas of Half-Life's community compilers, with no bounce.

use super::*;

fn lit(room: Room) -> Level {
    room.with_keys(&[("_bounce", "0")]).baked(Game::HalfLife, |_| {}).0
}

/// Light is doubled, and then given a gamma.
fn stored(light: f32) -> f32 {
    255.0 * (2.0 * light / 255.0).powf(0.55)
}

#[test]
fn a_lamp_goes_by_the_cube_of_its_brightness_and_the_square_of_the_distance() {
    let level = lit(room().with_lamp(&[("_light", "255 128 0 200")]));
    let light = styled_at(&level, [0, 0, 0], Vec3::Z, 0);
    let expected = 200f32.powi(3) / 10.0 / 128f32.powi(2);
    assert_near(light.x, stored(expected));
    assert_near(light.y, stored(expected * 128.0 / 255.0));
}

#[test]
fn a_spot_lights_only_its_cone() {
    let keys = [
        ("_light", "200"),
        ("pitch", "-90"),
        ("_cone", "20"),
        ("_cone2", "30"),
        ("origin", "0 0 129"),
    ];
    let level = lit(room().with_entity(entity("light_spot", &keys), []));
    assert_near(floor(&level, 0, 0), stored(200f32.powi(3) / 10.0 / 128f32.powi(2)));
    assert_eq!(floor(&level, 96, 0), 0.0);
}

#[test]
fn the_sun_counts_by_its_cosine() {
    let keys = [("_light", "80"), ("_diffuse_light", "0"), ("pitch", "-60"), ("origin", "0 0 64")];
    let level = lit(yard().with_entity(entity("light_environment", &keys), []));
    assert_near(floor(&level, 64, 0), stored(80.0 * 60f32.to_radians().sin()));
}

#[test]
fn a_texture_that_is_named_glows_and_an_opaque_entity_casts_a_shadow() {
    let named = entity("info_texlights", &[("red", "255 255 255 400"), ("origin", "0 0 32")]);
    let glowing =
        room().with([block([-64, -64, 240], [64, 64, 256], "red")]).with_entity(named, []);
    assert!(floor(&lit(glowing.clone()), 0, 0) > 30.0);
    assert!(floor(&lit(glowing.clone().with_slab("func_wall", &[], "wall")), 0, 0) > 30.0);
    assert_eq!(
        floor(&lit(glowing.with_slab("func_wall", &[("zhlt_lightflags", "2")], "wall")), 0, 0),
        0.0
    );
}

#[test]
fn a_map_from_hammer_is_known_by_its_keys() {
    assert_eq!(
        bspc::game(
            &room().with_keys(&[("wad", "a.wad")]).with_lamp(&[("_light", "255 255 128 200")]).0
        ),
        Game::HalfLife
    );
    assert_eq!(
        bspc::game(&room().with_keys(&[("wad", "a.wad")]).with_lamp(&[("light", "200")]).0),
        Game::Quake1
    );
}
