//! The panels, by clicks on what they drew.

use super::*;
use crate::panels::Target;
use crate::status::Question;

fn value_of(key: &str) -> Action {
    Action::Type(Target::Value(key.into()))
}

#[test]
fn a_light_is_placed_clear_of_the_floor_and_its_keys_are_edited() {
    let mut user = User::in_room();
    user.add("light");
    user.click(dvec3(30.0, -50.0, 0.0));
    user.press(value_of("light"));
    user.type_in("450");
    user.press(value_of("_color"));
    user.press(Action::SetKey("_color".into(), "255 150 60".into()));
    user.press(Action::Flag { bit: 1, on: true });
    user.press(Action::Type(Target::NewKey));
    user.type_in("note");
    user.type_in("größer");
    user.press(value_of("note"));
    user.tap(&[Key::Home, Key::Right, Key::Right, Key::Delete]);
    user.type_in("o");
    user.press(Action::RemoveKey("spawnflags".into()));
    let light = user.last("light");
    let expected =
        [("origin", "32 -48 32"), ("light", "450"), ("_color", "255 150 60"), ("note", "großer")];
    assert_eq!(light.pairs().skip(1).collect::<Vec<_>>(), expected);
}

#[test]
fn letters_in_a_field_are_not_shortcuts_and_ctrl_s_keeps_them() {
    let mut user = User::with_cube();
    user.press(Action::Open(Tab::Keys));
    user.press(value_of("message"));
    let camera = user.editor().flight.camera;
    user.holding(&[Key::W, Key::Backspace], |user| {
        user.handle(Input::Text('w'));
        user.wait(0.1);
    });
    user.chord(&[Key::LeftCtrl, Key::S]);
    assert_eq!((user.editor().flight.camera, user.built().len()), (camera, 1));
    assert!(user.editor().status.wants_save);
    assert_eq!(user.last("worldspawn").get("message"), Some("w"));
}

#[test]
fn a_value_that_is_refused_stays_to_be_mended() {
    let mut user = User::in_room();
    user.press(Action::Open(Tab::Keys));
    user.press(value_of("message"));
    user.type_in("Hall\"");
    user.tap(&[Key::Backspace, Key::Enter]);
    assert_eq!(user.last("worldspawn").get("message"), Some("Hall"));
}

#[test]
fn a_model_is_placed_by_its_path_and_marked() {
    let mut user = User::in_room();
    user.add("misc_model");
    user.press(Action::Type(Target::Filter));
    user.type_in("props/vase.glb");
    user.press(Action::Model("props/vase.glb".into()));
    user.click(DVec3::ZERO);
    user.press(Action::Solid(true));
    user.press(Action::Visible(false));
    let model = user.last("misc_model");
    let values = ["model", "solid", "visible"].map(|key| model.get(key).unwrap());
    assert_eq!(values, ["props/vase.glb", "1", "0"]);
}

#[test]
fn the_browser_is_filtered_and_lays_a_texture_on_one_face() {
    let mut user = User::with_cube();
    user.holding(&[Key::LeftShift], |user| user.click(dvec3(8.0, 52.0, 64.0)));
    user.press(Action::Type(Target::Filter));
    user.type_in("PAV");
    user.press(Action::Texture("paving".into()));
    let offered = user.editor().panels.buttons.find(|it| *it == Action::Texture("brick".into()));
    assert_eq!(offered, None);
    for face in user.map().entities[0].brushes.pop().unwrap().faces {
        let is_top = face.plane().unwrap().normal == DVec3::Z;
        assert_eq!(face.texture, if is_top { "paving" } else { "brick" });
    }
}

#[test]
fn a_question_stops_all_else_until_it_is_answered() {
    let mut user = User::with_cube();
    let choices = vec!["Take theirs", "Keep mine"];
    user.editor().status.question =
        Some(Question { text: "The file has changed.".into(), choices });
    user.chord(&[Key::Delete]);
    user.chord(&[Key::Enter]);
    assert_eq!((user.built().len(), user.editor().status.answer), (1, None));
    user.press(Action::Answer(0));
    assert_eq!(user.editor().status.answer.take(), Some(0));
    user.chord(&[Key::Escape]);
    assert_eq!(user.editor().status.answer, Some(1));
}

#[test]
fn a_flag_that_is_ticked_for_several_leaves_each_its_others() {
    let mut user = User::in_room();
    user.add("light");
    user.click(dvec3(30.0, -50.0, 0.0));
    user.editor().perform(Action::SetKey("spawnflags".into(), "256".into()));
    user.holding(&[Key::LeftCtrl], |user| user.click(dvec3(-8.0, 0.0, 128.0)));
    user.press(Action::Flag { bit: 1, on: true });
    let map = user.map();
    assert_eq!([2, 3].map(|at| map.entities[at].keys.get("spawnflags")), [Some("1"), Some("257")]);
}

#[test]
fn a_model_file_that_comes_while_the_editor_is_open_is_listed() {
    let mut user = User::in_room();
    user.press(Action::Open(Tab::Models));
    assert_eq!(user.editor().assets.model("wedge.obj").err(), Some("not found"));
    assert!(user.editor().status.wants_search);
    let mut later = search();
    later.add_file("wedge.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n".to_vec()).unwrap();
    user.editor().look_again(later);
    user.press(Action::Model("wedge.obj".into()));
    assert!(user.editor().assets.model("wedge.obj").is_ok());
}

#[test]
fn the_arrows_move_a_texture_the_way_that_they_point() {
    let mut user = User::with_cube();
    user.holding(&[Key::LeftShift], |user| user.click(dvec3(0.0, 40.0, 40.0)));
    // On this face the texture is mirrored: its x runs along +y, which is to the left. These are
    // the texels at the origin, and 100 units to the right of it.
    let mut texels_after = |steps: [f64; 2], turn| {
        user.press(Action::Align { steps: steps.into(), scale: 1.0, turn });
        let faces = user.map().entities[0].brushes.pop().unwrap().faces;
        let face = faces.iter().find(|face| face.plane().unwrap().normal == DVec3::NEG_X).unwrap();
        let axes = face.texture_axes(glam::UVec2::splat(64));
        [0.0, -100.0].map(|y| axes.map(|axis| axis.dot(glam::dvec4(0.0, y, 0.0, 1.0)).round()))
    };
    assert_eq!(texels_after([1.0, 0.0], 0.0), [[-16.0, 0.0], [-116.0, 0.0]], "left");
    assert_eq!(texels_after([0.0, 1.0], 0.0), [[-16.0, 16.0], [-116.0, 16.0]], "up");
    assert_eq!(texels_after([0.0, 0.0], 15.0), [[-16.0, 16.0], [-113.0, 42.0]], "anticlockwise");
}
