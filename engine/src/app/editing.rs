//! The editor within the app: going from play to it, and back.

use std::time::Duration;

use editor::document::Document;
use editor::status::Compile;
use editor::{Compiled, Editor, Wish};
use formats::search::TextureSearch;
use game::EYE_HEIGHT;
use game::cast::Spot;
use glam::Vec3;
use ui::{Canvas, Flight, Input, Key, Painter};
use world::Contents;

use super::controls::{Control, Hands};
use super::menu::{Menu, Page};
use super::settings::Dial;
use super::{App, Request};

/// Frames a second. Nothing in the editor or the explorer calls for more.
pub(super) const FRAME_CAP: f32 = 60.0;

pub(super) struct Editing {
    editor: Editor,
    pub is_shown: bool,
    /// The document's revision when play was last left.
    played: Option<u64>,
    // The app reaches the editor through these, so a host that never opens one links none of it.
    pub handle: fn(&mut App, Input, bool),
    pub advance: fn(&mut App, Duration),
    pub draw: fn(&mut App, &mut Canvas),
}

impl App {
    /// From now on the level is this document's. `search` finds its textures and models.
    pub fn open_editor(&mut self, document: Document, search: TextureSearch, show: bool) {
        self.editing = Some(Box::new(Editing {
            editor: Editor::new(document, search),
            is_shown: false,
            played: None,
            handle: Self::handle_in_editor,
            advance: Self::advance_editor,
            draw: Self::draw_editor,
        }));
        if show {
            self.show_editor();
        }
    }

    pub fn close_editor(&mut self) {
        self.editing = None;
    }

    pub fn editor_mut(&mut self) -> Option<&mut Editor> {
        self.editing.as_mut().map(|editing| &mut editing.editor)
    }

    pub(super) fn is_editing(&self) -> bool {
        self.shown_editing().is_some()
    }

    pub(super) fn shown_editing(&self) -> Option<&Editing> {
        self.editing.as_deref().filter(|editing| editing.is_shown)
    }

    /// Goes to the editor, which looks on from where the player is.
    pub fn show_editor(&mut self) {
        let Some(editing) = &mut self.editing else { return self.requests.push(Request::Edit) };
        self.menu = None;
        if std::mem::replace(&mut editing.is_shown, true) {
            return;
        }
        if let Some(play) = &mut self.play {
            let gaze = self.hands.gaze(&play.game.state.player, 1.0);
            let (eye, _) = play.presenter.rig.eye(&play.game, 1.0, gaze);
            editing.editor.flight = Flight::new(play.view.camera(&eye));
            editing.played = Some(editing.editor.document.revision());
        }
        editing.editor.flight.camera.fov = self.settings.get(Dial::FieldOfView);
    }

    /// Ctrl+S works in play, in the menu and in the explorer too. It says whether there is a map.
    pub(super) fn save_map(&mut self, is_repeat: bool) -> bool {
        self.editor_mut().map(|editor| editor.status.wants_save |= !is_repeat).is_some()
    }

    fn handle_in_editor(&mut self, input: Input, is_repeat: bool) {
        let Some(Editing { editor, .. }) = self.editing.as_deref_mut() else { return };
        let key = if let Input::Press(key) = input { Some(key) } else { None };
        // The game's keys may be bound to anything, so only the function keys keep their meaning.
        let is_function = |key: &Key| (Key::F1 as u8..=Key::F12 as u8).contains(&(*key as u8));
        let control = key.and_then(|key| self.settings.control(key)).filter(|&control| {
            key.is_some_and(|key| is_function(&key))
                || control == Control::Edit && !editor.is_typing()
        });
        self.away &= key.is_none() && !matches!(input, Input::Point(_));
        match control {
            Some(Control::Edit | Control::Screenshot) if is_repeat => {}
            Some(Control::Edit) if editor.status.question.is_none() => {
                editor.wishes.push(Wish::Play)
            }
            Some(Control::Screenshot) => self.requests.push(Request::Screenshot),
            _ => editor.handle(input, self.hands.held, is_repeat),
        }
        self.grant_wishes();
    }

    fn advance_editor(&mut self, elapsed: Duration) {
        let Some(editor) = self.editor_mut() else { return };
        editor.advance(elapsed.as_secs_f32());
        if editor.awaits_compile
            && (editor.is_compiled() || editor.status.compile == Compile::Failed)
        {
            editor.wishes.push(Wish::Play);
        }
        self.grant_wishes();
    }

    fn draw_editor(&mut self, canvas: &mut Canvas) {
        let Some(editing) = &mut self.editing else { return };
        let compiled = self.play.as_mut().map(|play| {
            let (renderer, trail) = play.view.renderer_and_leak();
            Compiled { level: renderer.level().clone(), renderer, trail }
        });
        let mut painter = Painter { canvas, font: &mut self.font };
        editing.editor.draw(&mut painter, compiled);
        self.hud.draw_notice(&mut painter);
        if let Some(menu) = &mut self.menu {
            menu.draw(&mut painter, &self.settings, &self.levels);
        }
    }

    fn grant_wishes(&mut self) {
        for wish in self.editor_mut().map_or(Vec::new(), |it| std::mem::take(&mut it.wishes)) {
            match wish {
                Wish::Say(words) => self.notify(&words),
                Wish::Menu => self.menu = Some(Menu::new(Page::Main)),
                Wish::Play => self.play_from_here(),
            }
        }
    }

    /// The first time that it is asked, it waits for a compile that is under way.
    fn play_from_here(&mut self) {
        let Some(Editing { editor, is_shown, played, .. }) = self.editing.as_deref_mut() else {
            return;
        };
        editor.rest();
        let has_failed = editor.status.compile == Compile::Failed;
        let is_behind = !editor.is_compiled() && !has_failed;
        editor.awaits_compile = is_behind && (!editor.awaits_compile || self.play.is_none());
        if editor.awaits_compile {
            return;
        }
        let Some(play) = &mut self.play else {
            return self.notify("There is no level to play until the map compiles");
        };
        // After a change, doors are shut and enemies are back, so that it can be tried afresh.
        let is_changed = *played != Some(editor.document.revision());
        if (is_changed || !play.game.state.player.is_alive()) && self.chat.status.is_none() {
            play.restart();
        }
        let (camera, before) = (editor.flight.camera, play.game.state.player.walker);
        let origin = camera.position - Vec3::Z * EYE_HEIGHT;
        play.game.place_player(Spot { origin, pitch: camera.angles.x, yaw: camera.angles.y });
        let inside = play.game.level.contents_at(play.game.state.player.walker.origin);
        let is_outside = inside.intersects(Contents::SOLID | Contents::SKY);
        if is_outside {
            play.game.place_player(Spot { origin: before.origin, pitch: 0.0, yaw: before.yaw });
        }
        let held = self.hands.held;
        (*is_shown, self.hands) = (false, Hands::default());
        self.hands.held = held;
        self.notify(match (has_failed, is_outside) {
            (true, _) => "The map does not compile: this is the last level that did",
            (_, true) => "The camera was outside the level, so play begins inside it",
            _ => "F5 goes back to the editor",
        });
    }
}
