//! Portal files, which editors draw and other compilers' `vis` reads.

use std::fmt::Write;

use glam::DVec3;
use world::{DPlane, Portal, PortalGraph, Winding};

use crate::{Diagnostic, text};

/// A PVS of this many clusters would already take 128 GiB.
const MAX_CLUSTERS: u32 = 1 << 20;

/// Reads PRT1, PRT2 or PRT1-AM. A portal with no area is left out.
pub fn read(bytes: &[u8]) -> Result<PortalGraph, Diagnostic> {
    Ok(read_with_leaves(bytes)?.0)
}

/// Also gives the cluster of each of a Quake 1 world's leaves. In PRT1 each is one of its own.
pub fn read_with_leaves(bytes: &[u8]) -> Result<(PortalGraph, Vec<u32>), Diagnostic> {
    let text = text::read(bytes);
    let lines = (1..).zip(text.lines());
    let mut lines = lines.filter(|(_, line)| !line.trim().is_empty());
    let error = |message: &str| Diagnostic::error("bad-prt", message);
    // How many numbers the header has, and which of them count the clusters and the portals.
    let kind = lines.next().map(|(_, line)| line.trim());
    let (len, clusters, portals) = match kind {
        Some("PRT1") => (2, 0, 1),
        Some("PRT2") => (3, 1, 2),
        Some("PRT1-AM") => (3, 0, 1),
        _ => return Err(error("this is not a portal file: it does not start with PRT1 or PRT2")),
    };
    let mut next = || lines.next().ok_or_else(|| error("the portal file ends too soon"));
    let mut header = Vec::new();
    for _ in 0..len {
        let (number, line) = next()?;
        header.push(line.trim().parse().map_err(|_| error("expected a count").at_line(number))?);
    }

    let mut graph = PortalGraph { clusters: header[clusters], portals: Vec::new() };
    if graph.clusters > MAX_CLUSTERS {
        return Err(error(&format!("there are more clusters than the limit of {MAX_CLUSTERS}")));
    }
    for _ in 0..header[portals] {
        let (number, line) = next()?;
        let (clusters, winding) = read_portal(line, graph.clusters).ok_or_else(|| {
            error("expected a portal: a count of points, two clusters, the points").at_line(number)
        })?;
        if let Some(normal) = winding.area_vector().try_normalize() {
            let plane = DPlane::new(normal, normal.dot(winding.center()));
            graph.portals.push(Portal { clusters, plane, winding });
        }
    }
    let numbers = lines.flat_map(|(_, line)| line.split_whitespace());
    let numbers = numbers.map_while(|word| word.parse::<i64>().ok());
    let of_leaves: Vec<u32> = match kind {
        // Each cluster's leaves, and then -1.
        Some("PRT2") => {
            let mut cluster = 0;
            let mut pairs = Vec::new();
            numbers
                .for_each(|leaf| if leaf < 0 { cluster += 1 } else { pairs.push((leaf, cluster)) });
            pairs.sort_unstable();
            pairs.into_iter().map(|(_, cluster)| cluster).collect()
        }
        Some("PRT1-AM") => numbers.map(|cluster| cluster as u32).collect(),
        _ => (0..graph.clusters).collect(),
    };
    if of_leaves.iter().any(|&cluster| cluster >= graph.clusters) {
        return Err(error("a leaf is in a cluster that is not there"));
    }
    Ok((graph, of_leaves))
}

fn read_portal(line: &str, clusters: u32) -> Option<([u32; 2], Winding)> {
    let mut words = line.split([' ', '\t', '(', ')']).filter(|word| !word.is_empty());
    let points: u32 = words.next()?.parse().ok()?;
    let mut cluster = || words.next()?.parse().ok().filter(|&cluster| cluster < clusters);
    let between = [cluster()?, cluster()?];
    let mut number = || words.next()?.parse().ok().filter(|number: &f64| number.is_finite());
    let points = (0..points).map(|_| Some(DVec3::new(number()?, number()?, number()?)));
    Some((between, points.collect::<Option<_>>()?))
}

/// Writes PRT1, with clusters where it has leaves.
pub fn write(graph: &PortalGraph) -> Vec<u8> {
    with_portals(format!("PRT1\n{}\n{}\n", graph.clusters, graph.portals.len()), graph).into_bytes()
}

/// Writes what another compiler's `vis` needs for a Quake 1 level: PRT2, with the cluster of each of
/// the world's leaves, or PRT1 if that says as much. A leaf that is in no cluster gets its own.
pub fn write_with_leaves(graph: &PortalGraph, of_leaves: &[Option<u32>]) -> Vec<u8> {
    if of_leaves.iter().copied().eq((0..graph.clusters).map(Some)) {
        return write(graph);
    }
    let mut members = vec![Vec::new(); graph.clusters as usize];
    for (leaf, cluster) in of_leaves.iter().enumerate() {
        match cluster.and_then(|cluster| members.get_mut(cluster as usize)) {
            Some(members) => members.push(leaf),
            None => members.push(vec![leaf]),
        }
    }
    let header = format!("PRT2\n{}\n{}\n{}\n", of_leaves.len(), members.len(), graph.portals.len());
    let mut text = with_portals(header, graph);
    for leaves in members {
        leaves.iter().for_each(|leaf| _ = write!(text, "{leaf} "));
        text.push_str("-1\n");
    }
    text.into_bytes()
}

fn with_portals(mut text: String, graph: &PortalGraph) -> String {
    for Portal { clusters: [front, back], winding, .. } in &graph.portals {
        _ = write!(text, "{} {front} {back}", winding.len());
        for &point in winding.iter() {
            // Six decimals at most, and no -0.
            let DVec3 { x, y, z } = (point * 1e6).round() / 1e6 + 0.0;
            _ = write!(text, " ({x} {y} {z} )");
        }
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOOR: &str = "4 1 0 (8 0 0 ) (8 0 64.5 ) (8 32 64.5 ) (8 32 0 )\n";

    #[test]
    fn the_first_cluster_is_on_the_side_from_which_the_points_run_clockwise() {
        let graph = read(format!("PRT2\r\n5\r\n2\r\n1\r\n{DOOR}0 1 -1\n2 3 4 -1\n").as_bytes());
        let graph = graph.unwrap();
        assert_eq!((graph.clusters, graph.portals[0].clusters), (2, [1, 0]));
        assert_eq!(graph.portals[0].plane, DPlane::new(DVec3::X, 8.0));
        assert_eq!(write(&graph), format!("PRT1\n2\n1\n{DOOR}").as_bytes());
    }

    #[test]
    fn a_cluster_that_is_not_there_is_refused_with_its_line() {
        assert_eq!(read(format!("PRT1\n1\n1\n{DOOR}").as_bytes()).unwrap_err().line, Some(4));
        assert!(read(b"PRT1\n2\n4000000000\n").is_err());
    }
}
