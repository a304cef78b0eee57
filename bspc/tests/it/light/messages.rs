//! What a mapper is told, and values that no mapper should write.

use super::*;
use crate::rooms::count;

fn baked(room: Room) -> (Level, Log) {
    room.baked(Game::Quake1, |_| {})
}

#[test]
fn a_light_in_a_wall_is_named_and_one_on_a_wall_is_moved_off_it() {
    let (level, log) = baked(room().with_light("264 0 128", &[]).with_light("-256 0 128", &[]));
    let warnings: Vec<_> = log.iter().filter(|message| message.code == "light-in-wall").collect();
    assert!(matches!(warnings[..], [it] if it.place.unwrap().x == 264.0 && it.line.is_some()));
    assert!(floor(&level, -200, 0) > 50.0 && floor(&level, 200, 0) == 0.0);
}

#[test]
fn a_light_with_a_bad_key_is_named_and_still_shines() {
    let cases = [
        ("target", "nobody", "light-target-missing"),
        ("light", "bright", "bad-light-key"),
        ("light", "nan", "bad-light-key"),
        ("wait", "0,5", "bad-light-key"),
        ("_color", "1 0", "bad-light-key"),
        ("style", "-3", "bad-light-key"),
    ];
    for (key, value, code) in cases {
        let (level, log) = baked(room().with_lamp(&[(key, value)]));
        let message = log.iter().find(|message| message.code == code).expect(key);
        assert!(message.message.contains(value), "{message}");
        assert_near(floor(&level, 0, 0), 86.0);
    }
    assert_eq!(
        count(&baked(room().with_lamp(&[("_surface", "none")])).1, "light-texture-unused"),
        1
    );
}

#[test]
fn a_face_keeps_its_steady_light_and_its_three_brightest_styles() {
    let lamp = |room: Room, style: i32| {
        room.with_lamp(&[("style", &style.to_string()), ("light", &(200 + style * 20).to_string())])
    };
    let (level, log) = baked((0..6).fold(room(), lamp));
    let has = |style| styled_at(&level, [0; 3], Vec3::Z, style).x > 0.0;
    assert_eq!([0, 1, 2, 3, 4, 5].map(has), [true, false, false, true, true, true]);
    assert!(count(&log, "too-many-light-styles") > 0);
}

#[test]
fn lights_past_the_last_switchable_style_stay_on() {
    let lamp = |room: Room, index: i32| room.with_lamp(&[("targetname", &format!("t{index}"))]);
    let (level, log) = baked((0..33).fold(room(), lamp));
    assert_eq!(count(&log, "too-many-switchable-lights"), 1);
    assert_near(floor(&level, 0, 0), 86.0);
}

#[test]
fn a_level_with_no_lights_is_left_at_full_brightness() {
    let (level, log) = baked(room());
    assert!(level.luxels.is_empty() && count(&log, "no-lights") == 1);
}

#[test]
fn absurd_values_give_a_level() {
    let world = "_dist _range _gamma _dirtdepth _dirtgain _dirtangle _bounce _bouncescale _minlight \
        _maxlight _sunlight _sunlight_penumbra _sunlight2 _phong_angle _compilerstyle_start";
    let lamp = "light wait delay angle _softangle _falloff _deviance _samples _dirtgain \
        _surface_offset _project_fov _light_channel_mask";
    for value in ["0", "-1", "1e-30", "9e6", "-9e6", "1e39"] {
        let all =
            |keys: &'static str| Vec::from_iter(keys.split_whitespace().map(|key| (key, value)));
        let yard = yard().with_keys(&[("_dirt", "1")]).with_keys(&all(world));
        let yard = yard.with_lamp(&all(lamp)).with_lamp(&[("delay", "2")]);
        let (level, _) = yard.baked(Game::Quake1, |options| options.light = LightQuality::Fast);
        assert!(!level.luxels.is_empty(), "{value}");
    }
}

#[test]
fn a_level_of_more_than_32_million_luxels_is_lit() {
    let slab = crate::rooms::block([300, 0, 0], [64_300, 64_000, 16], "floor");
    let (level, log) = baked(room().with_lamp(&[]).with_class("func_wall", slab));
    let luxels: usize = level.faces.iter().map(|face| level.lightmap_extent(face).count()).sum();
    assert!(
        luxels > 32_000_000 && floor(&level, 0, 0) > 80.0 && count(&log, "too-many-luxels") == 0
    );
}
