//! Faces that glow, curve, ripple or gather dirt.

use formats::map::{FaceFlags, MapBrush};
use glam::{DVec2, Vec2};
use world::{Contents, SurfaceFlags};

use super::*;
use crate::rooms::flagged;

#[test]
fn a_surface_light_hangs_a_copy_before_each_face() {
    let mut panel = block([-7, -7, 131], [7, 7, 140], "wall");
    let underside = panel.faces.iter_mut().find(|face| face.plane().unwrap().normal.z < 0.0);
    underside.unwrap().texture = "red".to_owned();
    let with = |keys: Keys| {
        let keys = [&[("_surface", "red")], keys].concat();
        room().with([panel.clone()]).with_light("200 200 16", &keys).lit()
    };
    let level = with(&[]);
    assert_near(floor(&level, 0, 0), 86.0);
    assert_eq!(floor(&level, 208, 208), 0.0);
    let level = with(&[("_surface_spotlight", "1"), ("_surface_offset", "10")]);
    assert_eq!([floor(&level, 0, 0), floor(&level, 64, 0)], [90.0, 0.0]);
}

#[test]
fn a_quake2_face_glows_by_its_value_area_and_colour_even_if_unseen() {
    for hidden in [SurfaceFlags::empty(), SurfaceFlags::NO_DRAW] {
        let surface = SurfaceFlags::LIGHT | hidden;
        let flags = FaceFlags { contents: Contents::SOLID, surface, value: 10000 };
        let panel = flagged(block([-7, -7, 130], [7, 7, 131], "red"), flags);
        let room = room().with_keys(&[("_bounce", "0")]).with([panel]);
        let level = room.baked(Game::Quake2, |_| {}).0;
        let light = styled_at(&level, [0; 3], Vec3::Z, 0);
        assert_near(light.x, 0.65 * 10000.0 * 14.0 * 14.0 / (128.0 * 128.0));
        assert_eq!(light.y, 0.0);
        assert!(!hidden.is_empty() || at(&level, [0, 0, 130], Vec3::NEG_Z) == 255.0);
    }
}

#[test]
fn phong_shading_hides_the_corners_of_a_column() {
    let corner = |index| DVec2::from_angle(f64::from(index) * std::f64::consts::TAU / 8.0) * 96.0;
    let column = MapBrush::prism(&(0..8).map(corner).collect::<Vec<_>>(), 0.0, 256.0, "wall");
    let step_at_corner = |keys: Keys| {
        let lamp = [("delay", "3"), ("_anglescale", "1")];
        let room = room().with_light("240 100 128", &lamp);
        let level = room.with_entity(entity("func_group", keys), [column.clone()]).lit();
        let [left, right] = [22.5f32, -22.5].map(|yaw| {
            let (normal, point) =
                (Vec2::from_angle(yaw.to_radians()).extend(0.0), vec([96, 0, 128]));
            let face = level.faces.iter().find(|face| covers(&level, face, point, normal, 0.1));
            blended(&level, face.unwrap(), point, 0).x
        });
        (left - right).abs()
    };
    assert!(step_at_corner(&[]) > 50.0);
    assert!(step_at_corner(&[("_phong_angle", "30")]) > 50.0);
    assert!(step_at_corner(&[("_phong", "1")]) < 5.0);
}

#[test]
fn water_is_lit_from_both_sides_unless_told_not_to_be() {
    let pool = room().with_lamp(&[]).with([block([-256, -256, 0], [256, 256, 32], "*water")]);
    let level = pool.lit();
    assert_near(at(&level, [0, 0, 32], Vec3::Z), (300.0 - 96.0) / 2.0);
    assert_near(at(&level, [0, 0, 32], Vec3::NEG_Z), (300.0 - 98.0) / 2.0);
    let level = pool.with_keys(&[("_litwater", "0")]).lit();
    let mut water = level.faces.iter().filter(|it| !level.surfaces[it.surface].flags.is_empty());
    assert!(water.clone().count() > 0 && water.all(|face| face.lightmap.is_none()));
}

#[test]
fn light_reaches_under_water_that_hides_what_is_in_it() {
    let flags = FaceFlags { contents: Contents::WATER, surface: SurfaceFlags::WARP, value: 0 };
    let water = flagged(block([-256, -256, 0], [256, 256, 32], "water"), flags);
    let pool = room().with_keys(&[("_bounce", "0")]).with_lamp(&[]).with([water]);
    assert_near(floor(&pool.baked(Game::Quake2, |_| {}).0, 0, 0), 172.0);
}

#[test]
fn dirt_darkens_corners_by_how_near_the_walls_are() {
    let with = |world: Keys, lamp: Keys| {
        let lamp = [&[("delay", "3"), ("_anglescale", "0")], lamp].concat();
        let level = room().with_keys(world).with_lamp(&lamp).lit();
        [floor(&level, 0, 0), floor(&level, 256, 0), floor(&level, 256, 256)]
    };
    // Against a wall about half of the rays end at once, and in a corner three quarters.
    let [open, wall, corner] = with(&[("_dirt", "1")], &[]);
    assert!(open == 150.0 && (wall - 75.0).abs() < 9.0 && (corner - 37.5).abs() < 9.0);
    assert_eq!(with(&[], &[("_dirt", "1")]), [open, wall, corner]);
    assert_eq!(with(&[("_dirt", "1")], &[("_dirt", "-1")]), [150.0; 3]);
    assert_near(with(&[("_dirt", "1"), ("_dirtscale", "0.5")], &[])[1], (150.0 + wall) / 2.0);
}
