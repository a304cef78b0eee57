//! Where the nodes and leaves of a tree go in its diagram.

/// Where one node or leaf goes in the picture of a tree.
#[derive(Clone, Copy)]
pub struct Spot<T> {
    pub item: T,
    /// From 0 at the left to 1 at the right.
    pub x: f32,
    pub depth: usize,
    /// The index of the spot above it.
    pub parent: Option<usize>,
}

/// Lays out a binary tree, parents first. `children` gives `None` for a leaf, and for a node that
/// is to be folded. Those are spread evenly, and each other node is midway between its children.
pub fn lay_out<T: Copy>(root: T, children: impl Fn(T) -> Option<[T; 2]>) -> Vec<Spot<T>> {
    let (mut spots, mut tips) = (Vec::new(), 0.0);
    let mut waiting = vec![Spot { item: root, x: 0.0, depth: 0, parent: None }];
    while let Some(mut spot) = waiting.pop() {
        let (depth, parent) = (spot.depth + 1, Some(spots.len()));
        match children(spot.item) {
            Some([a, b]) => waiting.extend([b, a].map(|item| Spot { item, x: 0.0, depth, parent })),
            None => (spot.x, tips) = (tips + 0.5, tips + 1.0),
        }
        spots.push(spot);
    }
    for at in (0..spots.len()).rev() {
        let Spot { x, parent, .. } = spots[at];
        spots[at].x = x / tips;
        parent.into_iter().for_each(|parent| spots[parent].x += x / 2.0);
    }
    spots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_stands_midway_between_its_children() {
        // Node n has the children 2n and 2n + 1, and only 1, 3 and 6 have any.
        let spots = lay_out(1, |n| [1, 3, 6].contains(&n).then_some([2 * n, 2 * n + 1]));
        let eighths: Vec<_> = spots.iter().map(|spot| (spot.item, spot.x * 8.0)).collect();
        assert_eq!(
            eighths,
            [(1, 3.25), (2, 1.0), (3, 5.5), (6, 4.0), (12, 3.0), (13, 5.0), (7, 7.0)]
        );
    }
}
