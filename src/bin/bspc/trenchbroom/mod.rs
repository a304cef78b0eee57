//! `bspc trenchbroom`

mod config;

use std::env;
use std::path::{Path, PathBuf};

use formats::{Diagnostic, Log, file, text};
use halfspace::cli::{output, terminal};
use serde_json::{Value, json};

use config::{GAME, PROFILES};

const EXAMPLES: &str = "\
Examples:
  bspc trenchbroom                    add Halfspace to the editor's games
  bspc trenchbroom --add-to Quake     compile your Quake maps with bspc

Close TrenchBroom first: it reads these files when it starts.";

/// Set up TrenchBroom: a game configuration, entities, textures and compile profiles
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// TrenchBroom's `games` folder [default: the one in your user data]
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
    /// Only add compile profiles, beside your own, to a game that TrenchBroom comes with
    #[arg(long, value_name = "GAME", value_parser = ["Quake", "Quake2"], conflicts_with = "force")]
    add_to: Option<String>,
    /// Replace files that differ, such as those that you have edited
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let games = args.dir.clone().or_else(games_folder);
    let games = games.and_then(|games| std::path::absolute(games).ok()).ok_or_else(|| {
        Diagnostic::error("no-home", "TrenchBroom's folder cannot be found")
            .with_help("give its `games` folder with --dir")
    })?;
    let bspc = env::current_exe().unwrap_or_else(|_| "bspc".into());
    if let Some(game) = &args.add_to {
        let path = games.join(game).join(PROFILES);
        let added = add_profiles(&path, &bspc, game, log)?;
        let added = formats::words::counted(added, "compile profile");
        return terminal::print(&format!("added {added} to {}\n", path.display()));
    }

    let folder = games.join(GAME);
    for (name, bytes) in config::files(&folder, &bspc) {
        let path = folder.join(name);
        if args.force || !output::is_somebodys_work(&path)? {
            output::write(&path, &bytes, log)?;
        } else if file::read(&path)? != bytes {
            let message = format!("{name} is kept as it is, though it differs from this version's");
            let help = "--force replaces it, and keeps yours under another name";
            log.push(Diagnostic::warning("file-kept", message).in_file(&path).with_help(help));
        }
    }
    terminal::print(&format!(
        "{GAME} is set up in {}\nStart TrenchBroom, choose New map, and pick {GAME}.\n",
        folder.display()
    ))
}

fn games_folder() -> Option<PathBuf> {
    let data = if cfg!(windows) {
        PathBuf::from(env::var_os("APPDATA")?).join("TrenchBroom")
    } else if cfg!(target_os = "macos") {
        env::home_dir()?.join("Library/Application Support/TrenchBroom")
    } else {
        env::home_dir()?.join(".TrenchBroom")
    };
    Some(data.join("games"))
}

/// Adds those of our profiles that the file lacks, and says how many that was.
fn add_profiles(path: &Path, bspc: &Path, game: &str, log: &mut Log) -> Result<usize, Diagnostic> {
    let mut config = if path.exists() {
        serde_json::from_str(&text::read(&file::read(path)?)).unwrap_or_default()
    } else {
        json!({"version": 1, "profiles": []})
    };
    let profiles = config.get_mut("profiles").and_then(Value::as_array_mut).ok_or_else(|| {
        Diagnostic::error("bad-profiles", "this file is not plain JSON, so it is left as it is")
            .in_file(path)
            .with_help(
                "add a profile in the editor: docs/mapping/compiling.md gives its parameters",
            )
    })?;
    let mut ours = config::added_profiles(bspc, if game == "Quake" { "quake1" } else { "quake2" });
    ours.retain(|ours| profiles.iter().all(|known| known["name"] != ours["name"]));
    let added = ours.len();
    profiles.extend(ours);
    if added > 0 {
        output::update(path, format!("{config:#}\n").as_bytes(), log)?;
    }
    Ok(added)
}
