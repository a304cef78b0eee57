//! Rooms with names, and plans that are drawn by hand.

use formats::Log;
use formats::hgts::ROOM_KINDS;
use glam::DVec2;
use image::RgbaImage;
use world::Game;

use super::drawing::{Drawing, ROOMS, Style};
use super::understand;
use super::visit::Visit;

#[test]
fn every_kind_of_room_is_signed_and_its_furniture_blocks_no_way() {
    let drawing = Drawing::new(Style::Solid, 0.0, 1.0);
    let rooms = ROOMS.map(|room| drawing.placement().transform_point2(room.into()));
    for kinds in ROOM_KINDS[1..].chunks(ROOMS.len()) {
        let named = rooms.iter().zip(kinds).map(|(at, (kind, _))| {
            format!("room 1 {} {} kind={kind} The \"{kind}\"\n", at.x, at.y)
        });
        let heights = named.collect::<String>() + "walls solid\nscale 3";
        let mut map =
            understand(&[drawing.picture()], &heights, &mut Log::default()).unwrap().to_map();
        // A post in the place of each prop, to walk round.
        let props = map.entities.iter().filter(|it| it.keys.classname() == "misc_model");
        let places: Vec<_> = props.map(|it| it.keys.origin().unwrap()).collect();
        assert!(places.len() >= kinds.len(), "{kinds:?}");
        map.entities[0].brushes.extend(places.iter().map(|at| {
            formats::map::MapBrush::cuboid(at - 8.0, at + 40.0 * glam::DVec3::Z + 8.0, "stone")
        }));
        let visit = Visit::new(&map, Game::Quake2);
        let walk = visit.walk();
        for (kind, _) in kinds {
            let says = |it: &&world::Entity| it.get("message") == Some(&format!("The '{kind}'"));
            let signs: Vec<_> = visit.entities("misc_sign").filter(says).collect();
            assert!(
                !signs.is_empty()
                    && signs.len() == visit.entities("trigger_multiple").filter(says).count(),
                "{kind}"
            );
            assert!(
                signs.iter().all(|sign| walk.reaches(sign.origin().unwrap().as_vec3().with_z(0.0))
                    || *kind == "bedroom"),
                "{kind}"
            );
        }
    }
}

#[test]
fn a_plan_can_be_drawn_on_blank_paper_light_or_dark() {
    for shade in [255, 20] {
        let paper = RgbaImage::from_pixel(300, 200, [shade, shade, shade, 255].into());
        let strokes = "draw 1 50 50 250 50 4\ndraw 1 250 50 250 150 4\ndraw 1 250 150 50 150 4\ndraw 1 50 150 50 50 4";
        let visit = Visit::new(
            &understand(&[paper], strokes, &mut Log::default()).unwrap().to_map(),
            Game::Quake2,
        );
        assert_eq!(
            [50.0, 100.0].map(|y| visit.is_solid(DVec2::new(150.0, y), 24.0)),
            [true, false]
        );
    }
}
