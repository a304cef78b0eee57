//! Where each input goes, and what the game's own keys and the menu's rows do.

use game::Locomotion;
use glam::Vec2;
use ui::{Input, Key, Modifiers};

use super::controls::{CONTROLS, Control, Hands};
use super::menu::{Choice, Menu, Page};
use super::play::Play;
use super::settings::Dial;
use super::{App, Request};

impl App {
    /// Passes on one thing that the user did.
    pub fn handle(&mut self, input: Input) {
        let held = self.hands.held;
        let is_repeat = matches!(input, Input::Press(key) if held.contains(key));
        match input {
            Input::Blur => (self.hands, self.away) = (Hands::default(), true),
            Input::Press(key) => self.hands.held.set(key, true),
            Input::Release(key) => self.hands.held.set(key, false),
            _ => {}
        }
        let Modifiers { ctrl, alt, .. } = held.modifiers();
        let is_for_app = self.menu.is_some()
            || alt && input == Input::Press(Key::Enter)
            || self.chat.is_typing();
        if let Some(editing) = self.shown_editing()
            && !is_for_app
        {
            return (editing.handle)(self, input, is_repeat);
        }
        if ctrl && input == Input::Press(Key::S) && self.save_map(is_repeat) {
            return;
        }
        match input {
            Input::Press(Key::Enter | Key::Escape | Key::Space) if is_repeat => {}
            Input::Press(Key::Enter) if alt => self.requests.push(Request::ToggleFullScreen),
            _ if self.is_exploring() => self.handle_in_explorer(input, is_repeat),
            _ if self.menu.is_some() => self.handle_in_menu(input),
            _ if self.handle_in_quake(input, is_repeat) => {}
            Input::Wheel(notches)
                if self.chat.is_typing() || self.hands.works(Control::Players, &self.settings) =>
            {
                self.chat.scroll_names(notches)
            }
            _ if self.chat.is_typing() => self.chat.handle(input),
            Input::Press(key) if !is_repeat => self.press(key),
            Input::Look(pixels) if pixels.is_finite() => {
                self.hands.move_mouse(pixels, &self.settings)
            }
            Input::Wheel(notches) if notches.is_finite() => {
                self.play.iter_mut().for_each(|play| play.presenter.rig.zoom(notches));
            }
            _ => {}
        }
    }

    /// Works a control, by its name in the settings file, as a button on a touch screen does.
    pub fn touch_control(&mut self, name: &str, down: bool) {
        let control = CONTROLS.iter().find(|info| info.name == name);
        if let Some(key) = control.and_then(|info| self.settings.keys(info.control).next()) {
            self.handle(if down { Input::Press(key) } else { Input::Release(key) });
        }
    }

    /// Walks to the right and ahead, each from -1 to 1, until it is called again.
    pub fn push_stick(&mut self, way: Vec2) {
        self.hands.stick = if way.is_finite() { way } else { Vec2::ZERO };
    }

    /// The user is back after an [`Input::Blur`], though they have pressed nothing yet.
    pub fn come_back(&mut self) {
        self.away = false;
    }

    fn press(&mut self, key: Key) {
        let control = self.settings.control(key);
        // Alt and Tab are on their way to another window, but any other known key means to play.
        self.away &= control.is_none() && key != Key::MouseLeft;
        self.hands.tap(key);
        match (control, &mut self.play) {
            _ if key == Key::Escape => self.menu = Some(Menu::new(Page::Main)),
            (Some(Control::Chat), _) if self.chat.is_shown_by_host => {
                self.requests.push(Request::Chat)
            }
            (Some(Control::Chat), _) if self.chat.status.is_some() => self.chat.start_typing(key),
            (Some(Control::Edit), _) => self.show_editor(),
            (Some(Control::Save), _) => self.ask_to_save(),
            (Some(Control::Load), _) => self.ask_to_load(),
            (Some(Control::Explore), _) => self.explore(),
            (Some(Control::Stats), _) => self.hud.shows_stats ^= true,
            (Some(Control::Screenshot), _) => self.requests.push(Request::Screenshot),
            (Some(Control::Camera), Some(play)) => {
                self.hud.notice.show(play.presenter.rig.cycle(play.game.state.player.walker.yaw));
            }
            (Some(control @ (Control::Fly | Control::Ghost)), Some(play)) => {
                let is_ghost = control == Control::Ghost;
                play.game.toggle_locomotion(if is_ghost {
                    Locomotion::Ghost
                } else {
                    Locomotion::Fly
                });
                self.hud.notice.show(match play.game.state.player.walker.locomotion {
                    Locomotion::Walk => "Walking",
                    Locomotion::Fly => "Flying",
                    Locomotion::Ghost => "Flying through walls",
                });
            }
            _ => {}
        }
    }

    fn handle_in_menu(&mut self, input: Input) {
        let Some(menu) = &mut self.menu else { return };
        let before = self.settings.clone();
        let choice = menu.handle(input, &mut self.settings, &self.levels);
        if self.settings != before {
            self.drawing.palette_look = self.settings.is_on(Dial::PaletteLook);
            self.play.iter_mut().for_each(|play| play.view.renderer.set_settings(self.drawing));
            self.quaking.iter_mut().for_each(|quaking| quaking.game.set_drawing(self.drawing));
            self.requests.push(Request::SaveSettings);
        } else if let Input::Press(key) = input {
            self.away = false;
            if self.settings.control(key) == Some(Control::Screenshot) {
                self.requests.push(Request::Screenshot);
            }
        }
        match choice {
            None => return,
            Some(Choice::Restart) => self.play.iter_mut().for_each(Play::restart),
            Some(Choice::Load(name)) => match self.quake_mut() {
                Some(game) if game.has_level(&name) => {
                    game.session.command(&format!("map \"{name}\""))
                }
                _ => self.requests.push(Request::Load(name)),
            },
            Some(Choice::Command(line)) => {
                self.quake_mut().into_iter().for_each(|game| game.session.command(&line))
            }
            Some(Choice::PlayMod(name)) => self.requests.push(Request::PlayMod(name)),
            Some(Choice::Host { open, combat }) => {
                self.requests.push(Request::Host { open, combat })
            }
            Some(Choice::Arm(armed)) => self.play.iter_mut().for_each(|play| {
                play.game.armed = armed;
                play.restart();
            }),
            Some(Choice::SaveGame) if self.has_earlier_save => return self.ask_to_save(),
            Some(Choice::SaveGame | Choice::ReplaceSave) => {
                self.has_earlier_save = false;
                self.ask_to_save()
            }
            Some(Choice::LoadGame) => self.ask_to_load(),
            Some(Choice::Leave) => self.requests.push(Request::Leave),
            Some(Choice::Explore) => self.explore(),
            Some(Choice::Quit) => self.requests.push(Request::Quit),
            Some(_) => {}
        }
        (self.menu, self.hands) = (None, Hands::default());
        // The key that opened the explorer is still down, and its repeats are not to close it.
        if let (true, Input::Press(key)) = (self.is_exploring(), input) {
            self.hands.held.set(key, true);
        }
    }
}
