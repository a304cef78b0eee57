//! What a recording is made of: a map that is ready to compile, or a finished level.

use std::fmt;
use std::sync::Arc;

use formats::map::Map;
use formats::search::{Builtin, TextureSearch};
use formats::{Diagnostic, Log};
use world::{Level, Visibility};

use super::{Brush, Origin, stored};
use crate::input::{self, Input};
use crate::pipeline;
use crate::{Observer, Options};

/// A level whose tree can be built again and again, with no file to read. It is cheap to clone.
#[derive(Clone)]
pub struct Subject(Source);

#[derive(Clone)]
enum Source {
    Brushes(Arc<Input>),
    /// A map that is read only when it is needed.
    Builtin(Builtin, Arc<[u8]>),
    Level(Arc<Level>),
}

/// What building a tree again gives, beside its events.
pub struct Rerun {
    pub origin: Origin,
    /// The world's.
    pub brushes: Vec<Brush>,
    pub visibility: Option<Visibility>,
    /// It has the tree that was told of, unless that was rebuilt.
    pub level: Arc<Level>,
}

impl Subject {
    /// Finds the textures of `map` and shapes its brushes, as a compile starts by doing.
    pub fn of_map(
        map: &Map,
        search: &mut TextureSearch,
        log: &mut Log,
    ) -> Result<Self, Diagnostic> {
        input::read(map, search, &Options::default(), log).map(Self::of_input)
    }

    /// For the text of a map whose textures are all built in. It costs nothing until it is run.
    pub fn of_builtin(builtin: Builtin, map: Arc<[u8]>) -> Self {
        Self(Source::Builtin(builtin, map))
    }

    /// For a level whose map is not at hand.
    pub fn of_level(level: Arc<Level>) -> Self {
        Self(Source::Level(level))
    }

    pub(crate) fn of_input(input: Input) -> Self {
        Self(Source::Brushes(Arc::new(input)))
    }

    /// Builds the tree by the recipe in `options`, and tells `observer` of it. A leak is no error.
    pub fn rerun(
        &self,
        options: &Options,
        observer: &dyn Observer,
        log: &mut Log,
    ) -> Result<Rerun, Diagnostic> {
        match &self.0 {
            Source::Brushes(input) => {
                let options = Options { allow_leak: true, ..options.clone() };
                let geometry = pipeline::build(Input::clone(input), &options, observer, log)?;
                let level = geometry.finish(&options, observer, log)?;
                let brushes = input.world().iter().map(|brush| Brush {
                    sides: brush.sides.iter().map(|side| side.winding.clone()).collect(),
                    contents: brush.fill.contents,
                    line: brush.line,
                });
                let (level, brushes) = (Arc::new(level), brushes.collect());
                let (origin, visibility) = (Origin::Compiled, level.visibility.clone());
                Ok(Rerun { origin, brushes, visibility, level })
            }
            Source::Builtin(builtin, map) => {
                let search = &mut TextureSearch::in_memory(*builtin);
                Self::of_map(&formats::map::parse(map, log)?, search, log)?
                    .rerun(options, observer, log)
            }
            Source::Level(level) => {
                let (origin, visibility) = match options.recipe.heuristic {
                    None => (Origin::Stored, stored::follow(level, observer)),
                    Some(_) => (Origin::Rebuilt, stored::rebuild(level, options, observer)?),
                };
                let brushes = stored::brushes(level);
                let level = level.clone();
                Ok(Rerun { origin, brushes, visibility, level })
            }
        }
    }
}

impl fmt::Debug for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Subject").finish_non_exhaustive()
    }
}
