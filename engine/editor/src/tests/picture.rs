//! What is seen: against rays, and against the picture of the same map with no level behind it.

use glam::IVec2;

use super::*;
use crate::document::{Edit, Shape};
use crate::pick::{Ray, Sieve};

impl User {
    fn color_at(&mut self, place: DVec3) -> u32 {
        let pixel = self.pixel_of(place).as_uvec2();
        self.look()[pixel.y as usize * SIZE[0] + pixel.x as usize]
    }

    fn flat_color_at(&mut self, place: DVec3) -> u32 {
        self.editor().shows.light = false;
        let color = self.color_at(place);
        self.editor().shows.light = true;
        color
    }

    fn shows_light_at(&mut self, place: DVec3) -> bool {
        self.color_at(place) != self.flat_color_at(place)
    }
}

#[test]
fn each_pixel_is_as_deep_as_its_ray_goes() {
    let (mut user, mut rng) = (User::in_room(), fastrand::Rng::with_seed(3));
    for _ in 0..300 {
        let mut point = |reach: f64| (dvec3(rng.f64(), rng.f64(), rng.f64()) * reach).round();
        let min = point(500.0) - dvec3(150.0, 250.0, 150.0);
        let bounds = DBounds::new(min, min + point(70.0) + 4.0);
        let shape = if rng.bool() { Shape::Box } else { Shape::Wedge { rises: glam::DVec2::Y } };
        user.editor().apply(&Edit::AddBrush { shape, bounds, texture: "stone".into() });
    }
    // What was hidden from the first place comes into view at the second.
    user.look();
    user.editor().flight.shift(glam::Vec3::new(0.0, 40.0, 30.0));
    user.look();
    let editor = user.editor();
    let (lens, size) = (editor.lens(), editor.viewport.size());
    let wrong = (0..2000).filter(|_| {
        let pixel = IVec2::new(rng.i32(0..size.x), rng.i32(0..size.y));
        let ray = Ray::through(&lens, (pixel + lens.rect.min).as_vec2() + 0.5);
        let hit = ray.cast(&editor.scene, Sieve::Objects { veils: true }).unwrap();
        let nearness = lens.project(hit.point.as_vec3()).unwrap().z;
        !editor.picture.is_clear(pixel, nearness) || editor.picture.is_clear(pixel, nearness * 0.97)
    });
    // A ray may graze an edge that its pixel's centre just misses.
    assert!(wrong.count() <= 2);
}

#[test]
fn a_move_shows_at_once_and_the_rest_keeps_its_light() {
    let mut user = User::with_cube();
    user.compile();
    let (front, behind, far_off) =
        (dvec3(0.0, 55.0, 21.0), dvec3(150.0, 90.0, 0.0), dvec3(100.0, -150.0, 0.0));
    assert!(user.shows_light_at(front));
    user.drag(dvec3(8.0, 52.0, 64.0), dvec3(8.0, 52.0 - 96.0, 64.0));
    user.chord(&[Key::Escape]);
    user.handle(Input::Point(Vec2::ZERO));
    assert!(!user.shows_light_at(front - DVec3::Y * 96.0), "the cube is drawn where it is now");
    assert!(!user.shows_light_at(behind), "and no longer where it was");
    assert!(user.shows_light_at(far_off));
    user.compile();
    assert!(user.shows_light_at(behind) && user.shows_light_at(front - DVec3::Y * 96.0));
}

#[test]
fn a_leak_shows_its_trail_and_the_work_goes_on() {
    let mut user = User::in_room();
    let red = |user: &mut User| user.look().iter().filter(|&&pixel| pixel == 0xFF_28_28).count();
    user.compile();
    assert_eq!(red(&mut user), 0);
    user.click(dvec3(256.0, 0.0, 64.0));
    user.chord(&[Key::Delete]);
    user.compile();
    assert!(red(&mut user) > 40);
    user.chord(&[Key::LeftCtrl, Key::Z]);
    user.compile();
    assert_eq!(red(&mut user), 0);
}
