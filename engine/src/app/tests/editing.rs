//! Going between the editor and play. The map is [`Document::room`].

use editor::document::{Document, Edit, Shape};
use editor::status::Compile;
use formats::search::{Builtin, TextureSearch};
use glam::DVec3;
use render::Camera;
use ui::Flight;
use world::DBounds;

use super::*;

fn search() -> TextureSearch {
    TextureSearch::in_memory(Builtin::EMPTY)
}

impl App {
    fn editing(document: Document) -> Self {
        let mut app = Self::new(Settings::default(), render::Settings::default());
        app.open_editor(document, search(), true);
        app
    }

    /// Does what the host does in the background.
    fn compile(&mut self) {
        let editor = self.editor_mut().unwrap();
        let contents = editor.document.contents().clone();
        let loaded = loaded(&Hall(contents.to_map()));
        editor.status.compiled = Some(contents);
        editor.status.compile = Compile::Done { seconds: 0.1 };
        self.reload(loaded);
    }
}

#[test]
fn f5_waits_for_the_compile_then_plays_from_the_camera_and_comes_back() {
    let mut document = Document::room();
    let bounds = DBounds::new(DVec3::ZERO, DVec3::splat(64.0));
    document.apply(&Edit::AddBrush { shape: Shape::Box, bounds, texture: "stone".into() }).unwrap();
    let mut app = App::editing(document);
    app.editor_mut().unwrap().flight =
        Flight::new(Camera::new(Vec3::new(32.0, 32.0, 150.0), 0.0, 90.0));
    app.hold(&[Key::F5], 0.1);
    assert!(!app.wants_mouse());
    app.compile();
    app.wait(1.0);
    assert!(app.wants_mouse());
    assert_eq!(app.origin(), Vec3::new(32.0, 32.0, 64.0 + 24.0), "they stand on the new cube");
    app.hold(&[Key::LeftCtrl, Key::S], 0.0);
    assert!(app.editor_mut().unwrap().status.wants_save);
    app.tap(&[Key::F5]);
    assert!(!app.wants_mouse());
    let camera = app.editor_mut().unwrap().flight.camera;
    assert_eq!(camera.position.round(), Vec3::new(32.0, 32.0, 110.0));
}

#[test]
fn ctrl_s_saves_from_the_menu_and_from_the_explorer() {
    for key in [Key::Escape, Key::F4] {
        let mut app = App::editing(Document::room());
        app.compile();
        app.tap(&[Key::F5, key]);
        app.hold(&[Key::LeftCtrl, Key::S], 0.0);
        assert!(!app.wants_mouse() && app.editor_mut().unwrap().status.wants_save);
    }
}

#[test]
fn play_from_outside_the_level_begins_inside_it() {
    let mut app = App::editing(Document::room());
    app.compile();
    app.editor_mut().unwrap().flight.shift(Vec3::Z * 2000.0);
    app.tap(&[Key::F5]);
    assert!(app.origin().distance(Vec3::new(-192.0, 0.0, 24.0)) < 2.0, "{}", app.origin());
}
