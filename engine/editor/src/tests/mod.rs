//! The editor, driven as the app drives it. The map is [`Document::room`]: inside,
//! it runs from (-256 -256 0) to (256 256 192).

mod layers;
mod panels;
mod picture;
mod tools;

use std::sync::Arc;

use formats::Log;
use formats::map::{self, Map};
use formats::search::{Builtin, TextureSearch};
use glam::{DVec3, Vec2, Vec3, dvec3};
use render::{Camera, Line, Renderer};
use ui::{Canvas, Flight, Font, Input, Key, KeySet, Painter};
use world::{DBounds, Entity, Level};

use super::action::Action;
use super::document::Document;
use super::panels::Tab;
use super::status::Compile;
use super::tool::Tool;
use super::{Compiled, Editor};

const SIZE: [usize; 2] = [800, 600];

struct User {
    editor: Editor,
    held: KeySet,
    font: Font,
    /// The level that was last compiled, with its leak.
    level: Option<(Arc<Level>, Renderer, Vec<Line>)>,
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
        let editor = Editor::new(Document::room(), search());
        let mut user = Self {
            editor,
            held: KeySet::default(),
            font: Font::default(),
            level: None,
            pixels: vec![0; SIZE[0] * SIZE[1]],
        };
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
        &mut self.editor
    }

    fn handle(&mut self, input: Input) {
        let is_repeat = matches!(input, Input::Press(key) if self.held.contains(key));
        match input {
            Input::Blur => self.held = KeySet::default(),
            Input::Press(key) => self.held.set(key, true),
            Input::Release(key) => self.held.set(key, false),
            _ => {}
        }
        self.editor.handle(input, self.held, is_repeat);
    }

    fn draw(&mut self, [width, height]: [usize; 2]) {
        self.pixels.resize(width * height, 0);
        let compiled = (self.level.as_mut()).map(|(level, renderer, trail)| Compiled {
            level: level.clone(),
            renderer,
            trail,
        });
        let canvas = &mut Canvas::new(&mut self.pixels, width);
        self.editor.draw(&mut Painter { canvas, font: &mut self.font }, compiled);
    }

    fn look(&mut self) -> &[u32] {
        self.draw(SIZE);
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
        let status = &mut self.editor().status;
        (status.compiled, status.compile) = (Some(contents), Compile::Done { seconds: 0.1 });
        status.messages = log.iter().cloned().collect();
        let piece = |ends: &[DVec3; 2]| Line {
            ends: ends.map(|end| end.as_vec3()),
            color: [255, 40, 40],
            through_walls: true,
        };
        let level = Arc::new(compiled.level);
        let renderer = Renderer::new(level.clone(), render::Settings::default());
        self.level = Some((level, renderer, trail.array_windows().map(piece).collect()));
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 50.0).round() as u32).for_each(|_| self.editor.advance(0.02));
    }

    fn holding(&mut self, keys: &[Key], work: impl FnOnce(&mut Self)) {
        keys.iter().for_each(|&key| self.handle(Input::Press(key)));
        work(self);
        keys.iter().rev().for_each(|&key| self.handle(Input::Release(key)));
    }

    fn chord(&mut self, keys: &[Key]) {
        self.holding(keys, |_| {});
    }

    fn tap(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.chord(&[key]));
    }

    fn type_in(&mut self, text: &str) {
        text.chars().for_each(|letter| self.handle(Input::Text(letter)));
        self.chord(&[Key::Enter]);
    }

    fn pixel_of(&mut self, place: DVec3) -> Vec2 {
        self.editor().lens().project(place.as_vec3()).unwrap().truncate()
    }

    fn point_at(&mut self, place: DVec3) {
        let pixel = self.pixel_of(place);
        self.handle(Input::Point(pixel));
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
        self.handle(Input::Point(place.center()));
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
fn the_keys_fly_but_not_as_part_of_a_chord() {
    let mut user = User::in_room();
    user.editor().flight = Flight::new(Camera::new(Vec3::ZERO, 0.0, 90.0));
    user.holding(&[Key::LeftCtrl, Key::S], |user| user.wait(0.5));
    assert!(user.editor().status.wants_save);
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
        let first = user.bytes();
        for step in 0..1500 {
            let key = KEYS[rng.usize(..KEYS.len())];
            let place = Vec2::new(rng.f32() * width as f32, rng.f32() * height as f32);
            user.handle(match rng.u8(..20) {
                0..6 => Input::Point(place),
                6..11 => Input::Press(key),
                11..18 => Input::Release(key),
                18 => Input::Text(['é', '"', '7', ' '][rng.usize(..4)]),
                _ => Input::Wheel(rng.f32() - 0.5),
            });
            if step % 10 == 0 {
                user.wait(0.02);
                user.draw([width, height]);
            }
        }
        user.handle(Input::Blur);
        while user.editor().document.can_undo() {
            user.chord(&[LeftCtrl, Z]);
            steps += 1;
        }
        assert_eq!(user.bytes(), first);
    }
    assert!(steps > 10, "only {steps} edits were made");
}
