//! Decides whose poses each player gets in a tick.
//!
//! A player who is near and may be seen is due in every tick, one who is far or hidden less often.
//! If more are due than fit in a datagram, the most overdue go first. So a client's bandwidth has a
//! bound, however many are playing.

use glam::Vec3;
use world::{ClusterSet, Level};

use crate::frame::Sighting;

/// Within this, a player may come round the corner or be heard at any moment.
const CLOSE: f32 = 256.0;
const NEAR: f32 = 1536.0;

/// Ticks from one pose to the next, for a player in view but not near, and for a hidden one.
const FAR_TICKS: u32 = 3;
const HIDDEN_TICKS: u32 = 10;

/// The eye is this far above a player's origin.
const EYE: Vec3 = Vec3::new(0.0, 0.0, 22.0);

/// A player who has a pose, as of this tick.
pub struct Figure {
    pub seat: usize,
    pub origin: Vec3,
    pub cluster: Option<u32>,
    pub sighting: Sighting,
}

pub fn cluster(level: &Level, origin: Vec3) -> Option<u32> {
    level.leaves[level.leaf_at(origin + EYE)].cluster
}

/// What one player has been told of the others.
#[derive(Default)]
pub struct Interest {
    /// For each seat, the tick in which its pose was last sent.
    told: Vec<u32>,
    /// The PVS of the cluster that the player is in.
    view: ClusterSet,
    view_from: Option<u32>,
}

impl Interest {
    /// At most `room` of the `figures` other than `viewer`.
    pub fn choose(
        &mut self,
        level: &Level,
        viewer: &Figure,
        figures: &[Figure],
        tick: u32,
        room: usize,
    ) -> Vec<Sighting> {
        let pvs = level.visibility.as_ref().zip(viewer.cluster);
        if self.view_from != viewer.cluster
            && let Some((pvs, cluster)) = pvs
        {
            pvs.row_into(cluster, &mut self.view);
            self.view_from = viewer.cluster;
        }
        self.told.resize(figures.last().map_or(0, |last| last.seat + 1).max(self.told.len()), 0);
        let mut due = Vec::with_capacity(figures.len());
        for figure in figures.iter().filter(|figure| figure.seat != viewer.seat) {
            let distance = figure.origin.distance(viewer.origin);
            let hidden =
                pvs.is_some() && figure.cluster.is_some_and(|cluster| !self.view.contains(cluster));
            let interval = match distance {
                CLOSE.. if hidden => HIDDEN_TICKS,
                NEAR.. => FAR_TICKS,
                _ => 1,
            };
            let waited = tick.wrapping_sub(self.told[figure.seat]);
            if waited >= interval {
                // In a crowd, the nearer still get more of the room.
                due.push((
                    waited as f32 / (interval as f32 * (CLOSE + distance.min(NEAR))),
                    figure,
                ));
            }
        }
        if due.len() > room {
            due.select_nth_unstable_by(room, |a, b| b.0.total_cmp(&a.0));
            due.truncate(room);
        }
        for (_, figure) in &due {
            self.told[figure.seat] = tick;
        }
        due.iter().map(|(_, figure)| figure.sighting).collect()
    }
}
