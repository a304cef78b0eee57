//! The tools. Each asks the real compiler, renderer or query, and makes a slide of the answer.

pub mod build;
pub mod collide;
pub mod freeze;
pub mod locate;
pub mod slow_motion;
pub mod workshop;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Inspect,
    Build,
    Locate,
    Draw,
    Collide,
}

impl Tool {
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::Inspect, "1 Inspect", "Pick walls, leaves and nodes, and look at the level."),
        (Self::Build, "2 Build", "Step through the compile: splits, portals, flood and PVS."),
        (Self::Locate, "3 Locate", "Follow the plane tests that find the leaf you are in."),
        (Self::Draw, "4 Draw", "Watch a frame in slow motion, or freeze it and fly out."),
        (Self::Collide, "5 Collide", "Follow a trace down the tree."),
    ];
}
