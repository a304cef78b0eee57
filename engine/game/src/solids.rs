//! The one place that knows all that a trace can hit.

use glam::Vec3;
use world::{Bounds, Contents, Id, Model, Placement, Sweep, Trace};

use super::Simulation;
use super::cast::{Mover, Trigger};

/// Something with a place in the level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    World,
    Mover(Id<Mover>),
    Trigger(Id<Trigger>),
}

/// The level and what stands in it, as they are now.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    game: &'a Simulation,
    ignored: Option<Body>,
}

impl Simulation {
    pub fn solids(&self) -> Solids<'_> {
        Solids { game: self, ignored: None }
    }
}

impl<'a> Solids<'a> {
    pub fn without(self, body: Body) -> Self {
        Self { ignored: Some(body), ..self }
    }

    /// Makes a move, and says what ended it.
    pub fn trace(&self, sweep: &Sweep) -> (Trace, Body) {
        let still = self.game.obstacles.shorten(sweep, self.game.level.trace(sweep));
        let mut first = (still, Body::World);
        for body in self.near(sweep.bounds()) {
            // Nothing comes before that, and each crate of a pile would try all the others.
            if first.0.start_solid {
                break;
            }
            let trace = self.trace_body(body, sweep);
            if trace.is_before(&first.0) {
                first = (trace, body);
            }
        }
        first
    }

    /// Makes a move as if there were nothing but `body`.
    pub fn trace_body(&self, body: Body, sweep: &Sweep) -> Trace {
        match self.brush_model(body) {
            Some((model, placement)) => self.game.level.trace_model(model, &placement, sweep),
            None => Trace::clear(sweep),
        }
    }

    /// What fills `point`: the world's contents, and those of moving water.
    pub fn contents(&self, point: Vec3) -> Contents {
        let level = &self.game.level;
        let models = self.near(Bounds::new(point, point)).filter_map(|body| self.brush_model(body));
        models.fold(level.contents_at(point), |all, (model, placement)| {
            all | level.leaves[level.model_leaf_at(model, placement.to_model(point))].contents
        })
    }

    /// Whether a player can be at `origin`. The void outside a level has no brushes to meet.
    pub fn has_room(&self, origin: Vec3) -> bool {
        !self.trace(&Sweep::player(origin, origin)).0.start_solid
            && !self.game.level.contents_at(origin).contains(Contents::SOLID)
    }

    /// A place where a player can be, near `origin` and at most `reach` from it along each axis.
    /// It is never on the other side of a wall.
    pub fn room_near(&self, origin: Vec3, reach: f32) -> Option<Vec3> {
        if self.has_room(origin) {
            return Some(origin);
        }
        let in_sight = |place: Vec3| {
            let ray = self.game.level.trace(&Sweep::ray(origin, place, Contents::SOLID));
            ray.start_solid || !ray.hit()
        };
        let distances = std::iter::successors(Some(Sweep::SKIN), |last| Some(last * 2.0));
        (distances.take_while(|&distance| distance <= reach))
            .flat_map(|distance| directions().map(move |way| origin + way * distance))
            .find(|&place| self.has_room(place) && in_sight(place))
    }

    fn near(&self, region: Bounds) -> impl Iterator<Item = Body> {
        self.game.nearby.touching(region).filter(|&body| Some(body) != self.ignored)
    }

    fn brush_model(&self, body: Body) -> Option<(&'a Model, Placement)> {
        let Body::Mover(id) = body else { return None };
        let (mover, state) = (&self.game.cast.movers[id], &self.game.state.movers[id.index()]);
        if !state.is_solid(mover) {
            return None;
        }
        let model = mover.model?;
        Some((&self.game.level.models[model], state.pose.placement()))
    }
}

/// To the 26 neighbours of a cell in a grid: the straight ways first, and of those, up.
fn directions() -> impl Iterator<Item = Vec3> {
    const STEPS: [f32; 3] = [0.0, 1.0, -1.0];
    let all = (1..27).map(|i| Vec3::new(STEPS[i / 3 % 3], STEPS[i / 9], STEPS[i % 3]));
    [1.0, 2.0, 3.0]
        .into_iter()
        .flat_map(move |axes| all.clone().filter(move |way| way.length_squared() == axes))
}
