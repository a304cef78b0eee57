//! The one way in which a compile tells of its work. The compiler has no clock and no terminal.

use formats::Diagnostic;

use crate::record::Event;

/// The steps of a compile. They run as brushes, flood, tree, faces, portals, hulls, vis, light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Finding textures, and clipping each brush's planes to polygons.
    Brushes,
    /// Building the BSP tree that is drawn.
    Tree,
    /// Finding the openings between leaves, and the clusters.
    Portals,
    /// Telling the inside from the void.
    Flood,
    /// Making the polygons that are drawn.
    Faces,
    /// Building the trees for collision.
    Hulls,
    /// Working out the potentially visible set.
    Vis,
    /// Baking the lightmaps.
    Light,
}

impl Stage {
    /// One word in lower case, as a report has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brushes => "brushes",
            Self::Tree => "tree",
            Self::Portals => "portals",
            Self::Flood => "flood",
            Self::Faces => "faces",
            Self::Hulls => "hulls",
            Self::Vis => "vis",
            Self::Light => "light",
        }
    }
}

/// An observer's answer that the compile is no longer wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

/// Watches a compile. It is called from any thread; `()` watches nothing.
pub trait Observer: Sync {
    /// A stage starts, which ends the one before. A stage may come more than once.
    fn stage(&self, _stage: Stage) {}

    /// The current stage has done `done` of its `total` steps.
    fn progress(&self, _done: usize, _total: usize) {}

    /// Whether to go on. It is asked often, and once it says no it must keep saying so.
    fn proceed(&self) -> Result<(), Cancelled> {
        Ok(())
    }

    /// Whether it wants [`Event`]s. They take time to make, so by default there are none.
    fn records(&self) -> bool {
        false
    }

    /// Something was decided about the world's tree.
    fn record(&self, _event: Event) {}
}

impl Observer for () {}

/// Starts `stage`, unless the compile has been cancelled.
pub(crate) fn begin(stage: Stage, observer: &dyn Observer) -> Result<(), Cancelled> {
    observer.proceed()?;
    observer.stage(stage);
    Ok(())
}

impl From<Cancelled> for Diagnostic {
    fn from(_: Cancelled) -> Self {
        Self::error("cancelled", "the compile was cancelled")
    }
}
