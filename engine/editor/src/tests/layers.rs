//! TrenchBroom's layers and groups.

use super::*;
use crate::document::Edit;
use crate::tool::Form;

const LAYER: &str = r#"{ "classname" "func_group" "_tb_type" "_tb_layer" "_tb_id" "1" }"#;

impl User {
    /// In the room, to whose file `entities` are added.
    fn with(entities: &str) -> Self {
        let mut user = Self::in_room();
        let file = [&user.bytes(), entities.as_bytes()].concat();
        user.editor().document.replace("open", &file).unwrap();
        user
    }

    fn set_default_layer(&mut self, key: &str) {
        let document = &mut self.editor().document;
        let entities = vec![document.world().unwrap().id];
        document.apply(&Edit::SetKey { entities, key: key.into(), value: "1".into() }).unwrap();
    }
}

#[test]
fn no_tool_changes_a_locked_layer() {
    let mut user = User::in_room();
    user.press(Action::Use(Tool::Draw(Form::Land)));
    user.drag(dvec3(-64.0, -128.0, 0.0), dvec3(64.0, 0.0, 0.0));
    user.set_default_layer("_tb_layer_locked");
    let (before, land) = (user.bytes(), dvec3(8.0, -60.0, 32.0));
    user.click(land);
    user.chord(&[Key::V]);
    user.holding(&[Key::LeftAlt], |user| user.click(land));
    user.chord(&[Key::L]);
    user.click(dvec3(-8.0, 0.0, 128.0));
    user.chord(&[Key::Delete]);
    assert!(user.bytes() == before);
}

#[test]
fn new_things_go_to_a_layer_that_is_shown() {
    let mut user = User::with(LAYER);
    user.set_default_layer("_tb_layer_hidden");
    user.drag(dvec3(2.0, 3.0, 0.0), dvec3(61.0, 66.0, 0.0));
    user.chord(&[Key::LeftCtrl, Key::K]);
    user.add("light");
    user.click(dvec3(30.0, -50.0, 0.0));
    assert_eq!(user.map().entities[3].brushes.len(), 6);
    assert_eq!(user.last("light").get("_tb_layer"), Some("1"));
}

#[test]
fn a_group_with_no_brush_is_still_a_group_after_it_is_moved() {
    let mut user = User::with(
        r#"{ "classname" "func_group" "_tb_type" "_tb_group" "_tb_id" "1" }
        { "classname" "light" "origin" "0 0 32" "_tb_group" "1" }"#,
    );
    user.look();
    user.click(dvec3(-8.0, 0.0, 32.0));
    user.chord(&[Key::Up]);
    user.chord(&[Key::LeftCtrl, Key::D]);
    let copy = user.last("light");
    assert_eq!([copy.get("origin"), copy.get("_tb_group")], [Some("16 -16 32"), Some("2")]);
}
