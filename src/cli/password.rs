//! The `--password` flag, which the game and the relay's commands share.

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Password {
    /// The server's password [default: $HALFSPACE_PASSWORD, or none]
    #[arg(long, value_name = "WORDS")]
    password: Option<String>,
}

impl Password {
    /// Empty for none.
    pub fn get(&self) -> String {
        let from_environment = || std::env::var("HALFSPACE_PASSWORD").ok();
        self.password.clone().or_else(from_environment).unwrap_or_default()
    }
}
