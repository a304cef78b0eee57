//! Bounced light.

use super::*;

/// Lights every face alike, to 100.
const EVEN: Keys = &[("delay", "3"), ("_anglescale", "0"), ("light", "100")];

#[test]
fn each_bounce_in_an_evenly_lit_room_gives_back_the_same_share() {
    let middle = |keys: Keys| floor(&room().with_keys(keys).with_lamp(EVEN).lit(), 0, 0);
    // A whole hemisphere of faces that reflect a half gives about pi / 2 * 1 / 2 of their light.
    let first = middle(&[("_bounce", "1")]) - 50.0;
    assert!((first / 50.0 - 0.8).abs() < 0.08, "{first}");
    let second = middle(&[("_bounce", "2")]) - 50.0 - first;
    assert!((0.5..0.85).contains(&(second / first)), "{second}");
    assert_near(middle(&[("_bounce", "1"), ("_bouncescale", "0.5")]), 50.0 + first / 2.0);
}

#[test]
fn a_bounce_reaches_into_shadow_with_the_colour_of_its_face() {
    let mut room = room().with_lamp(&[("light", "600")]).with_slab("func_group", &[], "wall");
    let faces = room.0.entities[0].brushes.iter_mut().flat_map(|brush| &mut brush.faces);
    faces.for_each(|face| face.texture = "red".to_owned());
    let level = room.with_keys(&[("_bounce", "1"), ("_bouncecolorscale", "1")]).lit();
    let light = styled_at(&level, [0; 3], Vec3::Z, 0);
    assert!(light.x > 40.0 && light.y < 2.0, "{light}");
}

#[test]
fn some_light_does_not_bounce() {
    let room = room().with_keys(&[("_bounce", "1")]);
    assert_eq!(floor(&room.clone().with_keys(&[("_minlight", "100")]).lit(), 0, 0), 50.0);
    let held_back = [EVEN, &[("_bouncescale", "0")]].concat();
    assert_eq!(floor(&room.clone().with_lamp(&held_back).lit(), 0, 0), 50.0);

    let flickering = room.with_lamp(&[EVEN, &[("style", "1")]].concat());
    let middle = |room: Room| styled_at(&room.lit(), [0; 3], Vec3::Z, 1).x;
    assert_eq!(middle(flickering.clone()), 50.0);
    assert!(middle(flickering.with_keys(&[("_bouncestyled", "1")])) > 80.0);
}
