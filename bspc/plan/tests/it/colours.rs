//! Plans with a .hgts file.

use formats::{Log, hgts};
use glam::DVec2;
use plan::Sheet;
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
    understand(&pictures, "255|0|0 0", &mut log).unwrap();
    assert!(has(&log, "unreachable-rooms"));
}

#[test]
fn the_starter_file_lists_the_colours_and_not_their_blends() {
    let mut drawing = Drawing::new(Style::Solid, 12.0, 1.0);
    drawing.patches.push(([20.0, 20.0, 50.0, 50.0], RED));
    let text = hgts::write(&Sheet::from_picture(&drawing.picture()).colours());
    let rules = hgts::parse(text.as_bytes(), &mut Log::default()).unwrap();
    let found: Vec<_> = rules.iter().map(|rule| (rule.colour, rule.height.unwrap())).collect();
    assert_eq!(found, [([255; 3], 0.0), ([0; 3], 128.0), (RED, 128.0)]);
}
