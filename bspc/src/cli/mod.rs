//! What the commands of several programs share.

mod args;
pub mod terminal;

pub use args::SearchArgs;
pub use terminal::print_log;
