mod bsp;
mod dxf;
mod map;
mod model;
mod picture;
#[path = "../../../tests/damage/src/samples.rs"]
mod samples;
mod search;
mod sound;
