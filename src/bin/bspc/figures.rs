//! The figures of a level, which `info` and the report of a compile both give.

use std::fmt::Write;

use formats::bsp::{Format, Limit, Size};
use serde_json::{Value, json};
use world::{ClusterSet, Contents, Game, Leaf, Level};

/// Past this many pairs of clusters, the means are taken from a sample of the rows.
const MAX_PAIRS: usize = 1 << 30;

pub fn of_level(level: &Level, format: Format) -> Value {
    let [mean_visible_leaves, mean_visible_faces] = mean_visible(level);
    let bounds = level.world().bounds;
    json!({
        "format": format.to_string(),
        "game": game_name(level.game),
        "title": level.entities.first().and_then(|world| world.get("message")),
        "entities": level.entities.len(),
        "models": level.models.len(),
        "faces": level.faces.len(),
        "vertices": level.vertices.len(),
        "nodes": level.nodes.len(),
        "leaves": level.leaves.len(),
        "open_leaves": open_leaves(level).count(),
        "clusters": level.visibility.as_ref().map_or(0, |it| it.clusters()),
        "mean_visible_leaves": mean_visible_leaves,
        "mean_visible_faces": mean_visible_faces,
        "clip_nodes": level.clip_nodes.len(),
        "brushes": level.brushes.len(),
        "areas": level.areas.len().saturating_sub(1),
        "textures": level.textures.len(),
        "luxels": level.luxels.len(),
        "min": bounds.min.to_array(),
        "max": bounds.max.to_array(),
    })
}

/// The leaves that an eye can be in, each with its cluster. A Quake 1 file has a row of the PVS for
/// the inside of the sky too, which compilers fill as they please.
fn open_leaves(level: &Level) -> impl Iterator<Item = (usize, &Leaf)> {
    let leaves = level.leaves.iter().filter(|leaf| !leaf.contents.contains(Contents::SKY));
    leaves.filter_map(|leaf| Some((leaf.cluster? as usize, leaf)))
}

pub fn game_name(game: Game) -> &'static str {
    game.target().name
}

/// The leaves and the faces in the PVS, as a mean over the leaves that have one.
fn mean_visible(level: &Level) -> [f64; 2] {
    let open = || open_leaves(level);
    let Some(visibility) = &level.visibility else {
        return [open().count(), level.world().faces.len()].map(|all| all as f64);
    };
    let clusters = visibility.clusters();
    let mut members = vec![Vec::new(); clusters];
    open().for_each(|(cluster, leaf)| members[cluster].push(leaf));

    let (mut sums, mut weight) = ([0; 2], 0);
    let (mut row, mut last_seen_from) =
        (ClusterSet::default(), vec![usize::MAX; level.faces.len()]);
    let pairs = clusters.saturating_mul(level.leaves.len() + level.leaf_faces.len());
    for (cluster, own) in members.iter().enumerate().step_by(1 + pairs / MAX_PAIRS) {
        visibility.row_into(cluster as u32, &mut row);
        for leaf in row.iter().flat_map(|seen| &members[seen as usize]) {
            sums[0] += own.len();
            for face in &level.leaf_faces[leaf.faces] {
                let last = std::mem::replace(&mut last_seen_from[face.index()], cluster);
                sums[1] += if last == cluster { 0 } else { own.len() };
            }
        }
        weight += own.len();
    }
    sums.map(|sum| (10.0 * sum as f64 / weight.max(1) as f64).round() / 10.0)
}

/// A table of how much of each limit is used, in the game's smaller format and in id's engine.
pub fn limits_table(limits: &[Limit], game: Game) -> String {
    let format = Format::of(game, Size::Smallest).map_or(String::new(), |it| format!("of {it}"));
    let engine = format!("of {}", game.target().title);
    let mut table = format!("  {:14}{:>9}{format:>11}{engine:>12}\n", "limit", "used");
    for Limit { name, used, format, engine, .. } in limits {
        let share = |most: &Option<usize>| {
            most.map_or("-".into(), |most| format!("{:.0}%", 100.0 * *used as f64 / most as f64))
        };
        _ = writeln!(table, "  {name:14}{used:>9}{:>11}{:>12}", share(format), share(engine));
    }
    table
}
