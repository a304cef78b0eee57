//! What the commands of the three programs share.

pub mod choices;

pub use bspc::cli::{SearchArgs, print_log, terminal};
