//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use formats::Diagnostic;
use formats::search::{Builtin, TextureSearch};

// Where to look for textures and a palette. (A doc comment would become each command's help.)
#[derive(Clone, Debug, Default, clap::Args)]
pub struct SearchArgs {
    /// A WAD, a .pak, or a folder of textures or of a game; may be given more than once
    #[arg(long, value_name = "PATH", value_parser = OsStringValueParser::new().map(PathBuf::from))]
    textures: Vec<PathBuf>,
    /// The palette: a palette.lmp, a colormap.pcx, or a picture of 256 pixels
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
}

impl SearchArgs {
    /// As if each of `paths` had been given with `--textures`.
    pub fn with_textures(paths: &[PathBuf]) -> Self {
        Self { textures: paths.to_vec(), palette: None }
    }

    /// The same, but that `path` is looked in first.
    pub fn first_in(mut self, path: &Path) -> Self {
        self.textures.insert(0, path.to_owned());
        self
    }

    /// The search path for a game's folder or .pak. A mod lies beside the base game, and takes from
    /// it what it lacks.
    pub fn search_game(&self, game: &Path, builtin: Builtin) -> Result<TextureSearch, Diagnostic> {
        let inside = if game.is_dir() { game.join("maps") } else { game.to_owned() };
        self.clone().first_in(game).search(Some(&inside), builtin)
    }

    /// The search path for `input`: what the flags give, and then the folders at and above it.
    pub fn search(
        &self,
        input: Option<&Path>,
        builtin: Builtin,
    ) -> Result<TextureSearch, Diagnostic> {
        // An editor with no game path set passes nothing, or a lone quote.
        let mut textures = self.textures.clone();
        textures.retain(|path| !matches!(path.to_str(), Some("" | "\"")));
        TextureSearch::new(input, &textures, self.palette.as_deref(), builtin)
    }
}
