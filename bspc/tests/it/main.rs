//! The compiler, asked through its public functions.

mod brushes;
mod classes;
mod conventions;
mod corpus;
mod decompile;
mod extents;
mod leaks;
mod light;
mod oracle;
mod rooms;
mod settings;
mod shapes;
