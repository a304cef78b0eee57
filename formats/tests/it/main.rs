mod bsp;
mod map;
mod model;
mod search;
