//! Each tool, by the mouse. What it should make is worked out by hand.

use super::*;
use crate::tool::Form;

const TOP: DVec3 = dvec3(8.0, 52.0, 64.0);

#[test]
fn a_drag_draws_a_box_on_the_grid_and_is_one_step() {
    let mut user = User::with_cube();
    assert_eq!(user.built(), [cuboid([0, 0, 0], [64, 64, 64])]);
    user.chord(&[Key::LeftCtrl, Key::Z]);
    assert_eq!(user.bytes(), Document::room().to_bytes());
    user.chord(&[Key::LeftCtrl, Key::LeftShift, Key::Z]);
    assert_eq!(user.built().len(), 1);
}

#[test]
fn ctrl_z_is_where_a_german_keyboard_has_it() {
    let mut user = User::with_cube();
    user.holding(&[Key::LeftCtrl], |user| {
        user.handle(Input::Legend('z'));
        user.chord(&[Key::Y]);
    });
    assert_eq!(user.built(), []);
}

#[test]
fn a_box_on_a_wall_stands_out_from_it_as_far_as_the_wheel_says() {
    let mut user = User::in_room();
    user.point_at(dvec3(256.0, -31.0, 33.0));
    user.holding(&[Key::MouseLeft], |user| {
        user.point_at(dvec3(256.0, 95.0, 81.0));
        user.handle(Input::Wheel(2.0));
    });
    assert_eq!(user.built(), [cuboid([208, -32, 32], [256, 96, 80])]);
}

#[test]
fn a_wedge_rises_the_way_that_it_was_drawn() {
    let mut user = User::in_room();
    user.chord(&[Key::N]);
    user.drag(dvec3(0.0, 0.0, 0.0), dvec3(128.0, 64.0, 0.0));
    let brush = user.map().entities[0].brushes.pop().unwrap();
    let slope = dvec3(-1.0, 0.0, 2.0).normalize();
    assert_eq!(brush.faces.len(), 5);
    assert!(brush.faces.iter().any(|face| face.plane().unwrap().normal.abs_diff_eq(slope, 1e-9)));
}

#[test]
fn a_selection_moves_by_its_body_its_arrows_and_the_keys() {
    let mut user = User::with_cube();
    user.drag(TOP, TOP + dvec3(35.0, -61.0, 0.0));
    assert_eq!(user.built(), [cuboid([32, -64, 0], [96, 0, 64])]);
    let arrow = dvec3(64.0, -32.0, 32.0 + 30.0);
    user.drag(arrow, arrow + DVec3::Z * 47.0);
    assert_eq!(user.built(), [cuboid([32, -64, 48], [96, 0, 112])]);
    user.tap(&[Key::Key4, Key::Up, Key::Left, Key::PageDown]);
    assert_eq!(user.built(), [cuboid([40, -56, 40], [104, 8, 104])]);
}

#[test]
fn alt_lifts_ctrl_copies_and_escape_takes_a_drag_back() {
    let mut user = User::with_cube();
    user.holding(&[Key::LeftCtrl, Key::LeftAlt], |user| user.drag(TOP, TOP + DVec3::Z * 64.0));
    let both = [cuboid([0, 0, 0], [64, 64, 64]), cuboid([0, 0, 64], [64, 64, 128])];
    assert_eq!(user.built(), both);
    user.point_at(dvec3(0.0, 56.0, 72.0));
    user.holding(&[Key::MouseLeft], |user| {
        user.point_at(dvec3(0.0, -100.0, 72.0));
        assert_ne!(user.built(), both);
        user.chord(&[Key::Escape]);
    });
    assert_eq!(user.built(), both);
}

#[test]
fn a_ring_turns_the_way_that_it_is_dragged() {
    let mut user = User::in_room();
    user.add("info_player_start");
    user.click(DVec3::ZERO);
    user.chord(&[Key::R]);
    let center = dvec3(0.0, 0.0, 24.0);
    let lens = user.editor().lens();
    let depth = (center.as_vec3() - lens.eye).dot(lens.axes.z_axis);
    let radius = f64::from(0.13 * lens.rect.size().y as f32 * depth / lens.focal_length);
    let on_ring =
        |degrees: f64| center + glam::DVec2::from_angle(degrees.to_radians()).extend(0.0) * radius;
    user.drag(on_ring(135.0), on_ring(225.0));
    assert_eq!(user.last("info_player_start").get("angle"), Some("90"));
    assert_eq!(user.last("info_player_start").origin(), Some(center));
}

#[test]
fn a_knob_stretches_one_side_and_shift_pulls_a_face() {
    let mut user = User::with_cube();
    user.chord(&[Key::T]);
    user.drag(dvec3(32.0, 0.0, 32.0), dvec3(32.0, -66.0, 32.0));
    assert_eq!(user.built(), [cuboid([0, -64, 0], [64, 64, 64])]);
    user.chord(&[Key::V]);
    user.holding(&[Key::LeftShift], |user| user.drag(TOP, TOP - DVec3::Z * 30.0));
    assert_eq!(user.built(), [cuboid([0, -64, 0], [64, 64, 32])]);
}

#[test]
fn several_things_are_duplicated_and_deleted_together() {
    let mut user = User::with_cube();
    user.holding(&[Key::LeftCtrl], |user| user.click(dvec3(-8.0, 0.0, 128.0)));
    user.chord(&[Key::LeftCtrl, Key::D]);
    assert_eq!(user.built()[1], cuboid([0, -16, 0], [64, 48, 64]));
    assert_eq!(user.last("light").get("origin"), Some("0 -16 128"));
    user.chord(&[Key::Delete]);
    assert_eq!(user.built(), [cuboid([0, 0, 0], [64, 64, 64])]);
    assert_eq!(user.last("light").get("origin"), Some("0 0 128"));
}

#[test]
fn a_hollowed_box_is_six_walls_that_do_not_overlap() {
    let mut user = User::with_cube();
    user.chord(&[Key::LeftCtrl, Key::K]);
    let walls = user.built();
    let volume: f64 = walls.iter().map(|wall| wall.size().element_product()).sum();
    assert_eq!((walls.len(), volume), (6, 64_f64.powi(3) - 32_f64.powi(3)));
}

#[test]
fn a_trigger_is_drawn_linked_to_a_door_and_opens_it_in_play() {
    let mut user = User::with_cube();
    user.add("func_door");
    user.add("trigger_multiple");
    user.drag(dvec3(-64.0, -128.0, 0.0), dvec3(0.0, -64.0, 0.0));
    user.chord(&[Key::L]);
    user.click(TOP);
    let name = user.last("func_door").get("targetname").unwrap().to_owned();
    assert_eq!(user.last("trigger_multiple").get("target"), Some(&*name));
    assert_eq!(user.map().entities.pop().unwrap().brushes[0].faces[0].texture, "trigger");
    let is_link = |&&pixel: &&u32| pixel == 0x5C_E8_A4;
    assert!(user.look().iter().filter(is_link).count() > 10, "the link is to be seen");
    user.compile();
    let mut game = game::Simulation::new(user.level.unwrap().0, Arc::default());
    game.place_player(game::cast::Spot {
        origin: Vec3::new(-32.0, -96.0, 28.0),
        pitch: 0.0,
        yaw: 0.0,
    });
    (0..game::ticks(1.0)).for_each(|_| game.tick(&game::Command::default()));
    assert_eq!(game.state.movers[0].pose.origin, Vec3::X * 56.0);
}

#[test]
fn land_is_laid_raised_smoothed_and_lowered() {
    let mut user = User::in_room();
    user.press(Action::Use(Tool::Draw(Form::Land)));
    user.drag(dvec3(-64.0, -128.0, 0.0), dvec3(192.0, 128.0, 0.0));
    let peak = |user: &mut User| user.built().iter().map(|it| it.max.z).fold(0.0, f64::max);
    let mut heights = vec![peak(&mut user)];
    for key in [None, Some(Key::J), Some(Key::H)] {
        user.chord(key.as_slice());
        user.point_at(dvec3(64.0, 0.0, heights[heights.len() - 1] - 2.0));
        user.holding(&[Key::MouseLeft], |user| user.wait(if key.is_none() { 0.5 } else { 0.1 }));
        heights.push(peak(&mut user));
    }
    assert!(heights[0] == 32.0 && heights[1] > 48.0, "{heights:?}");
    assert!(heights[1] > heights[2] && heights[2] > heights[3], "{heights:?}");
    (0..3).for_each(|_| user.chord(&[Key::LeftCtrl, Key::Z]));
    assert_eq!(peak(&mut user), 32.0, "a stroke is one step");
}

#[test]
fn a_copy_that_is_not_moved_is_not_made() {
    let mut user = User::with_cube();
    user.holding(&[Key::LeftCtrl], |user| user.drag(TOP, TOP + DVec3::Y * 6.0));
    assert_eq!(user.built().len(), 1);
}

#[test]
fn a_mirror_swaps_left_and_right_and_keeps_to_the_grid() {
    let mut user = User::with_cube();
    user.add("light");
    user.click(dvec3(32.0, -64.0, 0.0));
    user.holding(&[Key::LeftCtrl], |user| user.click(TOP));
    user.chord(&[Key::LeftCtrl, Key::F]);
    assert_eq!(user.built(), [cuboid([0, -64, 0], [64, 0, 64])]);
    assert_eq!(user.last("light").get("origin"), Some("32 64 32"));
    assert_eq!(user.editor().document.undo(), Some("mirror"));
}
