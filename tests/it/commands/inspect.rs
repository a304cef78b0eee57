use std::process::Stdio;

use formats::{Log, bsp};
use glam::Vec3;
use world::{Child, Id, Level, LevelData, Span};

use super::{Workspace, cuboid, room};

type Fault = fn(&mut LevelData);

fn first_corners(level: &mut LevelData) -> &mut [Id<Vec3>] {
    let corners = level.faces[Id::new(0)].corners.range();
    &mut (*level.corners)[corners]
}

/// Puts one more corner in the first face's first edge, `depth` of the way to its centre.
fn add_corner(level: &mut LevelData, depth: f32) {
    let mut corners = first_corners(level).to_vec();
    let points: Vec<Vec3> = corners.iter().map(|&corner| level.vertices[corner]).collect();
    let center = points.iter().sum::<Vec3>() / points.len() as f32;
    corners.insert(1, level.vertices.push(points[0].midpoint(points[1]).lerp(center, depth)));
    level.faces[Id::new(0)].corners = level.corners.push_all(corners);
}

#[test]
fn check_finds_each_kind_of_fault() {
    let mut map = room();
    map.entities[0].brushes.push(cuboid([-16, 32, 0], [16, 64, 128], "brick"));
    let workspace = Workspace::with(&map);
    workspace.run("compile room.map --light none", 0);
    let whole = workspace.level("room.bsp");
    assert_eq!(bspc::check(&whole).len(), 0);

    let faults: [(&str, Fault); 12] = [
        ("face-backwards", |level| first_corners(level).reverse()),
        ("face-not-convex", |level| add_corner(level, 0.5)),
        ("t-junction", |level| add_corner(level, 0.0)),
        ("face-off-plane", |level| level.vertices[Id::new(0)] += 4.0),
        ("face-off-node", |level| level.faces.swap(0, 5)),
        ("bad-extents", |level| level.surfaces.iter_mut().for_each(|it| it.axes[0] *= 100.0)),
        ("no-such-model", |level| level.entities[3].set("model", "*2")),
        ("face-not-listed", |level| level.leaves.iter_mut().for_each(|it| it.faces = Span::EMPTY)),
        ("leaf-outside-box", |level| level.leaves.iter_mut().for_each(|it| it.bounds.max -= 99.0)),
        ("face-outside-cell", |level| {
            let has_branch = |node: &&mut world::Node| {
                node.children.iter().any(|it| matches!(it, Child::Node(_)))
            };
            level.nodes.iter_mut().filter(has_branch).for_each(|node| node.children.reverse());
        }),
        ("blind-cluster", |level| level.visibility.as_mut().unwrap().packed.fill(0)),
        ("pvs-hides", |level| {
            let clusters = level.visibility.take().unwrap().clusters();
            for cluster in 0..clusters as u32 {
                let mut row = world::ClusterSet::new(clusters);
                row.insert(cluster);
                level.visibility.get_or_insert_default().push(&row);
            }
        }),
    ];
    for (code, fault) in faults {
        let mut level = whole.clone().into_data();
        fault(&mut level);
        let level = Level::new(level).unwrap();
        let log = bspc::check(&level);
        assert!(log.iter().any(|message| message.code == code), "{code}: {log:?}");
        if code == "face-backwards" {
            let written = bsp::write(&level, bsp::Size::Smallest, &mut Log::default()).unwrap();
            workspace.write("bad.bsp", written.bsp);
            assert!(workspace.run("check bad.bsp", 1).stderr.contains("wound the wrong way"));
        }
    }
}

#[test]
fn no_box_needs_to_hold_the_inside_of_the_sky() {
    let mut map = room();
    map.entities[0].brushes[5] = cuboid([-144, -144, 128], [144, 144, 192], "sky");
    let workspace = Workspace::with(&map);
    workspace.run("compile room.map --light none --target quake1", 0);
    assert_eq!(workspace.run("check room.bsp", 0).stderr, "");
}

#[test]
fn info_counts_what_a_map_holds() {
    let stdout = Workspace::with(&room()).run("info room.map --json", 0).stdout;
    let info: serde_json::Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!([&info["brushes"], &info["faces"], &info["classes"]["light"]], [7, 42, 1]);
}

#[test]
fn a_closed_stdout_is_no_failure() {
    let workspace = Workspace::with(&room());
    for line in ["compile room.map", "info room.bsp", "check room.bsp", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = workspace.command(line).stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert!(status.success(), "{line}");
    }
}
