//! Land from a height map, alone and under a building.

use formats::Log;
use glam::Vec3;
use plan::terrain::{self, HeightMap, Settings};
use world::{Contents, Game, Sweep};

use super::drawing::{Drawing, ROOMS, Style};
use super::understand;
use super::visit::Visit;

#[test]
fn the_land_is_within_the_stated_error_and_turns_to_rock_as_it_rises() {
    let heights = HeightMap::generate(7);
    let mut settings = Settings::default();
    settings.error = 30.0;
    let visit = Visit::new(
        &terrain::to_map(&heights, &settings, &mut Log::default()).unwrap(),
        Game::Quake2,
    );
    for (x, y, sample) in
        heights.picture().enumerate_pixels().filter(|(x, y, _)| x * y > 0).step_by(5)
    {
        let above = Vec3::new(x as f32 * 16.0 - 2047.99, 2047.98 - y as f32 * 16.0, 700.0);
        let ground =
            visit.level.trace(&Sweep::ray(above, above.with_z(-64.0), Contents::SOLID)).end.z;
        assert!((ground - f32::from(sample[0]) / 65535.0 * 640.0).abs() < 30.1, "at {x}, {y}");
    }
    let [sky, land, ..] = &visit.map.entities[..] else { panic!() };
    assert!(sky.brushes.len() == 6 && land.brushes.len() < 1500);
    for top in land.brushes.iter().map(|brush| brush.faces.last().unwrap()) {
        let rock = top.texture.strip_prefix("ground").unwrap().parse::<f64>().unwrap() / 15.0;
        assert!((rock - top.points.iter().map(|p| p.z).sum::<f64>() / 3.0 / 640.0).abs() < 0.034);
    }
    assert!(!visit.level.trace(&Sweep::player(visit.start(), visit.start())).start_solid);
}

#[test]
fn a_building_stands_on_the_land_and_its_door_leads_out() {
    let mut drawing = Drawing::new(Style::Solid, 0.0, 0.7);
    drawing.walls[2] = [0.0, 0.0, 0.0, 100.0];
    drawing.walls.push([0.0, 140.0, 0.0, 240.0]);
    let log = &mut Log::default();
    let mut settings = Settings::default();
    (settings.size, settings.relief, settings.error) = (Some(2400.0), 200.0, 24.0);
    let map = understand(&[drawing.picture()], "", log).unwrap().to_map_on(
        &HeightMap::generate(2),
        &settings,
        log,
    );
    let visit = Visit::new(&map.unwrap(), Game::Quake2);
    let (walk, pixel) =
        (visit.walk(), |at: [f64; 2]| drawing.placement().transform_point2(at.into()));
    assert!(ROOMS.iter().all(|&room| walk.reaches(visit.place(pixel(room), 0.0))));
    let far = visit.place(pixel([-300.0, 120.0]), 300.0);
    assert!(
        walk.reaches(
            visit.level.trace(&Sweep::player(far, far.with_z(-300.0))).end - Vec3::Z * 20.0
        )
    );
}
