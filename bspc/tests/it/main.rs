//! The compiler, asked through its public functions.

mod brushes;
mod classes;
mod corpus;
mod leaks;
mod light;
mod oracle;
mod rooms;
mod shapes;
