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
            level.light_on(face.unwrap(), point, 0).x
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

/// A room with a glowing panel before its wall at +x.
fn glowing(min: [i32; 2], max: [i32; 2], light: &str) -> Room {
    let mut panel = block([240, min[0], min[1]], [256, max[0], max[1]], "wall");
    let front = panel.faces.iter_mut().find(|face| face.plane().unwrap().normal.x < 0.0);
    front.unwrap().texture = "red".to_owned();
    let keys =
        [("light", light), ("_surface", "red"), ("_surface_radiosity", "1"), ("_color", "1 1 1")];
    room().with([panel]).with_light("0 0 100", &keys)
}

#[test]
fn mullions_take_only_their_share_of_a_panels_light_at_each_quality() {
    let bare = glowing([-124, 64], [124, 184], "300");
    let mullions = [-70, 54].map(|y| block([224, y, 64], [240, y + 16, 184], "wall"));
    let barred = bare.clone().with_entity(entity("func_detail_wall", &[]), mullions);
    for quality in [LightQuality::Fast, LightQuality::Normal, LightQuality::Best] {
        let far_wall = |room: &Room| {
            at(&room.baked(Game::Quake1, |it| it.light = quality).0, [-256, 0, 128], Vec3::X)
        };
        // They cover 32 of its 248 units.
        let share = far_wall(&barred) / far_wall(&bare);
        assert!((0.7..=1.01).contains(&share), "{quality:?}: {share}");
    }
}

#[test]
fn a_glowing_wall_leaves_no_spots_on_the_floor_at_best() {
    let room = glowing([-256, 0], [256, 256], "40");
    let level = room.baked(Game::Quake1, |it| it.light = LightQuality::Best).0;
    let along: Vec<_> = (-4..=4).map(|step| floor(&level, 224, 16 * step)).collect();
    let (least, most) = along.iter().fold((255f32, 0f32), |(a, b), &it| (a.min(it), b.max(it)));
    assert!(least > 20.0 && most < 255.0 && most < least * 1.06, "{along:?}");
}

#[test]
fn light_passes_through_water_that_blocks_vis() {
    let with = |class| {
        let sheet = block([-16, -256, 0], [16, 256, 256], "*water1");
        let far = entity("info_null", &[("origin", "200 0 64")]);
        let room = room().with_light("-100 0 128", &[("light", "500")]).with_entity(far, []);
        floor(&room.with_class(class, sheet).lit(), 128, 0)
    };
    assert!(with("func_group") > 50.0 && with("func_group") == with("func_illusionary_visblocker"));
}
