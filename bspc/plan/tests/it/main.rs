//! Floor plans in, levels out.

mod colours;
mod corpus;
mod drawing;
mod inputs;
mod rooms;
mod sheets;
mod terrain;
mod visit;

use formats::{Diagnostic, Log, hgts};
use glam::DVec2;
use image::RgbaImage;
use plan::{Plan, Sheet, Survey};
use world::Game;

use self::drawing::{Drawing, ROOMS, Style, soiled};
use self::visit::Visit;

fn understand(pictures: &[RgbaImage], heights: &str, log: &mut Log) -> Result<Plan, Diagnostic> {
    let sheets: Vec<Sheet> = pictures.iter().map(Sheet::from_picture).collect();
    let decisions = hgts::parse(heights.as_bytes(), log)?;
    Plan::new(&Survey::new(sheets, &decisions.settings), &decisions, log)
}

/// The same for files.
fn read(files: &[&[u8]], heights: &str, log: &mut Log) -> Result<Plan, Diagnostic> {
    let decisions = hgts::parse(heights.as_bytes(), log)?;
    let files: Vec<_> = files.iter().map(|&bytes| ("plan".as_ref(), bytes)).collect();
    Plan::new(
        &Survey::new(Sheet::read(&files, &decisions.settings, log)?, &decisions.settings),
        &decisions,
        log,
    )
}

fn has(log: &Log, code: &str) -> bool {
    log.iter().any(|message| message.code == code)
}

/// The walls are solid, the floor is open and so are the marks on it, and each room can be walked
/// to and has a lamp.
fn check(drawing: &Drawing, picture: RgbaImage) -> Visit {
    let (width, height) = picture.dimensions();
    let mut log = Log::default();
    let visit = Visit::new(&understand(&[picture], "", &mut log).unwrap().to_map(), Game::Quake2);
    let name = format!(
        "{:?} at {} degrees, {} times: {log:#?}",
        drawing.style, drawing.degrees, drawing.zoom
    );
    let (place, back) = (drawing.placement(), drawing.placement().inverse());
    let pixels = (0..width * height)
        .step_by(3)
        .map(|i| DVec2::new((i % width).into(), (i / width).into()) + 0.5);
    let is_wall = |pixel: &DVec2| drawing.clearance(back.transform_point2(*pixel)) < 0.0;
    let (walls, floor): (Vec<DVec2>, Vec<DVec2>) = pixels.partition(is_wall);
    let (walls, floor) =
        (visit.solid_share(walls.into_iter()), visit.solid_share(floor.into_iter()));
    assert!(
        walls > 0.92 && floor < 0.05,
        "{walls} of the walls and {floor} of the floor are solid: {name}"
    );

    let marks =
        drawing.marks.iter().map(|&[a, b]| a.midpoint(b)).filter(|&at| drawing.clearance(at) > 4.0);
    let kept = marks.filter(|&at| visit.is_solid(place.transform_point2(at), 24.0)).count();
    assert!(kept * 20 <= drawing.marks.len(), "{kept} marks are solid: {name}");

    let walk = visit.walk();
    for room in ROOMS.map(|room| visit.place(place.transform_point2(room.into()), 0.0)) {
        assert!(walk.reaches(room), "{room} is cut off: {name}");
        let lamps = visit.entities("light").map(|light| light.origin().unwrap().as_vec3());
        let ray = |lamp| world::Sweep::ray(room.with_z(8.0), lamp, world::Contents::SOLID);
        assert!(lamps.map(ray).any(|ray| !visit.level.trace(&ray).hit()), "{room} is dark: {name}");
    }
    assert!(!has(&log, "unreachable-rooms"), "{name}");
    visit
}

#[test]
fn solid_walls_at_any_angle_and_size_are_a_few_brushes() {
    for (degrees, zoom) in [(0.0, 1.0), (1.5, 1.3), (30.0, 0.6), (45.0, 1.0)] {
        let drawing = Drawing::new(Style::Solid, degrees, zoom);
        let visit = check(&drawing, drawing.picture());
        let walls = visit.map.entities[0].brushes.len() - 6;
        assert!(walls <= 2 * drawing.walls.len(), "{walls} brushes at {degrees} degrees");
        // The doors are 30 wide in the drawing.
        assert!((50.0..72.0).contains(&(30.0 * zoom * visit.scale)), "a scale of {}", visit.scale);
    }
}

#[test]
fn hollow_hatched_and_hairline_walls_are_found() {
    for (style, degrees) in [(Style::Hollow, 0.0), (Style::Hatched, 3.0), (Style::Hairline, 20.0)] {
        let drawing = Drawing::new(style, degrees, 1.4);
        check(&drawing, drawing.picture());
    }
}

#[test]
fn labels_furniture_dimensions_and_door_arcs_are_dropped() {
    for (style, degrees) in [(Style::Solid, 10.0), (Style::Hollow, 2.0), (Style::Hairline, 0.0)] {
        let drawing = Drawing::new(style, degrees, 1.4).annotated();
        check(&drawing, drawing.picture());
    }
}

#[test]
fn dirty_paper_and_jpeg_noise_make_no_difference() {
    let drawing = Drawing::new(Style::Solid, -2.0, 1.4).annotated();
    let mut jpeg = Vec::new();
    let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 40);
    image::DynamicImage::from(soiled(drawing.picture()))
        .into_rgb8()
        .write_with_encoder(encoder)
        .unwrap();
    check(&drawing, image::load_from_memory(&jpeg).unwrap().into_rgba8());
}

#[test]
fn light_on_dark_and_transparent_plans_are_read() {
    let drawing = Drawing::new(Style::Solid, 0.0, 0.7);
    let repaints: [fn(u8) -> [u8; 4]; 3] = [
        |paper| [255 - paper, 255 - paper / 4 * 3, 255 - paper / 2, 255],
        |paper| [0, 0, 0, 255 - paper],
        |paper| [255, 255, 255, 255 - paper],
    ];
    for repaint in repaints {
        let mut picture = drawing.picture();
        picture.pixels_mut().for_each(|pixel| pixel.0 = repaint(pixel[0]));
        check(&drawing, picture);
    }
}

#[test]
fn a_laser_scan_is_solid_where_the_laser_has_not_been() {
    let (drawing, mut random) = (Drawing::new(Style::Solid, 7.0, 0.6), fastrand::Rng::with_seed(2));
    let (mut picture, back) = (drawing.picture(), drawing.placement().inverse());
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let at = back.transform_point2(DVec2::new(x.into(), y.into()) + 0.5);
        let is_inside = at.cmpgt(DVec2::ZERO).all() && at.cmplt(DVec2::new(360.0, 240.0)).all();
        let grey = match drawing.clearance(at) + random.f64() - 0.5 {
            _ if random.f64() < 0.004 => [0, 254][usize::from(!is_inside)],
            0.0.. if is_inside => 254,
            -1.0.. if is_inside => 0,
            _ => 205,
        };
        pixel.0 = [grey, grey, grey, 255];
    }
    let visit = Visit::new(
        &understand(&[picture], "", &mut Log::default()).unwrap().to_map(),
        Game::Quake2,
    );
    let (walk, place) =
        (visit.walk(), |at: [f64; 2]| drawing.placement().transform_point2(at.into()));
    assert!(ROOMS.iter().all(|&room| walk.reaches(visit.place(place(room), 0.0))));
    assert!(
        visit.is_solid(place([-20.0, 120.0]), 24.0) && visit.is_solid(place([170.0, 45.0]), 24.0)
    );
    assert!(visit.map.entities[0].brushes.len() < 80);
}

#[test]
fn a_room_that_is_drawn_with_no_door_gets_one() {
    let mut drawing = Drawing::new(Style::Solid, 2.0, 0.7);
    drawing.walls.push([50.0, 90.0, 86.0, 90.0]);
    check(&drawing, drawing.picture());
}

#[test]
fn built_as_it_is_drawn_it_is_warned_of_and_the_start_is_not_in_it() {
    let mut drawing = Drawing::new(Style::Solid, 0.0, 0.7);
    drawing.walls.push([50.0, 90.0, 86.0, 90.0]);
    let mut log = Log::default();
    let visit = Visit::new(
        &understand(&[drawing.picture()], "walls solid", &mut log).unwrap().to_map(),
        Game::Quake1,
    );
    let warning = log.iter().find(|message| message.code == "unreachable-rooms").unwrap();
    let at = drawing
        .placement()
        .inverse()
        .transform_point2(visit.pixel(warning.place.unwrap().as_vec3()));
    assert!(warning.message.starts_with("1 room") && at.x < 170.0 && at.y < 90.0);
    let walk = visit.walk();
    let reached = ROOMS.map(|room| {
        walk.reaches(visit.place(drawing.placement().transform_point2(room.into()), 0.0))
    });
    assert_eq!(reached, [false, true, true, true, true]);
}

#[test]
fn a_doorway_that_is_far_narrower_than_the_rest_is_widened() {
    let mut drawing = Drawing::new(Style::Solid, 0.0, 1.0);
    drawing.walls.push([50.0, 90.0, 69.0, 90.0]);
    check(&drawing, drawing.picture());
}

#[test]
fn a_maze_of_single_pixels_is_built_pixel_for_pixel() {
    let rows = ["#######", "#.#...#", "#.#.#.#", "#...#.#", "#######"];
    let is_wall = |x: u32, y: u32| rows[y as usize].as_bytes()[x as usize] == b'#';
    let picture = RgbaImage::from_fn(7, 5, |x, y| {
        if is_wall(x, y) { [0, 0, 0, 255] } else { [255; 4] }.into()
    });
    let plan = understand(std::slice::from_ref(&picture), "", &mut Log::default()).unwrap();
    let visit = Visit::new(&plan.to_map(), Game::Quake2);
    let walk = visit.walk();
    for (x, y, _) in picture.enumerate_pixels() {
        let pixel = DVec2::new(x.into(), y.into()) + 0.5;
        assert_eq!(visit.is_solid(pixel, 24.0), is_wall(x, y));
        assert_eq!(walk.reaches(visit.place(pixel, 0.0)), !is_wall(x, y));
    }
}

#[test]
fn what_is_no_plan_is_refused() {
    let refusal =
        |picture: RgbaImage| understand(&[picture], "", &mut Log::default()).err().unwrap().code;
    let blank = RgbaImage::from_pixel(300, 200, [255; 4].into());
    assert_eq!(refusal(soiled(blank.clone())), "blank-plan");
    assert_eq!(refusal(blank), "blank-plan");
    assert_eq!(refusal(RgbaImage::new(1, 1)), "blank-plan");
    let mut random = fastrand::Rng::with_seed(1);
    let noise =
        RgbaImage::from_fn(200, 200, |_, _| [[0, 0, 0, 255], [255; 4]][random.usize(..2)].into());
    assert_eq!(refusal(noise), "not-a-plan");
    let shades = plan::terrain::HeightMap::generate(1).picture().clone();
    assert_eq!(refusal(image::DynamicImage::from(shades).into_rgba8()), "not-a-plan");
    let mut text = Drawing::new(Style::Solid, 0.0, 1.4).annotated();
    text.walls.clear();
    text.marks.truncate(90);
    assert!(["not-a-plan", "blank-plan"].contains(&refusal(text.picture())));
}
