//! Reingold and Tilford's layout of a binary tree: two subtrees are pushed together until their
//! outlines touch. A long way down then stays narrow, and each node is near its children.

/// Where one node or leaf goes.
#[derive(Clone, Copy, Debug)]
pub struct Spot<T> {
    pub item: T,
    /// Of its middle. The root's is 0.
    pub x: f32,
    pub width: f32,
    pub depth: usize,
    /// The index of the spot above it.
    pub parent: Option<usize>,
}

/// Lays out as much of a tree as fits in a `width` and so many `rows`. The `way` leads from the root
/// to a part that must show with its children; what is above may be left out, and the number of those
/// nodes is given too. `part` is as for [`lay_out`], and is told whether there is room to open it.
pub fn fit<T: Copy + PartialEq>(
    way: &[T],
    (width, rows): (f32, usize),
    mut part: impl FnMut(T, bool) -> (f32, Option<[T; 2]>),
) -> (usize, Vec<Spot<T>>) {
    let fits = |spots: &[Spot<T>]| extent(spots)[1] - extent(spots)[0] <= width;
    let mut opened = |above: usize, open_rows: usize| {
        let is_on_way = |item, depth| way.get(above + depth) == Some(&item);
        lay_out(way[above], |item, depth| part(item, depth < open_rows || is_on_way(item, depth)))
    };
    let last = way.len() - 1;
    let least_above = (way.len() + 1).saturating_sub(rows).min(last);
    let above = (least_above..last).find(|&above| fits(&opened(above, 0))).unwrap_or(last);
    let mut best = opened(above, 0);
    for open_rows in 1..rows {
        let spots = opened(above, open_rows);
        if !fits(&spots) {
            break;
        }
        best = spots;
    }
    (above, best)
}

/// How far a layout reaches to the left and to the right.
pub fn extent<T>(spots: &[Spot<T>]) -> [f32; 2] {
    spots.iter().fold([0.0; 2], |[left, right], spot| {
        [left.min(spot.x - spot.width / 2.0), right.max(spot.x + spot.width / 2.0)]
    })
}

/// Lays out a tree, parents first. For an item and its depth, `open` gives its width, and its
/// children if they show.
pub fn lay_out<T: Copy>(
    root: T,
    mut open: impl FnMut(T, usize) -> (f32, Option<[T; 2]>),
) -> Vec<Spot<T>> {
    let mut spots = Vec::new();
    place(root, None, &mut open, &mut spots);
    for at in 1..spots.len() {
        spots[at].x += spots[at].parent.map_or(0.0, |parent| spots[parent].x);
    }
    spots
}

/// Adds a subtree, with each x from its parent's. Returns how far it reaches to the left and to the
/// right of its top, in each row.
fn place<T: Copy>(
    item: T,
    parent: Option<usize>,
    open: &mut impl FnMut(T, usize) -> (f32, Option<[T; 2]>),
    spots: &mut Vec<Spot<T>>,
) -> Vec<[f32; 2]> {
    let depth = parent.map_or(0, |parent| spots[parent].depth + 1);
    let ((width, children), own) = (open(item, depth), spots.len());
    spots.push(Spot { item, x: 0.0, width, depth, parent });
    let mut outline = vec![[width / 2.0; 2]];
    let Some(children) = children else { return outline };
    let [(left_at, left), (right_at, right)] =
        children.map(|child| (spots.len(), place(child, Some(own), open, spots)));
    let apart = left.iter().zip(&right).map(|(a, b)| a[1] + b[0]).fold(0.0, f32::max);
    let half = apart / 2.0;
    (spots[left_at].x, spots[right_at].x) = (-half, half);
    outline.extend((0..left.len().max(right.len())).map(|row| {
        let to_left = left.get(row).map_or_else(|| right[row][0] - half, |it| it[0] + half);
        let to_right = right.get(row).map_or_else(|| left[row][1] - half, |it| it[1] + half);
        [to_left, to_right]
    }));
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_overlaps_and_a_zigzag_stays_narrow() {
        let mut random = fastrand::Rng::with_seed(1);
        let bushy = lay_out(0, |depth, _| {
            let forks = depth < 3 || depth < 12 && random.bool();
            (1.0 + 3.0 * random.f32(), forks.then_some([depth + 1; 2]))
        });
        for (at, a) in bushy.iter().enumerate() {
            for b in bushy[at + 1..].iter().filter(|b| b.depth == a.depth) {
                assert!(b.x - a.x > (a.width + b.width) / 2.0 - 1e-3);
            }
        }
        let zigzag =
            lay_out(1, |n, _| (1.0, (1..60).contains(&n).then(|| [[0, n + 1], [n + 1, 0]][n % 2])));
        assert!(zigzag.len() == 119 && zigzag.iter().all(|spot| spot.x.abs() <= 1.0));
    }
}
