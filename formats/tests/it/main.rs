mod bsp;
mod map;
mod search;
