//! Which lights can reach a face at all, by their range and by the PVS.

use fearless_simd::Level;
use glam::Vec3A;
use rustc_hash::FxHashMap;
use world::{ClusterSet, Contents, LevelData, SurfaceFlags, Visibility};

use super::bvh::{self, Bvh, Span};
use super::facet::{Facet, Look, MAIN_CHANNEL};
use super::lamp::Lamp;
use super::locate::Whereabouts;

/// A lamp that reaches less far than this is not worth bounding by what it can see.
const FAR_REACH: f32 = 1024.0;

pub struct Reach {
    /// Of the boxes that lamps light.
    tree: Bvh,
    /// For each lamp, the number of the set of clusters that it sees.
    row_of: Vec<Option<u32>>,
    rows: Vec<ClusterSet>,
    /// The clusters from which some sky can be seen.
    under_sky: Option<ClusterSet>,
}

/// The PVS, as light sees it.
struct Sight<'a> {
    visibility: &'a Visibility,
    /// Clusters in a liquid that hides them from the air. Light goes in and out all the same.
    submerged: ClusterSet,
    spans: Vec<Span>,
}

impl<'a> Sight<'a> {
    fn new(level: &'a LevelData, facets: &[Facet], looks: &[Look]) -> Option<Self> {
        let shadowless = |facet: &Facet| {
            facet.model == 0
                && !facet.look.is_detail
                && (facet.look.shadow == Some(false)
                    || facet.look.channels != MAIN_CHANNEL
                    || facet.look.alpha.is_some())
        };
        // Light passes through such a wall, though it may hide what is behind it.
        if facets.iter().any(shadowless) || looks.iter().any(|look| look.is_vis_blocker) {
            return None;
        }
        let visibility = level.visibility.as_ref()?;
        let count = visibility.clusters();
        let (mut dry, mut submerged) = (ClusterSet::new(count), ClusterSet::new(count));
        let mut spans = vec![bvh::NOTHING; count];
        for leaf in level.leaves.iter() {
            let Some(cluster) = leaf.cluster else { continue };
            let span = &mut spans[cluster as usize];
            *span = bvh::union(*span, [leaf.bounds.min.into(), leaf.bounds.max.into()]);
            if !leaf.contents.intersects(Contents::LIQUID) {
                dry.insert(cluster);
            }
        }
        let mut row = ClusterSet::default();
        for wet in (0..count as u32).filter(|&cluster| !dry.contains(cluster)) {
            visibility.row_into(wet, &mut row);
            if !row.iter().any(|cluster| dry.contains(cluster)) {
                submerged.insert(wet);
            }
        }
        Some(Self { visibility, submerged, spans })
    }

    fn row(&self, cluster: u32) -> ClusterSet {
        let mut row = self.visibility.row(cluster);
        row.union_with(&self.submerged);
        row.insert(cluster);
        row
    }

    fn under_sky(&self, level: &LevelData) -> ClusterSet {
        let mut clusters = ClusterSet::new(self.visibility.clusters());
        for leaf in level.leaves.iter() {
            let mut surfaces =
                level.leaf_faces[leaf.faces].iter().map(|&it| level.faces[it].surface);
            let has_sky = surfaces.any(|it| level.surfaces[it].flags.contains(SurfaceFlags::SKY));
            if has_sky && let Some(cluster) = leaf.cluster {
                clusters.union_with(&self.row(cluster));
            }
        }
        clusters
    }
}

impl Reach {
    pub fn new(
        level: &LevelData,
        facets: &[Facet],
        looks: &[Look],
        lamps: &[Lamp],
        has_sky_light: bool,
    ) -> Self {
        let sight = Sight::new(level, facets, looks);
        let (mut rows, mut row_of, mut spans) = (Vec::new(), Vec::new(), Vec::new());
        let mut row_of_cluster = FxHashMap::default();
        let mut span_of_row = FxHashMap::default();
        for lamp in lamps {
            let mut span = bvh::grown([Vec3A::from(lamp.origin); 2], lamp.reach());
            let sight = if lamp.shadow_channels == MAIN_CHANNEL { sight.as_ref() } else { None };
            let row = sight.and_then(|sight| {
                let cluster = level.leaves[level.leaf_at(lamp.origin)].cluster;
                let cluster = cluster.filter(|&cluster| !sight.submerged.contains(cluster))?;
                let row = *row_of_cluster.entry(cluster).or_insert_with(|| {
                    rows.push(sight.row(cluster));
                    rows.len() as u32 - 1
                });
                if lamp.reach() > FAR_REACH {
                    let seen = *span_of_row.entry(row).or_insert_with(|| {
                        let spans = rows[row as usize].iter().map(|it| sight.spans[it as usize]);
                        bvh::grown(spans.fold(bvh::NOTHING, bvh::union), 1.0)
                    });
                    span = [span[0].max(seen[0]), span[1].min(seen[1])];
                }
                Some(row)
            });
            row_of.push(row);
            spans.push(span);
        }
        let sky_in_models = facets.iter().any(|facet| facet.model != 0 && facet.is_sky());
        let sight = if has_sky_light && !sky_in_models { sight } else { None };
        let under_sky = sight.map(|sight| sight.under_sky(level));
        Self { tree: Bvh::new(spans), row_of, rows, under_sky }
    }

    /// The numbers of the lamps that may reach samples in `span`.
    pub fn lamps(&self, simd: Level, span: Span, whereabouts: &Whereabouts, lamps: &mut Vec<u32>) {
        self.tree.touching(simd, span, lamps);
        lamps.retain(|&lamp| {
            sees(self.row_of[lamp as usize].map(|row| &self.rows[row as usize]), whereabouts)
        });
    }

    pub fn sky(&self, whereabouts: &Whereabouts) -> bool {
        sees(self.under_sky.as_ref(), whereabouts)
    }
}

fn sees(row: Option<&ClusterSet>, whereabouts: &Whereabouts) -> bool {
    whereabouts.astray
        || row.is_none_or(|row| whereabouts.clusters.iter().any(|&cluster| row.contains(cluster)))
}
