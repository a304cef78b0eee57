mod bsp;
mod map;
mod model;
mod picture;
mod samples;
mod search;
