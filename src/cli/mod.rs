//! What the commands of the three programs share.

pub mod choices;
pub mod host;
pub mod installed;
pub mod library;
pub mod watch;
pub mod output;

pub use bspc::cli::{SearchArgs, print_log, terminal};
