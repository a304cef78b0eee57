//! What else is on the sheet, and how it was taken: several floors, a desk, stones.

use std::io::Cursor;

use formats::Log;
use glam::{DMat3, DVec2};
use image::{RgbaImage, imageops};
use world::Game;

use super::drawing::{Drawing, ROOMS, Style};
use super::visit::Visit;
use super::{has, read, understand};

/// The length and the breadth of the building, in units.
fn size(plan: &plan::Plan) -> DVec2 {
    let map = plan.to_map();
    let corners = map
        .faces()
        .filter(|face| face.texture == "brick")
        .flat_map(|face| face.points)
        .map(|at| at.truncate());
    let (min, max) =
        corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
    max - min
}

#[test]
fn the_same_picture_at_another_size_gives_the_same_building() {
    let sizes = [0.4, 2.5].map(|zoom| {
        size(
            &understand(
                &[Drawing::new(Style::Solid, 0.0, zoom).picture()],
                "",
                &mut Log::default(),
            )
            .unwrap(),
        )
    });
    assert!((sizes[0] / sizes[1] - 1.0).abs().max_element() < 0.13, "{sizes:?}");
}

#[test]
fn floors_on_one_sheet_are_storeys_with_stairs_unless_one_is_picked_or_cropped() {
    let drawing = Drawing::new(Style::Solid, 0.0, 1.0);
    let floor = drawing.picture();
    let mut sheet = RgbaImage::from_pixel(2 * floor.width(), floor.height(), [255; 4].into());
    [0, floor.width()].into_iter().for_each(|x| imageops::replace(&mut sheet, &floor, x.into(), 0));
    let rooms = ROOMS.map(|room| drawing.placement().transform_point2(room.into()));
    let visit = |heights: &str, log: &mut Log| {
        Visit::new(
            &understand(std::slice::from_ref(&sheet), heights, log).unwrap().to_map(),
            Game::Quake2,
        )
    };

    let mut log = Log::default();
    let (both, second) = (visit("", &mut log), visit("floor 2", &mut Log::default()));
    let (walk, beside) = (both.walk(), DVec2::X * f64::from(floor.width()));
    assert!(
        rooms.iter().filter(|&&room| walk.reaches(both.place(room, 144.0))).count() >= 4,
        "{log:#?}"
    );
    assert!(has(&log, "plan-floors") && !has(&log, "unreachable-rooms"));
    let wall = drawing.placement().transform_point2(DVec2::new(170.0, 45.0));
    assert!(
        second.is_solid(wall + beside, 24.0)
            && second.map.faces().all(|face| face.texture != "planks")
    );

    let mut png = Cursor::new(Vec::new());
    sheet.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let cropped =
        read(&[png.get_ref()], &format!("crop {} 0 9999 9999\nmetres 20", floor.width()), &mut log)
            .unwrap();
    assert!((1200.0..1360.0).contains(&size(&cropped).x));
    assert!(Visit::new(&cropped.to_map(), Game::Quake2).is_solid(wall + beside, 24.0));
}

#[test]
fn a_photo_on_a_desk_is_squared_up() {
    let paper = Drawing::new(Style::Solid, 0.0, 1.0).picture();
    let middle = DVec2::new(paper.width().into(), paper.height().into()) / 2.0;
    let back = (DMat3::from_rotation_x(0.5) * DMat3::from_rotation_z(0.2)).transpose();
    let photo = RgbaImage::from_fn(800, 600, |x, y| {
        // The paper goes through a point 800 ahead of a camera of this focal length.
        let (ray, eye) = (
            back * (DVec2::new(x.into(), y.into()) - DVec2::new(400.0, 300.0)).extend(800.0),
            back.z_axis * -800.0,
        );
        let at = ((eye - ray * eye.z / ray.z).truncate() + middle).as_vec2();
        let shade = imageops::interpolate_bilinear(&paper, at.x, at.y)
            .map_or(50.0, |it| f32::from(it[0]))
            * (0.85 - x as f32 / 4000.0);
        [shade as u8, shade as u8, (0.9 * shade) as u8, 255].into()
    });
    let (mut png, mut log) = (Cursor::new(Vec::new()), Log::default());
    photo.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let size = size(&read(&[png.get_ref()], "", &mut log).unwrap());
    assert!(has(&log, "plan-photo") && (size.x / size.y - 366.0 / 246.0).abs() < 0.08, "{size}");
}

#[test]
fn walls_of_stones_are_low_and_stand_on_earth_under_the_sky() {
    let drawing = Drawing::new(Style::Solid, 0.0, 2.0);
    let back = drawing.placement().inverse();
    let picture =
        RgbaImage::from_fn(drawing.picture().width(), drawing.picture().height(), |x, y| {
            let pixel = DVec2::new(x.into(), y.into());
            let stone = (pixel / 14.0).round() * 14.0;
            let is_drawn = drawing.clearance(back.transform_point2(stone)) < 3.0
                && (4.6..6.2).contains(&pixel.distance(stone));
            if is_drawn { [0, 0, 0, 255] } else { [255; 4] }.into()
        });
    let visit = Visit::new(
        &understand(&[picture], "", &mut Log::default()).unwrap().to_map(),
        Game::Quake2,
    );
    let [wall, room] =
        [[170.0, 45.0], ROOMS[0]].map(|at| drawing.placement().transform_point2(at.into()));
    assert_eq!([24.0, 60.0].map(|z| visit.is_solid(wall, z)), [true, false]);
    assert!(!visit.is_solid(room, 130.0) && visit.map.faces().all(|face| face.texture != "grass"));
}
