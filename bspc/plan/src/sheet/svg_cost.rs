//! What it would take to paint an SVG drawing. The painter has no limits of its own, and a few
//! lines can ask it for any number of layers, dashes or pixels.

use resvg::tiny_skia::{Rect, Transform};
use resvg::usvg::{Group, Node, Paint, Path};

/// Work is counted in pixels of flat colour, of which this many take a few seconds.
const MAX_WORK: f32 = 2e10;
/// The work of a pixel of a gradient, a pattern, a layer or a filter.
const BLENDED: f32 = 40.0;
/// The work of a node, a dash or a corner.
const PIECE: f32 = 2000.0;
/// The pixels of all the layers and patterns that are open at once.
const MAX_OPEN: f32 = 1e8;

/// Whether `root` can be painted on a canvas of so many `pixels`.
pub(super) fn is_bearable(root: &Group, zoom: Transform, pixels: f32) -> bool {
    Budget { pixels, work: 0.0 }.group(root, zoom, 0.0).is_some()
}

struct Budget {
    pixels: f32,
    work: f64,
}

impl Budget {
    fn spend(&mut self, work: f32, open: f32) -> Option<()> {
        self.work += f64::from(work);
        (self.work <= MAX_WORK.into() && open <= MAX_OPEN).then_some(())
    }

    fn group(&mut self, group: &Group, place: Transform, open: f32) -> Option<()> {
        group.children().iter().try_for_each(|node| self.node(node, place, open))
    }

    fn node(&mut self, node: &Node, mut place: Transform, mut open: f32) -> Option<()> {
        self.spend(PIECE, open)?;
        match node {
            Node::Group(group) => {
                place = place.pre_concat(group.transform());
                if group.should_isolate()
                    && let Some(layer) = group.layer_bounding_box()
                {
                    let steps: usize = group.filters().iter().map(|it| it.nodes().len()).sum();
                    // A filter's layer reaches past the canvas, and each of its steps keeps one.
                    let most = if steps > 0 { 25.0 * self.pixels } else { self.pixels };
                    let pixels = area(layer.to_rect(), place).min(most) * (1 + steps) as f32;
                    open += pixels;
                    self.spend(pixels * BLENDED, open)?;
                }
                self.group(group, place, open)?;
            }
            Node::Path(path) => open += self.path(path, place, open)?,
            _ => {
                let covered = node.bounding_box().map_or(0.0, |bounds| area(bounds, place));
                self.spend(covered.min(self.pixels) * BLENDED, open)?;
            }
        }
        // Clips, masks and the contents of patterns.
        let mut verdict = Some(());
        node.subroots(|root| verdict = verdict.and_then(|()| self.group(root, place, open)));
        verdict
    }

    /// Gives the pixels of its patterns.
    fn path(&mut self, path: &Path, place: Transform, open: f32) -> Option<f32> {
        let (points, stroke) = (path.data().points(), path.stroke());
        let length: f32 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let dashes = stroke.and_then(|stroke| stroke.dasharray());
        let dashes = dashes.map_or(0.0, |it| length * it.len() as f32 / it.iter().sum::<f32>());
        // The painter leaves out a line of more dashes than this.
        self.spend((points.len() as f32 + dashes.min(2e6)) * PIECE, open)?;

        let (across, down) = place.get_scale();
        let fill = path.fill().map(|fill| (fill.paint(), area(path.data().bounds(), place)));
        let line = stroke.map(|it| (it.paint(), length * it.width().get() * across * down));
        let mut tiles = 0.0;
        for (paint, covered) in fill.into_iter().chain(line) {
            let tile = match paint {
                Paint::Pattern(it) => area(it.rect().to_rect(), place.pre_concat(it.transform())),
                _ => 0.0,
            };
            let each = if let Paint::Color(_) = paint { 1.0 } else { BLENDED };
            self.spend(covered.min(self.pixels) * each + tile, open + tile)?;
            tiles += tile;
        }
        Some(tiles)
    }
}

fn area(rect: Rect, place: Transform) -> f32 {
    let (across, down) = place.get_scale();
    rect.width() * across * rect.height() * down
}
