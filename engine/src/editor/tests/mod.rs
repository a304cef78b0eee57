//! The editor, driven through the app as a window drives it. The map is [`Document::room`]: inside,
//! it runs from (-256 -256 0) to (256 256 192).

mod layers;
mod panels;
mod picture;
mod tools;

use std::time::Duration;

use formats::Log;
use formats::map::{self, Map};
use formats::search::{Builtin, TextureSearch};
use glam::{DVec3, Vec2, Vec3, dvec3};
use render::Camera;
use world::{DBounds, Entity};

use super::Editor;
use super::action::Action;
use super::desk::Compile;
use super::document::Document;
use super::panels::Tab;
use super::tool::Tool;
use crate::view::Flight;
use crate::{App, Canvas, Input, Key, Loaded, Settings};

const SIZE: [usize; 2] = [800, 600];

struct User {
    app: App,
    pixels: Vec<u32>,
}

fn search() -> TextureSearch {
    TextureSearch::in_memory(Builtin::EMPTY)
}

fn cuboid(min: [i32; 3], max: [i32; 3]) -> DBounds {
    DBounds::new(min.map(f64::from).into(), max.map(f64::from).into())
}

impl User {
    /// Looks along +x, and down at the middle of the floor.
    fn in_room() -> Self {
        let mut app = App::new(Settings::default(), render::Settings::default());
        app.open_editor(Document::room(), search(), true);
        let mut user = Self { app, pixels: vec![0; SIZE[0] * SIZE[1]] };
        user.editor().flight =
            Flight::new(Camera::new(Vec3::new(-230.0, -60.0, 150.0), 25.0, 10.0));
        user.look();
        user
    }

    /// With a cube from (0 0 0) to (64 64 64), which is selected.
    fn with_cube() -> Self {
        let mut user = Self::in_room();
        user.drag(dvec3(2.0, 3.0, 0.0), dvec3(61.0, 66.0, 0.0));
        user
    }

    fn editor(&mut self) -> &mut Editor {
        self.app.editor_mut().unwrap()
    }

    fn look(&mut self) -> &[u32] {
        self.app.draw(&mut Canvas::new(&mut self.pixels, SIZE[0]));
        &self.pixels
    }

    /// Does what the host does in the background.
    fn compile(&mut self) {
        let (contents, log) = (self.editor().document.contents().clone(), &mut Log::default());
        let mut options = bspc::Options::default();
        (options.vis, options.light) = (bspc::VisQuality::Fast, bspc::LightQuality::Fast);
        options.allow_leak = true;
        let compiled =
            bspc::compile(&contents.to_map(), &mut search(), &options, &(), log).unwrap();
        let trail = compiled.leak.map_or(Vec::new(), |leak| leak.trail);
        let desk = &mut self.editor().desk;
        (desk.compiled, desk.compile) = (Some(contents), Compile::Done { seconds: 0.1 });
        desk.messages = log.iter().cloned().collect();
        self.app.reload(Loaded::new(compiled.level, &trail, &mut search(), log));
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 50.0).round() as u32)
            .for_each(|_| self.app.advance(Duration::from_millis(20)));
    }

    fn holding(&mut self, keys: &[Key], work: impl FnOnce(&mut Self)) {
        keys.iter().for_each(|&key| self.app.handle(Input::Press(key)));
        work(self);
        keys.iter().rev().for_each(|&key| self.app.handle(Input::Release(key)));
    }

    fn chord(&mut self, keys: &[Key]) {
        self.holding(keys, |_| {});
    }

    fn tap(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.chord(&[key]));
    }

    fn type_in(&mut self, text: &str) {
        text.chars().for_each(|letter| self.app.handle(Input::Text(letter)));
        self.chord(&[Key::Enter]);
    }

    fn pixel_of(&mut self, place: DVec3) -> Vec2 {
        self.editor().lens().project(place.as_vec3()).unwrap().truncate()
    }

    fn point_at(&mut self, place: DVec3) {
        let pixel = self.pixel_of(place);
        self.app.handle(Input::Point(pixel));
        assert!(self.editor().points_at_map(), "{place} is out of view");
    }

    fn click(&mut self, place: DVec3) {
        self.wait(0.4);
        self.point_at(place);
        self.chord(&[Key::MouseLeft]);
    }

    fn drag(&mut self, from: DVec3, to: DVec3) {
        self.point_at(from);
        self.holding(&[Key::MouseLeft], |user| {
            (1..=4).for_each(|step| user.point_at(from.lerp(to, f64::from(step) / 4.0)))
        });
    }

    /// Clicks what is on the screen and stands for `action`.
    fn press(&mut self, action: Action) {
        self.look();
        let place = self.editor().panels.buttons.find(|it| *it == action);
        let place = place.unwrap_or_else(|| panic!("nothing on the screen means {action:?}"));
        self.app.handle(Input::Point(place.center()));
        self.chord(&[Key::MouseLeft]);
        self.look();
    }

    fn add(&mut self, class: &'static str) {
        self.press(Action::Open(Tab::Entities));
        self.press(Action::Class(class));
    }

    fn bytes(&mut self) -> Vec<u8> {
        self.editor().document.to_bytes()
    }

    /// What another program would read in the file.
    fn map(&mut self) -> Map {
        map::parse(&self.bytes(), &mut Log::default()).unwrap()
    }

    fn last(&mut self, class: &str) -> Entity {
        let mut entities = self.map().entities.into_iter().map(|entity| entity.keys);
        entities.rfind(|keys| keys.classname() == class).unwrap_or_else(|| panic!("no {class}"))
    }

    /// The boxes of all brushes but the room's own, as the file has them.
    fn built(&mut self) -> Vec<DBounds> {
        let reread = Document::open(&self.bytes(), &mut Log::default()).unwrap();
        let round = |corner: DVec3| (corner * 100.0).round() / 100.0;
        let boxes = reread.brushes().skip(6).map(|(_, brush)| brush.bounds);
        boxes.map(|bounds| DBounds::new(round(bounds.min), round(bounds.max))).collect()
    }
}

#[test]
fn f5_waits_for_the_compile_then_plays_from_the_camera_and_comes_back() {
    let mut user = User::with_cube();
    user.editor().flight = Flight::new(Camera::new(Vec3::new(32.0, 32.0, 150.0), 0.0, 90.0));
    user.chord(&[Key::F5]);
    user.wait(0.1);
    assert!(!user.app.wants_mouse());
    user.compile();
    user.wait(1.0);
    assert!(user.app.wants_mouse());
    let origin = user.app.game_mut().unwrap().state.player.walker.origin;
    assert_eq!(origin.round(), Vec3::new(32.0, 32.0, 64.0 + 24.0), "they stand on the new cube");
    user.chord(&[Key::LeftCtrl, Key::S]);
    assert!(user.editor().desk.wants_save);
    user.chord(&[Key::F5]);
    assert!(!user.app.wants_mouse());
    assert_eq!(user.editor().flight.camera.position.round(), Vec3::new(32.0, 32.0, 110.0));
}

#[test]
fn ctrl_s_saves_from_the_menu_and_from_the_explorer() {
    for key in [Key::Escape, Key::F4] {
        let mut user = User::in_room();
        user.compile();
        user.tap(&[Key::F5, key]);
        user.chord(&[Key::LeftCtrl, Key::S]);
        assert!(!user.app.wants_mouse() && user.editor().desk.wants_save);
    }
}

#[test]
fn play_from_outside_the_level_begins_inside_it() {
    let mut user = User::in_room();
    user.compile();
    user.editor().flight.shift(Vec3::Z * 2000.0);
    user.chord(&[Key::F5]);
    let origin = user.app.game_mut().unwrap().state.player.walker.origin;
    assert!(origin.distance(Vec3::new(-192.0, 0.0, 24.0)) < 2.0, "{origin}");
}

#[test]
fn the_keys_fly_but_not_as_part_of_a_chord() {
    let mut user = User::in_room();
    user.editor().flight = Flight::new(Camera::new(Vec3::ZERO, 0.0, 90.0));
    user.holding(&[Key::LeftCtrl, Key::S], |user| user.wait(0.5));
    assert!(user.editor().desk.wants_save);
    user.holding(&[Key::W], |user| user.wait(0.5));
    user.holding(&[Key::Q], |user| user.wait(0.2));
    assert_eq!(user.editor().flight.camera.position.round(), Vec3::new(0.0, 200.0, 80.0));
}

#[test]
fn any_run_of_input_in_any_window_can_be_undone_to_the_first_bytes() {
    use Key::*;
    #[rustfmt::skip]
    const KEYS: &[Key] = &[
        MouseLeft, MouseLeft, MouseLeft, MouseLeft, MouseRight, MouseMiddle, LeftCtrl, LeftShift,
        LeftAlt, A, B, D, F, G, H, J, K, L, N, R, T, U, V, Z, Up, Left, PageUp, Delete, Enter, Tab,
        Minus, Equal, Backspace, End,
    ];
    let (mut rng, mut steps) = (fastrand::Rng::with_seed(9), 0);
    for [width, height] in [[320, 240], [480, 200], [90, 400], [1, 1], [40, 9]] {
        let mut user = User::in_room();
        let (first, mut pixels) = (user.bytes(), vec![0; width * height]);
        for step in 0..1500 {
            let key = KEYS[rng.usize(..KEYS.len())];
            let place = Vec2::new(rng.f32() * width as f32, rng.f32() * height as f32);
            user.app.handle(match rng.u8(..20) {
                0..6 => Input::Point(place),
                6..11 => Input::Press(key),
                11..18 => Input::Release(key),
                18 => Input::Text(['é', '"', '7', ' '][rng.usize(..4)]),
                _ => Input::Wheel(rng.f32() - 0.5),
            });
            if step % 10 == 0 {
                user.wait(0.02);
                user.app.draw(&mut Canvas::new(&mut pixels, width));
            }
        }
        user.app.handle(Input::Blur);
        while user.editor().document.can_undo() {
            user.chord(&[LeftCtrl, Z]);
            steps += 1;
        }
        assert_eq!(user.bytes(), first);
    }
    assert!(steps > 10, "only {steps} edits were made");
}
