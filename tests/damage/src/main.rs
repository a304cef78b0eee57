//! Writes the fuzzers' seeds, or the files of a sweep through the real programs.

mod absurd;

use std::path::Path;
use std::process::ExitCode;

use damage::targets::{self, asset, compile, level, model, plan, play, text};
use damage::{Case, room, spoil};
use formats::{Diagnostic, file};
use glam::DVec3;

const USAGE: &str = "\
usage: damage seeds FOLDER          the seeds of each fuzzer, in FOLDER/TARGET
       damage sweep FOLDER ROUNDS   damaged and absurd files, each case in a folder";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let done = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["seeds", folder] => write_seeds(folder.as_ref()),
        ["sweep", folder, rounds] if let Ok(rounds) = rounds.parse() => {
            write_sweep(folder.as_ref(), rounds)
        }
        _ => Err(Diagnostic::error("usage", "no such command").with_help(USAGE)),
    };
    done.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn write_seeds(folder: &Path) -> Result<(), Diagnostic> {
    for target in targets::ALL {
        for (number, case) in (target.seeds)().iter().enumerate() {
            file::write(&folder.join(format!("{}/seed-{number}", target.name)), &case.to_bytes())?;
        }
    }
    Ok(())
}

/// Each case has a numbered folder, where the file `first` names the one to open. What the commands
/// need besides is in `sound`.
fn write_sweep(folder: &Path, rounds: usize) -> Result<(), Diagnostic> {
    let write = |name: &str, case: Case| {
        case.files().try_for_each(|(file, bytes)| file::write(&folder.join(name).join(file), bytes))
    };
    let sound = Case::of("room.map", room_that_uses("")).with("it.keys", "0.5 forward shoot");
    write("sound", sound.with("plan.bmp", plan::seeds().remove(0).0.remove(0).1))?;

    let save = play::seeds().into_iter().flat_map(|case| case.0).find(|it| it.0 == "it.save");
    let kinds =
        [text::seeds, asset::seeds, model::seeds, level::seeds, compile::seeds, plan::seeds];
    let seeds = kinds.into_iter().flat_map(|seeds| seeds()).chain(save.map(|it| Case(vec![it])));
    let (mut cases, mut rng) = (absurd::cases(), fastrand::Rng::with_seed(1));
    // No command reads the settings without a window.
    for seed in seeds.filter(|seed| seed.0[0].0 != "it.settings") {
        for mut case in vec![seed; rounds] {
            spoil(&mut case, &mut rng);
            cases.push(case);
        }
    }
    cases.into_iter().enumerate().try_for_each(|(number, case)| {
        let first = case.0[0].0.clone();
        write(
            &format!("{number:04}"),
            case.with("uses.map", room_that_uses(&first)).with("first", first),
        )
    })
}

/// With a prop, or a speaker, of this name.
fn room_that_uses(name: &str) -> String {
    let mut map = room::shell(DVec3::splat(96.0), "brick");
    let (class, key) =
        if name.ends_with(".wav") { ("target_speaker", "noise") } else { ("misc_model", "model") };
    let mut user = room::point(class, DVec3::ZERO);
    user.keys.set(key, name);
    map.entities.push(user);
    map.to_text()
}
