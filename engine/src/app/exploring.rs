//! The app while the explorer is open.

use std::sync::Arc;

use explorer::{Action, Explorer, Wish};
use glam::Vec3;
use render::Camera;
use ui::{Canvas, Input, Key, Painter};

use super::controls::{Control, Hands};
use super::settings::Dial;
use super::{App, Request};

impl App {
    /// Gives the explorer a way to compile while frames go on. With none, a frame waits for it.
    pub fn set_background(
        &mut self,
        spawn: impl Fn(Box<dyn FnOnce() + Send>) + Send + Sync + 'static,
    ) {
        self.background = Some(Arc::new(spawn));
    }

    pub(super) fn is_exploring(&self) -> bool {
        self.explorer.as_ref().is_some_and(|explorer| explorer.is_open) && !self.is_editing()
    }

    /// The explorer's caption, while it is open.
    pub fn caption(&self) -> Option<&str> {
        if self.is_exploring() { Some(self.explorer.as_ref()?.words()[1]) } else { None }
    }

    /// Opens or closes the explorer, as its key does.
    pub fn toggle_explorer(&mut self) {
        if self.is_exploring() { self.stop_exploring() } else { self.explore() }
    }

    fn stop_exploring(&mut self) {
        self.explorer.iter_mut().for_each(|explorer| explorer.is_open = false);
        self.play.iter_mut().for_each(|play| play.view.renderer.set_settings(self.drawing));
        self.hands = Hands::default();
    }

    /// Opens the explorer at the player's eye.
    pub(super) fn explore(&mut self) {
        let Some(play) = &self.play else { return };
        let player = &play.game.state.player;
        let mut eye = Camera::new(player.eye(1.0), player.walker.pitch, player.walker.yaw);
        eye.fov = self.settings.get(Dial::FieldOfView);
        match &mut self.explorer {
            Some(explorer) => explorer.reopen(eye),
            None => {
                let mut explorer =
                    Explorer::new(play.game.level.clone(), play.subject.clone(), eye);
                explorer.set_background(self.background.clone());
                self.explorer = Some(explorer);
            }
        }
        let percent = self.settings.get(Dial::ExplorerText) as i32;
        self.explorer.iter_mut().for_each(|it| it.perform(Action::TextSize(percent)));
        self.menu = None;
        self.editing.iter_mut().for_each(|editing| editing.is_shown = false);
    }

    /// Call it when the level has changed, to another or to a new version of the `same`.
    pub(super) fn renew_explorer(&mut self, same: bool) {
        let was_open = self.is_exploring();
        let (Some(earlier), true) = (self.explorer.take(), was_open) else { return };
        self.explore();
        if same && let Some(explorer) = self.explorer.as_mut() {
            explorer.carry_on_from(earlier);
        }
    }

    pub(super) fn handle_in_explorer(&mut self, input: Input, is_repeat: bool) {
        let Some(explorer) = &mut self.explorer else { return };
        let Input::Press(key) = input else { return explorer.handle(input, false) };
        self.away = false;
        match self.settings.control(key) {
            Some(Control::Explore) => explorer.is_open = is_repeat,
            Some(Control::Screenshot) if !is_repeat => self.requests.push(Request::Screenshot),
            _ => explorer.handle(input, is_repeat),
        }
        if explorer.text_size() != self.settings.get(Dial::ExplorerText) as i32 {
            self.settings.set(Dial::ExplorerText, explorer.text_size() as f32);
            self.requests.push(Request::SaveSettings);
        }
        if !explorer.is_open {
            self.stop_exploring();
            // The key that closed it is still down, and its repeats are not to open it again.
            self.hands.held.set(key, key != Key::MouseLeft);
        }
    }

    pub(super) fn advance_explorer(&mut self, seconds: f32) {
        let Some(explorer) = self.explorer.as_mut().filter(|it| it.is_open) else { return };
        let held = self.hands.held;
        let works = |control| self.settings.keys(control).any(|key| held.contains(key));
        let axis = |more, less| f32::from(works(more)) - f32::from(works(less));
        let way = Vec3::new(
            axis(Control::Forward, Control::Back),
            axis(Control::Right, Control::Left),
            axis(Control::Jump, Control::Down),
        );
        let turn_right = f32::from(held.contains(Key::E)) - f32::from(held.contains(Key::Q));
        explorer.advance(seconds, Wish { way, turn_right, fast: held.modifiers().shift });
    }

    pub(super) fn draw_explorer(&mut self, canvas: &mut Canvas) {
        let (Some(explorer), Some(play)) = (&mut self.explorer, &mut self.play) else { return };
        let painter = &mut Painter { canvas, font: &mut self.font };
        explorer.draw(painter, &mut play.view.renderer);
        // Build shows a leak for itself, and the words about it would cover the buttons.
        let problem = self.hud.problem.take_if(|_| self.hud.problem_is_leak);
        self.hud.draw_news(painter, true);
        self.hud.problem = self.hud.problem.take().or(problem);
    }
}
