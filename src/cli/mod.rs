//! What the commands of the three programs share.

mod baseline;
pub mod choices;
pub mod host;
pub mod installed;
pub mod library;
pub mod output;
mod password;
pub mod rules;
mod search_args;
pub mod terminal;
pub mod watch;

pub use self::password::Password;
pub use self::search_args::SearchArgs;
pub use self::terminal::print_log;
