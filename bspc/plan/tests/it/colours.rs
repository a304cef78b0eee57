//! Plans with a .hgts file.

use formats::{Log, hgts};
use glam::DVec2;
use plan::{Sheet, Survey};
use world::{Contents, Game};

use super::drawing::{Drawing, ROOMS, Style};
use super::visit::Visit;
use super::{has, understand};

const RED: [u8; 3] = [255, 0, 0];

#[test]
fn each_colour_has_its_height_and_meaning() {
    let mut drawing = Drawing::new(Style::Solid, 5.0, 1.0);
    drawing.patches = vec![
        ([20.0, 20.0, 50.0, 50.0], RED),
        ([220.0, 170.0, 260.0, 220.0], [0, 0, 255]),
        ([53.0, 87.0, 83.0, 93.0], [150, 80, 0]),
        ([240.0, -3.0, 300.0, 3.0], [0, 255, 255]),
        ([46.0, 191.0, 54.0, 199.0], [0, 255, 0]),
        ([306.0, 41.0, 314.0, 49.0], [255, 255, 0]),
    ];
    let heights = "0|0|0 160\n255|0|0 48 marble\n#00f water 12\n150 80 0 door\n#0ff window\n#0f0 start north\n#ff0 light 333";
    let map = understand(&[drawing.picture()], heights, &mut Log::default()).unwrap().to_map();
    for game in [Game::Quake1, Game::Quake2] {
        let visit = Visit::new(&map, game);
        let pixel = |x, y| drawing.placement().transform_point2(DVec2::new(x, y));
        let solid = |x, y, heights: [f32; 2]| heights.map(|z| visit.is_solid(pixel(x, y), z));
        assert_eq!(solid(35.0, 35.0, [47.0, 49.0]), [true, false]);
        assert_eq!(solid(100.0, 120.0, [150.0, 161.0]), [false, true], "the ceiling");
        assert_eq!(solid(68.0, 90.0, [24.0, 150.0]), [false, true], "the doorway");
        assert_eq!(solid(240.0, 195.0, [-13.0, -11.0]), [true, false], "the pool");
        assert_eq!(solid(100.0, 120.0, [-1.0, 1.0]), [true, false], "the floor");
        assert_eq!(
            visit.level.contents_at(visit.place(pixel(240.0, 195.0), -6.0)),
            Contents::WATER
        );
        assert_eq!(visit.entities("func_door").count(), 1);
        assert!(visit.pixel(visit.start()).distance(pixel(50.0, 195.0)) < 2.0);
        let lamp = visit.entities("light").find(|light| light.get("light") == Some("333")).unwrap();
        assert!(visit.pixel(lamp.origin().unwrap().as_vec3()).distance(pixel(310.0, 45.0)) < 2.0);
        let walk = visit.walk();
        assert!(walk.reaches(visit.place(pixel(120.0, 45.0), 0.0)), "through the door");
        assert!(!walk.reaches(visit.place(pixel(270.0, -30.0), 0.0)), "through the window");
    }
    assert!(["marble", "glass"].iter().all(|texture| map.to_text().contains(texture)));
}

#[test]
fn stairs_lead_to_the_storey_above() {
    let upper = Drawing::new(Style::Solid, 0.0, 1.0);
    let mut lower = upper.clone();
    lower.patches.push(([60.0, 207.0, 150.0, 237.0], RED));
    let pictures = [lower.picture(), upper.picture()];
    let mut log = Log::default();
    let visit = Visit::new(
        &understand(&pictures, "255|0|0 stairs", &mut log).unwrap().to_map(),
        Game::Quake2,
    );
    let walk = visit.walk();
    for room in ROOMS.map(|room| upper.placement().transform_point2(room.into())) {
        assert!([0.0, 144.0].iter().all(|&z| walk.reaches(visit.place(room, z))), "{room}");
    }
    assert!(!has(&log, "unreachable-rooms"));
}

#[test]
fn the_starter_file_lists_the_colours_and_changes_nothing_but_what_is_changed_in_it() {
    let mut picture = Drawing::new(Style::Solid, 12.0, 1.4).annotated().picture();
    picture.pixels_mut().for_each(|pixel| pixel[0] = 150 + (u32::from(pixel[0]) * 105 / 255) as u8);
    let rules =
        Survey::new(vec![Sheet::from_picture(&picture)], &hgts::Settings::default()).colours();
    let found: Vec<_> = rules.iter().map(|rule| (rule.colour, rule.height.unwrap())).collect();
    assert_eq!(found, [([255; 3], 0.0), ([150, 0, 0], 128.0)]);

    let map = |heights: &str| {
        understand(std::slice::from_ref(&picture), heights, &mut Log::default()).unwrap().to_map()
    };
    let plain = map("");
    assert_eq!(
        map(&hgts::write(&hgts::Decisions { rules, ..Default::default() })).to_text(),
        plain.to_text()
    );
    let marble = map("150|0|0 marble");
    assert!(marble.faces().map(|face| face.points).eq(plain.faces().map(|face| face.points)));
    assert!(marble.faces().all(|face| face.texture != "room_wall"), "the lintels are marble too");
}

#[test]
fn a_height_in_metres_is_told_of_units() {
    let picture = Drawing::new(Style::Solid, 0.0, 0.7).picture();
    let error = understand(&[picture], "walls solid\n0|0|0 3", &mut Log::default()).err().unwrap();
    assert!(error.message.contains("units"), "{error}");
}

#[test]
fn a_picture_fills_its_patch_and_reads_from_left_to_right_on_every_side() {
    let mut drawing = Drawing::new(Style::Solid, 0.0, 1.0);
    drawing.patches = vec![([20.0, 40.0, 70.0, 46.0], RED), ([250.0, 20.0, 256.0, 70.0], RED)];
    let mut plan =
        understand(&[drawing.picture()], "walls solid\n255|0|0 128 sign", &mut Log::default())
            .unwrap();
    plan.fit_pictures(|_| Some(DVec2::new(256.0, 64.0)));
    let level = Visit::new(&plan.to_map(), Game::Quake2).level;
    let mut sides = std::collections::BTreeMap::<[i32; 2], Vec<(f32, glam::Vec2)>>::new();
    for face in level
        .faces
        .iter()
        .filter(|face| level.textures[level.surfaces[face.surface].texture].name == "sign")
    {
        let normal = level.face_plane(face).normal.truncate();
        let corners = level
            .face_points(face)
            .map(|at| (at.truncate().dot(normal.perp()), level.surfaces[face.surface].texel(at)));
        sides.entry(normal.round().as_ivec2().into()).or_default().extend(corners);
    }
    assert_eq!(sides.len(), 4);
    for mut corners in sides.into_values() {
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (left, right) = (corners[0].1.x, corners[corners.len() - 1].1.x);
        assert!(
            (right - left - 256.0).abs() < 1.0 && (left + 1.0).rem_euclid(256.0) < 2.0,
            "{left} to {right}"
        );
    }
}
