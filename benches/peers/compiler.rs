//! `bspc compile` against ericw-tools' qbsp, vis and light, all with default flags.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use formats::map::Map;
use formats::search::Builtin;
use serde_json::Value;

use crate::run::{self, Cost, bspc, name_of};
use crate::{Args, Result, maps, table};

/// Within the corpus: a folder of maps, and the folder of their WADs.
const COLLECTIONS: [(&str, &str); 2] =
    [("quake", "quake/gfx"), ("librequake/maps", "librequake/wads")];

/// The peer's time grows very steeply with this.
const HILLS_SIDE: u32 = 12;

/// Times the size, and rooms each way.
const GROWTH: [(u32, u32, u32); 3] = [(1, 10, 10), (3, 15, 20), (10, 25, 40)];

/// The keys of `bspc info --json` that are compared.
const QUALITY: [&str; 5] =
    ["faces", "open_leaves", "mean_visible_leaves", "mean_visible_faces", "luxels"];

/// How both compilers did on one map.
struct Contest {
    name: String,
    in_corpus: bool,
    /// qbsp, vis and light.
    peer: [Cost; 3],
    ours: Cost,
    ours_fast: Cost,
    /// What `bspc info` says of the peer's level, and of ours.
    levels: [Value; 2],
}

impl Contest {
    fn peer(&self) -> Cost {
        self.peer[0] + self.peer[1] + self.peer[2]
    }

    /// The whole compile by the clock and by CPU time, and the edit loop by the clock.
    fn ratios(&self) -> [f64; 3] {
        let peer = self.peer();
        [
            peer.seconds / self.ours.seconds,
            peer.cpu_seconds / self.ours.cpu_seconds,
            peer.seconds / self.ours_fast.seconds,
        ]
    }
}

pub fn compare(args: &Args, ericw: &Path) -> Result {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    run::output(bspc(), &[&"texture", &"--builtin", &"-o", &scratch.join(Builtin::WAD)])?;

    let mut contests = Vec::new();
    for (maps, wads) in
        args.corpus.iter().flat_map(|at| COLLECTIONS.map(|(a, b)| (at.join(a), at.join(b))))
    {
        for source in maps_in(&maps)?.into_iter().filter(|path| args.wants(&name_of(path))) {
            let map = copy_with_wads(&source, &wads.canonicalize()?, scratch)?;
            contests.push(contest(&map, true, ericw, args.turns)?);
        }
    }
    if args.wants("hills") {
        let map = save(&maps::hills(HILLS_SIDE), "hills", scratch)?;
        contests.push(contest(&map, false, ericw, args.turns)?);
    }
    if !contests.is_empty() {
        print_speed(&contests);
        print_quality(&contests);
    }
    if args.wants("rooms") {
        print_growth(scratch, args.turns)?;
    }
    Ok(())
}

fn maps_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
    let paths = entries.flatten().map(|entry| entry.path());
    let mut maps: Vec<_> = paths.filter(|path| path.extension() == Some("map".as_ref())).collect();
    maps.sort();
    Ok(maps)
}

/// Copies a map, with its `wad` key turned to the folder where the WADs really are. Without its
/// textures, the peer would know no sky and no glowing faces.
fn copy_with_wads(source: &Path, wads: &Path, scratch: &Path) -> Result<PathBuf> {
    let relocate = |wad: &str| {
        let name = wad.rsplit(['/', '\\']).next().unwrap_or(wad);
        wads.join(name).display().to_string()
    };
    let mut copy = Vec::new();
    for line in fs::read(source)?.split_inclusive(|&byte| byte == b'\n') {
        match str::from_utf8(line).ok().and_then(|line| line.trim().strip_prefix("\"wad\"")) {
            Some(list) => {
                let list: Vec<_> = list.trim().trim_matches('"').split(';').map(relocate).collect();
                copy.extend(format!("\"wad\" \"{}\"\n", list.join(";")).bytes());
            }
            None => copy.extend(line),
        }
    }
    let path = scratch.join(source.file_name().unwrap_or_default());
    fs::write(&path, copy)?;
    Ok(path)
}

fn save(map: &Map, name: &str, scratch: &Path) -> Result<PathBuf> {
    let path = scratch.join(name).with_extension("map");
    fs::write(&path, map.to_text())?;
    Ok(path)
}

fn compile(map: &Path, level: &Path, flags: &[&dyn AsRef<OsStr>]) -> Result<Cost> {
    let args: [&dyn AsRef<OsStr>; 4] = [&"compile", &map, &"-o", &level];
    run::timed(bspc(), &[&args, flags].concat())
}

fn contest(map: &Path, in_corpus: bool, ericw: &Path, turns: u32) -> Result<Contest> {
    let name = name_of(map);
    let [theirs, mine] =
        ["peer", "ours"].map(|who| map.with_file_name(format!("{name}-{who}.bsp")));
    let (mut peer, mut ours, mut ours_fast) = ([Cost::WORST; 3], Cost::WORST, Cost::WORST);
    for turn in 1..=turns {
        eprintln!("{name}, turn {turn}");
        peer[0] = peer[0].best(run::timed(&ericw.join("qbsp"), &[&map, &theirs])?);
        peer[1] = peer[1].best(run::timed(&ericw.join("vis"), &[&theirs])?);
        peer[2] = peer[2].best(run::timed(&ericw.join("light"), &[&theirs])?);
        ours_fast = ours_fast.best(compile(map, &mine, &[&"--vis=fast", &"--light=fast"])?);
        ours = ours.best(compile(map, &mine, &[])?);
    }
    let info = |level: &Path| -> Result<Value> {
        Ok(serde_json::from_str(&run::output(bspc(), &[&"info", &level, &"--json"])?)?)
    };
    Ok(Contest { name, in_corpus, peer, ours, ours_fast, levels: [info(&theirs)?, info(&mine)?] })
}

fn print_speed(contests: &[Contest]) {
    let row = |it: &Contest| {
        let [whole, cpu, edit] = it.ratios();
        vec![
            it.name.clone(),
            it.peer.map(|cost| format!("{:.2}", cost.seconds)).join(" + "),
            format!("{:.3}", it.ours.seconds),
            format!("{whole:.1}"),
            format!("{cpu:.1}"),
            format!("{:.3}", it.ours_fast.seconds),
            format!("{edit:.1}"),
            format!("{:.0} / {:.0}", it.ours.peak_megabytes, it.peer().peak_megabytes),
        ]
    };
    let (corpus, others): (Vec<_>, Vec<_>) = contests.iter().partition(|it| it.in_corpus);
    let means = (!corpus.is_empty()).then(|| {
        let [whole, cpu, edit] = [0, 1, 2].map(|which| {
            format!("**{:.1}**", table::geometric_mean(corpus.iter().map(|it| it.ratios()[which])))
        });
        ["geometric mean", "", "", &whole, &cpu, "", &edit, ""].map(String::from).to_vec()
    });
    let heads = [
        "map",
        "qbsp + vis + light, s",
        "ours, s",
        "times as fast",
        "by CPU time",
        "edit loop, s",
        "times as fast",
        "peak MB, ours / peer",
    ];
    let rows = corpus.into_iter().map(row).chain(means).chain(others.into_iter().map(row));
    table::print("Speed", &heads, rows);
}

fn print_quality(contests: &[Contest]) {
    let row = |it: &Contest| {
        let figures = QUALITY.map(|key| {
            let [peer, ours] = it.levels.each_ref().map(|it| it[key].as_f64().unwrap_or(f64::NAN));
            format!("{ours:.0} ({:+.0}%)", 100.0 * (ours / peer - 1.0))
        });
        [it.name.clone()].into_iter().chain(figures).collect()
    };
    let heads = ["map", "faces", "leaves", "visible leaves", "visible faces", "luxels"];
    table::print(
        "Our levels, and how they differ from the peer's",
        &heads,
        contests.iter().map(row),
    );
}

fn print_growth(scratch: &Path, turns: u32) -> Result {
    let (level, report) = (scratch.join("rooms.bsp"), scratch.join("rooms.json"));
    let mut rows = Vec::new();
    for (times, across, along) in GROWTH {
        eprintln!("rooms, {times} times the size");
        let source = maps::rooms(across, along);
        let map = save(&source, "rooms", scratch)?;
        let (mut cost, mut vis) = (Cost::WORST, f64::MAX);
        for _ in 0..turns {
            cost = cost.best(compile(&map, &level, &[])?);
            // Apart, since the report's own figures take time and memory.
            compile(&map, &level, &[&"--report", &report])?;
            vis = vis.min(vis_seconds(&report)?);
        }
        rows.push(vec![
            times.to_string(),
            source.entities[0].brushes.len().to_string(),
            format!("{:.3}", cost.seconds - vis),
            format!("{vis:.3}"),
            format!("{:.0}", cost.peak_megabytes),
        ]);
    }
    table::print("Growth", &["size", "brushes", "outside vis, s", "vis, s", "peak MB"], rows);
    Ok(())
}

fn vis_seconds(report: &Path) -> Result<f64> {
    let report: Value = serde_json::from_slice(&fs::read(report)?)?;
    let vis = report["stages"].as_array().into_iter().flatten().find(|it| it["name"] == "vis");
    Ok(vis.and_then(|it| it["seconds"].as_f64()).ok_or("the report has no time for vis")?)
}
