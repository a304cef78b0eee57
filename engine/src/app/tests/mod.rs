//! The app, driven as a host drives it.

mod editing;

use glam::{Vec2, Vec3};
use hall::{Hall, TARGETS, block};
use ui::{Input, Key};

use super::*;

fn loaded(hall: &Hall) -> Loaded {
    let mut search = formats::search::TextureSearch::in_memory(formats::search::Builtin::EMPTY);
    Loaded::new(hall.compile(TARGETS[1]), &[], &mut search, &mut Default::default())
}

impl App {
    fn in_hall(hall: &Hall) -> Self {
        let mut app = Self::new(Settings::default(), render::Settings::default());
        app.start(loaded(hall));
        app.wait(0.1);
        app
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds * 100.0).round() as u32).for_each(|_| self.advance(Duration::from_millis(10)));
    }

    fn hold(&mut self, keys: &[Key], seconds: f32) {
        keys.iter().for_each(|&key| self.handle(Input::Press(key)));
        self.wait(seconds);
        keys.iter().for_each(|&key| self.handle(Input::Release(key)));
    }

    fn tap(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.hold(&[key], 0.0));
    }

    fn origin(&self) -> Vec3 {
        self.play.as_ref().unwrap().game.origin().round()
    }

    fn camera(&mut self) -> game::snapshot::Eye {
        let Play { game, presenter, .. } = self.play.as_mut().unwrap();
        presenter.rig.eye(game, 1.0, self.hands.gaze(&game.state.player, 1.0)).0
    }

    fn frame(&mut self, width: usize, height: usize) -> Vec<u32> {
        let mut pixels = vec![0; width * height];
        self.draw(&mut Canvas::new(&mut pixels, width));
        pixels
    }
}

#[test]
fn the_meter_distorts_the_picture_unless_a_setting_or_focus_stops_it() {
    let mut app = App::in_hall(&Hall::new().entity("info_meter; time 0; start 60", []));
    let sways = |app: &mut App| {
        // The gauge is in the upper part, and the faces take eight frames to follow the meter.
        let lower_part = |app: &mut App| app.frame(160, 200).split_off(160 * 80);
        let before = (0..9).fold(Vec::new(), |_, _| lower_part(app));
        app.wait(0.5);
        before != lower_part(app)
    };
    assert!(sways(&mut app));
    app.settings.turn(Dial::Distortion, 1.0);
    assert!(!sways(&mut app));
    app.settings.turn(Dial::Distortion, 1.0);
    app.handle(Input::Press(Key::F));
    app.wait(0.5);
    assert!(!sways(&mut app));
}

#[test]
fn the_mouse_turns_the_view_before_the_next_tick_and_both_buttons_walk() {
    let mut app = App::in_hall(&Hall::new());
    app.handle(Input::Look(Vec2::new(-90.0, 10.0) / (0.022 * 5.0)));
    assert!(app.camera().angles.abs_diff_eq(Vec3::new(10.0, 90.0, 0.0), 0.01));
    app.hold(&[Key::MouseLeft], 1.0);
    assert_eq!(app.origin(), Vec3::new(0.0, 0.0, 24.0));
    app.hold(&[Key::MouseLeft, Key::MouseRight], 2.0);
    assert_eq!(app.origin(), Vec3::new(0.0, 496.0, 24.0));
}

#[test]
fn shift_goes_slowly() {
    let mut app = App::in_hall(&Hall::new());
    app.hold(&[Key::LeftShift, Key::W, Key::A], 2.0);
    assert!((app.origin().truncate().length() - 2.0 * 128.0).abs() < 32.0, "at {}", app.origin());
}

#[test]
fn a_tap_between_two_ticks_is_not_lost_and_a_blur_lets_go_of_all() {
    let mut app = App::in_hall(&Hall::new());
    app.tap(&[Key::Space]);
    app.wait(0.3);
    assert!(app.origin().z > 60.0);
    app.handle(Input::Press(Key::W));
    app.handle(Input::Blur);
    app.wait(1.0);
    assert_eq!((app.origin().x, app.wants_mouse()), (0.0, false));
    app.tap(&[Key::MouseLeft]);
    assert!(app.wants_mouse());
}

#[test]
fn the_third_person_camera_zooms_and_stops_short_of_a_wall() {
    let mut app = App::in_hall(&Hall::new());
    app.tap(&[Key::F3]);
    app.wait(2.0);
    assert_eq!(app.camera().position.x.round(), -128.0);
    app.handle(Input::Wheel(1.0));
    app.wait(2.0);
    assert_eq!(app.camera().position.x.round(), -109.0);
    app.hold(&[Key::S], 2.0);
    assert_eq!((app.origin().x, app.camera().position.x.round()), (-496.0, -506.0));
}

#[test]
fn from_the_side_the_keys_name_directions_on_the_screen() {
    let everywhere = [block([-512, -512, 0], [512; 3], "trigger")];
    let mut app =
        App::in_hall(&Hall::new().entity("trigger_camera; camera side; camera_yaw 0", everywhere));
    app.hold(&[Key::Right], 2.0);
    assert_eq!((app.origin(), app.camera().angles.y), (Vec3::new(0.0, -496.0, 24.0), 0.0));
}

#[test]
fn the_menu_pauses_the_game_and_binds_keys() {
    let mut app = App::in_hall(&Hall::new());
    app.tap(&[Key::Escape, Key::Up, Key::Up, Key::Up, Key::Enter, Key::Enter, Key::I]);
    assert_eq!(app.take_requests(), [Request::SaveSettings]);
    app.hold(&[Key::I], 1.0);
    assert_eq!((app.origin().x, app.wants_mouse()), (0.0, false));
    app.tap(&[Key::Escape, Key::Escape]);
    app.hold(&[Key::I], 2.0);
    assert_eq!(app.origin().x, 496.0);
    app.hold(&[Key::LeftAlt, Key::Enter], 0.0);
    assert_eq!(app.take_requests(), [Request::ToggleFullScreen]);
}

#[test]
fn an_exit_offers_the_next_level_to_the_pointer() {
    let exit = [block([64, -64, 0], [80, 64, 64], "trigger")];
    let mut app = App::in_hall(&Hall::new().entity("trigger_changelevel; map two", exit));
    app.set_levels(vec!["one.map".into(), "TWO.bsp".into()]);
    app.hold(&[Key::W], 1.0);
    app.frame(640, 480);
    app.handle(Input::Point(Vec2::new(320.0, 235.0)));
    app.tap(&[Key::MouseLeft]);
    assert_eq!(app.take_requests(), [Request::Load("TWO.bsp".into())]);
}

#[test]
fn a_reload_keeps_the_place_and_lifts_the_player_out_of_a_new_floor() {
    let mut app = App::in_hall(&Hall::new());
    app.hold(&[Key::W], 2.0);
    app.reload(loaded(&Hall::new().solid([block([400, -200, 0], [512, 200, 40], "wall")])));
    app.wait(1.0);
    assert_eq!(app.origin(), Vec3::new(496.0, 0.0, 64.0));
}

#[test]
fn everything_can_be_drawn_at_any_size() {
    let mut app = App::in_hall(&Hall::new().entity("item_key; origin 100 0 24", []));
    let plain = app.frame(320, 200);
    app.set_problem(Some("Ошибка: ".repeat(500)));
    app.set_progress(Some(("Compiling".into(), f32::NAN)));
    app.settings.turn(Dial::RenderScale, -13.0);
    for keys in [&[Key::F1][..], &[Key::Escape], &[Key::Up, Key::Up, Key::Up, Key::Enter, Key::Up]]
    {
        app.tap(keys);
        for (width, height) in [(0, 0), (1, 1), (2, 301), (301, 2), (77, 53)] {
            app.frame(width, height);
        }
        assert_ne!(app.frame(320, 200), plain);
    }
}

#[test]
fn the_explorer_holds_the_game_outlives_a_reload_and_leaves_no_trace() {
    let mut app = App::in_hall(&Hall::new());
    app.wait(10.0);
    let before = app.frame(160, 120);
    app.tap(&[Key::F4, Key::V, Key::V, Key::V, Key::V]);
    app.hold(&[Key::W], 0.5);
    app.frame(160, 120);
    assert!(app.caption().unwrap().contains("the light alone") && !app.wants_mouse());
    app.tap(&[Key::F4]);
    assert_eq!((app.caption(), app.wants_mouse()), (None, true));
    assert!(app.frame(160, 120) == before);

    app.tap(&[Key::F4, Key::Key3]);
    app.reload(loaded(&Hall::new().solid([block([400, -200, 0], [512, 200, 40], "wall")])));
    app.frame(160, 120);
    assert!(app.caption().unwrap().starts_with("You are at ("));
}

#[test]
fn the_explorer_leaves_out_the_words_on_a_leak_but_not_a_later_error() {
    let mut app = App::in_hall(&Hall::new());
    app.tap(&[Key::F4]);
    app.frame(160, 120);
    let plain = app.frame(160, 120);
    app.set_leak(&[Diagnostic::warning("leak", "the level leaks")]);
    assert!(app.frame(160, 120) == plain);
    app.set_problem(Some("expected a key".into()));
    assert!(app.frame(160, 120) != plain);
}

#[test]
fn a_double_click_binds_nothing_and_an_earlier_save_is_not_replaced_unasked() {
    let mut app = App::in_hall(&Hall::new());
    app.menu = Some(Menu::new(menu::Page::Controls));
    app.tap(&[Key::Enter, Key::MouseLeft]);
    assert_eq!(app.settings, Settings::default());
    app.wait(0.6);
    app.tap(&[Key::MouseLeft]);
    assert_eq!(app.settings.control(Key::MouseLeft), Some(Control::Forward));

    let saves = |app: &mut App| {
        app.take_requests().iter().filter(|it| matches!(it, Request::SaveGame { .. })).count()
    };
    app.menu = None;
    app.offer_saved_game();
    app.tap(&[Key::F6, Key::Enter]);
    assert_eq!(saves(&mut app), 0);
    app.tap(&[Key::F6, Key::Down, Key::Enter, Key::F6]);
    assert_eq!(saves(&mut app), 2);
}

#[test]
fn a_fight_waits_for_its_player_and_the_explorer_opens_from_the_menu_and_keeps_its_size() {
    let mut app = App::in_hall(&Hall::new());
    app.game_mut().unwrap().armed = true;
    let tick = app.game_mut().unwrap().state.tick;
    app.handle(Input::Blur);
    app.wait(0.2);
    assert_eq!(app.game_mut().unwrap().state.tick, tick);

    app.tap(&[Key::Escape, Key::F4, Key::L, Key::F4]);
    app.start(loaded(&Hall::new()));
    app.tap(&[Key::F4]);
    assert_eq!(app.explorer.as_ref().unwrap().text_size(), explorer::PROJECTOR_TEXT);
}
