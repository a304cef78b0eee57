//! `halfspace-server`: run a relay until Ctrl-C.

use std::path::PathBuf;
use std::time::Instant;

use super::{Loader, Password, resolve, stop_flag, tell};
use crate::relay::MAX_PLAYERS;
use crate::{Relay, Settings};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Where to listen. 0.0.0.0 lets other machines join; port 0 takes any that is free
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1")]
    bind: String,
    /// A .bsp, or anything that bspc can make one from [default: the built-in level]
    #[arg(long)]
    level: Option<PathBuf>,
    /// A WAD, a .pak or a folder to find the level's textures in
    #[arg(long, value_name = "PATH")]
    textures: Vec<PathBuf>,
    /// How many may be there at once
    #[arg(long, value_name = "N", default_value_t = Settings::default().max_players as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_PLAYERS as i64))]
    max_players: u16,
    /// How fast each player's lines are passed on; faster ones wait
    #[arg(long, value_name = "LINES_A_SECOND", default_value_t = Settings::default().chat_rate, value_parser = positive)]
    chat_rate: f64,
    /// Arm the players, who can then hurt each other, and wake the level's enemies
    #[arg(long)]
    combat: bool,
    #[command(flatten)]
    password: Password,
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| *number > 0.0 && *number <= 1e9)
        .ok_or("it must be a number above 0")
}

pub(super) fn run(args: &Args, load: Loader) -> Result<(), String> {
    let address = resolve(&args.bind)?;
    let hosted = load(args.level.as_deref(), &args.textures, args.combat)
        .ok_or("there is no level to serve")?;
    let name = crate::text::plain(&hosted.name);
    let settings = Settings {
        max_players: args.max_players.into(),
        chat_rate: args.chat_rate,
        password: args.password.get(),
    };
    let failed = |cause| format!("cannot serve at {address}: {cause}");
    let relay = Relay::bind(address, hosted, settings, Instant::now()).map_err(failed)?;
    let stop = stop_flag()?;

    let address = relay.address().map_err(failed)?;
    tell(format_args!("serving {name}, listening on {address}"));
    if address.ip().is_loopback() {
        tell(format_args!(
            "only this machine can join; to let others in, use --bind 0.0.0.0:{}",
            address.port()
        ));
    }
    relay.run(&stop, tell).map_err(failed)?;
    tell("stopped");
    Ok(())
}
