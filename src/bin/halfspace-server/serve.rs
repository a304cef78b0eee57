//! `halfspace-server`: run a relay until Ctrl-C.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use formats::Log;
use halfspace::cli::library::Library;
use halfspace::cli::watch::{Stamp, Watch};
use halfspace::cli::{Password, SearchArgs, host, print_log};
use server::net::{Server, Website, resolve};
use server::relay::MAX_PLAYERS;
use server::{Hosted, Settings};

use super::{invitation, stop_flag, tell};

#[derive(clap::Args, Clone)]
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
    /// Serve this page too, as `cargo web` builds it, so that browsers join by a link
    #[arg(long, value_name = "SITE_FOLDER")]
    web: Option<PathBuf>,
    /// Where a proxy offers the page, such as https://example.org; may be given more than once
    #[arg(long, value_name = "URL", requires = "web")]
    web_origin: Vec<String>,
    #[command(flatten)]
    password: Password,
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| *number > 0.0 && *number <= 1e9)
        .ok_or("it must be a number above 0")
}

pub(super) fn run(args: &Args) -> Result<(), String> {
    let address = resolve(&args.bind)?;
    if let Some(folder) = &args.web
        && !folder.join("index.html").is_file()
    {
        let help =
            "give `site` from the release archive, or target/site after `cargo web --no-serve`";
        return Err(format!("{} has no index.html\n  help: {help}", folder.display()));
    }
    let (hosted, watch) = load(args).ok_or("there is no level to serve")?;
    let name = server::text::plain(&hosted.name);
    let mut settings = Settings::default();
    settings.max_players = args.max_players.into();
    settings.chat_rate = args.chat_rate;
    settings.password = args.password.get();
    let failed = |cause| format!("cannot serve at {address}: {cause}");
    let website =
        args.web.clone().map(|folder| Website { folder, origins: args.web_origin.clone() });
    let server = Server::bind(address, hosted, settings, website, Instant::now());
    let (mut server, stop) = (server.map_err(failed)?, stop_flag()?);

    let address = server.address().map_err(failed)?;
    tell(format_args!("serving {name}, listening on {address}"));
    if address.ip().is_loopback() {
        tell(format_args!(
            "only this machine can join; to let others in, use --bind 0.0.0.0:{}",
            address.port()
        ));
    }
    if args.web.is_some() {
        let links = [args.web_origin.clone(), invitation::links(address)].concat();
        if let Some(link) = links.first() {
            tell(invitation::qr_code(link));
        }
        tell(format_args!("visitors open {}", links.join(" or ")));
    }
    tell(format_args!("to be the host, say this in the chat: {}", server.relay.host_line()));

    let saved_levels = follow(args.clone(), watch);
    while !stop.load(Ordering::Relaxed) {
        for notice in server.serve().map_err(failed)? {
            tell(notice);
        }
        if let Ok(hosted) = saved_levels.try_recv() {
            match server.relay.change_level(hosted) {
                Ok(()) => tell(format_args!("{name} was saved, and is served anew")),
                Err(why) => tell(format_args!("error: {why}")),
            }
        }
    }
    drop(server);
    tell("stopped");
    Ok(())
}

/// Loads or compiles the level, and prints what there is to say of it.
fn load(args: &Args) -> Option<(Hosted, Watch)> {
    let library = Library::new(halfspace::BUILTIN, SearchArgs::with_textures(&args.textures));
    let (source, mut log) = (library.find(args.level.clone()), Log::default());
    let loaded = library.open(&source, false, &(), &mut log).and_then(|(loaded, files)| {
        let obstacles = args.combat.then_some(loaded.scenery.obstacles);
        let watch = Watch::new(files.iter().map(|path| Stamp::of(path)).collect());
        Ok((host::hosted(source.name(), loaded.level, obstacles)?, watch))
    });
    let loaded = loaded.map_err(|error| log.push(error)).ok();
    print_log(&log, false);
    loaded
}

/// The level again, each time that one of its files is saved. One that fails leaves the old in play.
fn follow(args: Args, mut watch: Watch) -> Receiver<Hosted> {
    let (sender, levels) = mpsc::sync_channel(1);
    std::thread::spawn(move || {
        while !watch.read.is_empty() {
            std::thread::sleep(Duration::from_millis(100));
            if !watch.has_changed() {
                continue;
            }
            watch.read = watch.look();
            let Some((hosted, files)) = load(&args) else { continue };
            // A file that was saved again during the compile must still count as changed.
            let paths =
                |watch: &Watch| watch.read.iter().map(|it| it.path.clone()).collect::<Vec<_>>();
            if paths(&files) != paths(&watch) {
                watch = files;
            }
            if sender.send(hosted).is_err() {
                return;
            }
        }
    });
    levels
}
