//! What a mover does to a player who rides on it, or stands in its way.

use world::{Id, Sweep};

use super::cast::{Mover, Pose};
use super::{Body, Locomotion, Simulation};

impl Simulation {
    /// Moves a mover to `pose`, and the player with it. If there is no room for the player, neither
    /// moves, and the answer is `false`.
    pub(super) fn push_to(&mut self, id: Id<Mover>, pose: Pose) -> bool {
        let before = std::mem::replace(&mut self.state.movers[id.index()].pose, pose);
        let (body, solids, walker) = (Body::Mover(id), self.solids(), self.state.player.walker);
        let origin = walker.origin;
        // A trapdoor drops away from under the feet.
        let rides = walker.ground.is_some_and(|ground| ground.body == body)
            && self.cast.movers[id].hinge.is_none();
        let is_hit = || {
            self.cast.movers[id].bounds_at(pose).grown(1.0).touches(self.state.player.bounds())
                && solids.trace_body(body, &Sweep::player(origin, origin)).start_solid
        };
        if walker.locomotion == Locomotion::Ghost || !(rides || is_hit()) {
            return true;
        }

        let turns = pose.angles != before.angles;
        let goal = match turns {
            true => pose.placement().to_world(before.placement().to_model(origin)),
            false => origin + (pose.origin - before.origin),
        };
        let carried = solids.without(body).trace(&Sweep::player(origin, goal)).0.end;
        // The player's box does not turn with the mover, so a corner of it may need more room.
        let slack = if turns { 1.0 + goal.distance(origin) } else { Sweep::SKIN };
        let Some(room) = solids.room_near(carried, slack) else {
            self.state.movers[id.index()].pose = before;
            return false;
        };
        let player = &mut self.state.player;
        player.walker.origin = room;
        if rides {
            player.carried_yaw = pose.angles.y - before.angles.y;
            player.walker.yaw += player.carried_yaw;
        }
        true
    }
}
