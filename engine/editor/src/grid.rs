//! Places, directions and turns that keep to the grid.

use glam::{DAffine3, DVec3};

pub(super) fn snap(point: DVec3, grid: f64) -> DVec3 {
    // Adding zero turns -0 into 0.
    (point / grid).round() * grid + 0.0
}

/// The axis, with its sign, that `way` is nearest to.
pub(super) fn nearest_axis(way: DVec3) -> DVec3 {
    let axis = way.abs().max_position();
    DVec3::AXES[axis] * way[axis].signum() + 0.0
}

/// `change`, with `center` held still.
pub(super) fn about(center: DVec3, change: DAffine3) -> DAffine3 {
    DAffine3::from_translation(center) * change * DAffine3::from_translation(-center)
}

/// Quarter turns are exact.
pub(super) fn turn(axis: usize, degrees: f64) -> DAffine3 {
    let turn = DAffine3::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
    match degrees % 90.0 == 0.0 {
        true => DAffine3::from_cols_array(&turn.to_cols_array().map(|part| part.round() + 0.0)),
        false => turn,
    }
}
