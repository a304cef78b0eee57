mod cave;

use world::{ClusterSet, DPlane, Portal};

use self::cave::{Cave, Cuts};
use super::*;

const QUALITIES: [VisQuality; 2] = [VisQuality::Fast, VisQuality::Full];

fn rows(sets: &Visibility) -> Vec<ClusterSet> {
    (0..sets.clusters() as u32).map(|cluster| sets.row(cluster)).collect()
}

fn pvs(graph: &PortalGraph, quality: VisQuality) -> Vec<ClusterSet> {
    rows(&compute(graph, quality, &()).unwrap())
}

fn pairs(rows: &[ClusterSet]) -> usize {
    rows.iter().map(ClusterSet::count).sum()
}

fn seen_by_sight_lines(cave: &Cave, lines: usize) -> Vec<ClusterSet> {
    let clusters = cave.graph.clusters as usize;
    let mut seen = vec![ClusterSet::new(clusters); clusters];
    cave.sight_lines(lines, |run| {
        run.iter().for_each(|&a| run.iter().for_each(|&b| seen[a as usize].insert(b)));
    });
    seen
}

fn check_nothing_in_sight_is_hidden(cuts: Cuts) {
    for seed in 0..SEEDS {
        // Far from the origin, `f32` is coarser than the thinnest leaves.
        let origin = DVec3::splat(if seed % 2 == 0 { -1024.0 } else { 30720.0 });
        let cave = Cave::new(seed, cuts, 9, origin);
        let seen = seen_by_sight_lines(&cave, 20_000);
        for quality in QUALITIES {
            for (a, (seen, row)) in seen.iter().zip(pvs(&cave.graph, quality)).enumerate() {
                let hidden = seen.iter().find(|&b| !row.contains(b));
                assert_eq!(hidden, None, "hidden from {a}: {cuts:?}, seed {seed}, {quality:?}");
            }
        }
    }
}

const SEEDS: u64 = 2;

#[test]
fn nothing_in_sight_is_hidden_on_a_grid() {
    check_nothing_in_sight_is_hidden(Cuts::Grid);
}

#[test]
fn nothing_in_sight_is_hidden_among_angled_walls() {
    check_nothing_in_sight_is_hidden(Cuts::Upright);
}

#[test]
fn nothing_in_sight_is_hidden_among_rocks() {
    check_nothing_in_sight_is_hidden(Cuts::Anyhow);
}

#[test]
fn nothing_in_sight_is_hidden_by_thin_leaves_or_tiny_portals() {
    check_nothing_in_sight_is_hidden(Cuts::Slivers);
}

#[test]
fn little_is_shown_that_no_sight_line_finds() {
    for (cuts, allowed) in [(Cuts::Grid, 1.35), (Cuts::Upright, 1.48)] {
        let cave = Cave::new(1, cuts, 7, DVec3::ZERO);
        let seen = pairs(&seen_by_sight_lines(&cave, 200_000));
        let [fast, full] = QUALITIES.map(|quality| pairs(&pvs(&cave.graph, quality)));
        assert!(full < fast && (full as f64) < seen as f64 * allowed, "{cuts:?}: {full}, {seen}");
    }
}

#[test]
fn the_fast_flow_agrees_with_the_classic_one() {
    for (cuts, allowed) in [(Cuts::Grid, 1.05), (Cuts::Upright, 1.15), (Cuts::Anyhow, 1.2)] {
        let cave = Cave::new(1, cuts, 6, DVec3::ZERO);
        let (classic, fast) = (classic::pvs(&cave.graph), pvs(&cave.graph, VisQuality::Full));
        for (seen, row) in seen_by_sight_lines(&cave, 20_000).iter().zip(&classic) {
            assert!(seen.iter().all(|cluster| row.contains(cluster)), "{cuts:?}");
        }
        // The classic flow is not exact either, so the fast one may do without a few of its pairs.
        let rows = classic.iter().zip(&fast);
        let spared: usize = rows.map(|(a, b)| a.iter().filter(|&it| !b.contains(it)).count()).sum();
        let (classic, fast) = (pairs(&classic), pairs(&fast));
        assert!(spared * 50 <= classic, "{cuts:?}: {spared} of {classic}");
        assert!(fast as f64 <= classic as f64 * allowed, "{cuts:?}: {fast}, {classic}");
    }
}

#[test]
fn a_level_that_is_built_askew_shows_no_more() {
    let mut graph = Cave::new(1, Cuts::Grid, 9, DVec3::ZERO).graph;
    let square = pairs(&pvs(&graph, VisQuality::Full));
    let turn = DMat3::from_rotation_z(0.4);
    for portal in &mut graph.portals {
        portal.plane.normal = turn * portal.plane.normal;
        portal.winding = portal.winding.iter().map(|&point| turn * point).collect();
    }
    let askew = pairs(&pvs(&graph, VisQuality::Full));
    assert!(askew.abs_diff(square) < square / 100, "{askew}, {square}");
}

#[test]
fn threads_and_simd_do_not_change_the_result() {
    let graph = Cave::new(2, Cuts::Anyhow, 9, DVec3::ZERO).graph;
    let with = |threads, level| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Solver::new(&graph, Effort::FULL, level, &()).run())
    };
    assert_eq!(with(1, Level::baseline()), with(3, Level::new()));
}

/// Rooms in a row along x, 64 long, with a door 16 wide at `door(n)` between room `n` and the next.
fn corridor(rooms: u32, door: impl Fn(u32) -> f64) -> PortalGraph {
    let portal = |n: u32| {
        let (x, y) = (f64::from(n) * 64.0, door(n));
        let corners = [(y, 0.0), (y, 64.0), (y + 16.0, 64.0), (y + 16.0, 0.0)];
        let winding = corners.into_iter().map(|(y, z)| DVec3::new(x, y, z)).collect();
        Portal { clusters: [n + 1, n], plane: DPlane::new(DVec3::X, x), winding }
    };
    PortalGraph { clusters: rooms, portals: (0..rooms - 1).map(portal).collect() }
}

#[test]
fn a_long_straight_corridor_is_seen_from_end_to_end() {
    assert_eq!(pairs(&pvs(&corridor(1000, |_| 0.0), VisQuality::Full)), 1000 * 1000);
}

#[test]
fn staggered_doors_show_two_rooms_each_way() {
    let rows = pvs(&corridor(20_000, |n| f64::from(n % 2) * 48.0), VisQuality::Full);
    for (room, row) in (0..19_998u32).zip(&rows) {
        assert!(row.iter().eq(room.saturating_sub(2)..=room + 2), "room {room}");
    }
}

#[test]
fn clusters_with_no_portals_see_themselves() {
    assert!(pvs(&PortalGraph::default(), VisQuality::Full).is_empty());
    let rows = pvs(&PortalGraph { clusters: 70, portals: Vec::new() }, VisQuality::Full);
    assert!((0..70).all(|cluster| rows[cluster as usize].iter().eq([cluster])));
}

#[test]
fn what_is_heard_is_what_is_seen_from_what_is_seen() {
    let graph = Cave::new(3, Cuts::Grid, 10, DVec3::ZERO).graph;
    let visibility = compute(&graph, VisQuality::Full, &()).unwrap();
    let seen = rows(&visibility);
    for (row, heard) in seen.iter().zip(rows(&hearing(&visibility))) {
        let mut expected = row.clone();
        row.iter().for_each(|cluster| expected.union_with(&seen[cluster as usize]));
        assert_eq!(heard, expected);
    }
}
