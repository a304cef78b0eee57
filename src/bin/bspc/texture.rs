//! `bspc texture`: pictures to a WAD or a folder of .wal files.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use formats::indexed::{self, Conversion, Indexer, Style};
use formats::search::{Found, TextureSearch};
use formats::wad::Wad;
use formats::words::counted;
use formats::{Diagnostic, Log, file, picture, wad, wal};
use glam::UVec2;
use halfspace::BUILTIN;
use halfspace::cli::{output, terminal};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use world::{Game, Layout, Palette, Texture};

const EXAMPLES: &str = "\
Examples:
  bspc texture art/*.png -o castle.wad          for Quake, in its palette
  bspc texture wall.jpg --tile --size 128x128 -o textures/house
  bspc texture --builtin -o halfspace.wad       our own textures, for an editor

A texture takes its file's name. In a WAD, #lava.png becomes *lava, and only a name that starts
with { or sky keeps its transparency.";

/// Convert pictures to indexed textures with mip levels
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PNG, JPEG, BMP, GIF, TIFF, TGA or PCX files
    #[arg(value_name = "IMAGE", required_unless_present = "builtin")]
    images: Vec<PathBuf>,
    /// A .wad, a folder for .wal files, or the .wal of one picture
    #[arg(short, long, value_name = "FOLDER|OUT.wad")]
    output: PathBuf,
    /// Keep the other textures of a WAD that exists
    #[arg(long)]
    append: bool,
    /// Write the built-in textures too
    #[arg(long)]
    builtin: bool,
    /// The size of each texture, in multiples of 16 [default: the picture's, to the nearest 16]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<UVec2>,
    /// Scale down a picture with a longer side
    #[arg(long, value_name = "TEXELS", default_value_t = 1024, conflicts_with = "size")]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=i64::from(wad::MAX_SIDE)))]
    max_size: u32,
    /// Make a photo tile: even out its lighting and join its edges
    #[arg(long)]
    tile: bool,
    /// Trade bands of colour for grain
    #[arg(long)]
    dither: bool,
    /// Use the colours that glow in the dark, where they match best
    #[arg(long)]
    fullbright: bool,
    /// A .lmp, a .pcx, a picture of 256 pixels, or `halfspace` for ours [default: that of the game
    /// folder above the output, else Quake's for a WAD and ours for .wal files]
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Also write the palette, for an editor
    #[arg(long, value_name = "OUT.lmp")]
    save_palette: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let fits = |side: &u32| side.is_multiple_of(16) && (16..=wad::MAX_SIDE).contains(side);
    let side = |text: &str| text.parse().ok().filter(fits);
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let size = side(width).zip(side(height)).map(UVec2::from);
    size.ok_or(format!("give multiples of 16 up to {}, such as 128x64", wad::MAX_SIDE))
}

pub fn run(args: &Args, log: &mut Log) -> Result<(), Diagnostic> {
    let ending = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    let (is_wad, is_wal) = (ending == "wad", ending == "wal" && !args.output.is_dir());
    if is_wal && (args.images.len() != 1 || args.builtin) {
        let error = Diagnostic::error("one-texture", "a .wal holds one texture");
        return Err(error.in_file(&args.output).with_help("name a folder or a .wad"));
    }
    let game = if is_wad { Game::Quake1 } else { Game::Quake2 };
    let appends = args.append && is_wad && args.output.exists();
    let old = appends.then(|| read_wad(&args.output)).transpose()?;
    // What is added to a WAD must be in the palette of what is there.
    let palette = match old.as_ref().and_then(|old| old.palette.clone()) {
        Some(own) => own,
        None => args.palette(game, log)?,
    };
    let named_after = if is_wal { std::slice::from_ref(&args.output) } else { &args.images };
    let names = names(named_after, game, log)?;
    let convert = |indexer: &mut Indexer, (path, name): (&PathBuf, &String)| {
        args.convert(path, name, game, indexer).map_err(|error| error.in_file(path))
    };
    let jobs = args.images.par_iter().zip(&names);
    // Gathered in order, so that of several faults the first is always the one reported.
    let converted: Vec<_> = jobs.map_init(|| Indexer::new(palette.clone()), convert).collect();
    let mut textures = converted.into_iter().collect::<Result<Vec<Found>, _>>()?;
    let kept: Result<Vec<Texture>, _> = old.iter().flat_map(Wad::textures).collect();
    let kept = kept.map_err(|error| error.in_file(&args.output))?;
    if args.builtin {
        let is_new = |name: &String| !names.contains(name) && named(&kept, name).is_none();
        textures.extend(BUILTIN.textures(&palette).filter(|found| is_new(&found.texture.name)));
    }
    let wal_path = |name: &str| {
        if is_wal { args.output.clone() } else { args.output.join(name.replace('*', "#") + ".wal") }
    };
    // A name that was cut may be that of an earlier picture, which is not meant to be replaced.
    for (path, Found { texture: new, .. }) in named_after.iter().zip(&textures) {
        if is_wal || full_name(path, game) == new.name {
            continue;
        }
        let in_wal = || wal::read(&fs::read(wal_path(&new.name)).ok()?).ok().map(|it| it.texture);
        let old = if is_wad { named(&kept, &new.name).cloned() } else { in_wal() };
        if old.is_some_and(|old| old.mips != new.mips) {
            return Err(name_taken(path, &new.name, &args.output));
        }
    }

    let count = counted(textures.len(), "texture");
    if let Some(path) = &args.save_palette {
        output::write(path, palette.colors.as_flattened(), log)?;
    }
    let textures = textures.into_iter();
    if appends {
        append_to_wad(&args.output, kept, textures.map(|it| it.texture).collect(), &palette, log)?;
    } else if is_wad {
        replace_wad(&args.output, textures.map(|it| it.texture).collect(), &palette, log)?;
    } else {
        for found in textures {
            write_wal(&wal_path(&found.texture.name), found, log)?;
        }
    }
    terminal::print(&format!("wrote {count} to {}\n", args.output.display()))
}

impl Args {
    /// The one that the compiler will take these files to be in.
    fn palette(&self, game: Game, log: &mut Log) -> Result<Palette, Diagnostic> {
        if self.palette.as_deref() == Some(Path::new("halfspace")) {
            return Ok((BUILTIN.palette)());
        }
        let output = std::path::absolute(&self.output).unwrap_or_default();
        let folder = output.ancestors().find(|folder| folder.is_dir());
        let inside = folder.map(|folder| folder.join("texture"));
        let mut search =
            TextureSearch::new(inside.as_deref(), &[], self.palette.as_deref(), BUILTIN)?;
        Ok(search.palette(game, log))
    }

    fn convert(
        &self,
        path: &Path,
        name: &str,
        game: Game,
        indexer: &mut Indexer,
    ) -> Result<Found, Diagnostic> {
        let picture = picture::decode(&file::read(path)?)?.into_rgba8();
        let dither = if self.dither { 0.8 } else { 0.0 };
        let style = Style { fullbright: self.fullbright, dither, ..Style::for_loose(name, game) };
        let how = Conversion { size: self.size, max_side: self.max_size, tile: self.tile, style };
        Ok(indexed::convert(name, &picture, how, indexer).into())
    }
}

/// The name of each picture's texture.
fn names(images: &[PathBuf], game: Game, log: &mut Log) -> Result<Vec<String>, Diagnostic> {
    let mut taken = FxHashMap::default();
    let name_of = |path: &PathBuf| {
        let mut name = full_name(path, game);
        let most = game.target().max_texture_name;
        if name.len() > most {
            name.truncate(name.floor_char_boundary(most));
            let message = format!("a name has at most {most} bytes, so this texture is `{name}`");
            log.push(Diagnostic::warning("name-too-long", message).in_file(path));
        }
        let Some(other) = taken.insert(name.clone(), path.clone()) else { return Ok(name) };
        let message = format!("this and {} would both be the texture `{name}`", other.display());
        Err(Diagnostic::error("same-name", message).in_file(path).with_help("rename one of them"))
    };
    images.iter().map(name_of).collect()
}

/// The name of a picture's texture, before it is cut to fit.
fn full_name(picture: &Path, game: Game) -> String {
    let stem = picture.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    // Not every editor and compiler can quote a name.
    let name = stem.replace(|c: char| c.is_whitespace() || c == '"', "_");
    match (game.target().layout, name.strip_prefix('#')) {
        (Layout::Quake1, Some(liquid)) => format!("*{liquid}"),
        _ => name,
    }
}

fn name_taken(picture: &Path, name: &str, output: &Path) -> Diagnostic {
    let message = format!("its name is cut to `{name}`, and {} has another such", output.display());
    let help = format!("give the picture a shorter name; or call it `{name}` to replace the other");
    Diagnostic::error("same-name", message).in_file(picture).with_help(help)
}

fn named<'a>(textures: &'a [Texture], name: &str) -> Option<&'a Texture> {
    textures.iter().find(|texture| texture.name.eq_ignore_ascii_case(name))
}

fn read_wad(path: &Path) -> Result<Wad, Diagnostic> {
    Wad::parse(file::read(path)?).map_err(|error| error.in_file(path))
}

fn append_to_wad(
    path: &Path,
    mut textures: Vec<Texture>,
    new: Vec<Texture>,
    palette: &Palette,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    textures.retain(|old| named(&new, &old.name).is_none());
    textures.extend(new);
    output::update(path, &wad::write(&textures, palette), log)
}

/// A WAD may have been gathered over many runs, so even our own is kept if it would lose a texture.
fn replace_wad(
    path: &Path,
    textures: Vec<Texture>,
    palette: &Palette,
    log: &mut Log,
) -> Result<(), Diagnostic> {
    let bytes = wad::write(&textures, palette);
    let old = if path.is_file() { fs::read(path).unwrap_or_default() } else { Vec::new() };
    let is_lost = |old: &Result<Texture, _>| {
        !old.as_ref().is_ok_and(|old| named(&textures, &old.name).is_some())
    };
    let lost = Wad::parse(old.clone()).map_or(0, |wad| wad.textures().filter(is_lost).count());
    if lost == 0 {
        return output::write(path, &bytes, log);
    }
    let message = format!("the WAD is replaced by one that lacks {}", counted(lost, "old texture"));
    let note = format!("the old one is kept as {}", output::keep(path, &old)?.display());
    let warning = Diagnostic::warning("wad-replaced", message).in_file(path);
    log.push(warning.with_note(note).with_help("--append adds to a WAD"));
    output::replace(path, &bytes)
}

fn write_wal(path: &Path, found: Found, log: &mut Log) -> Result<(), Diagnostic> {
    // Quake 2 knows a texture by its path below `textures/`.
    let steps: Vec<_> = path.parent().into_iter().flatten().map(OsStr::to_string_lossy).collect();
    let top = steps.iter().rposition(|step| step.eq_ignore_ascii_case("textures"));
    let below = top.map_or(&[][..], |top| &steps[top + 1..]);
    let prefix: String = below.iter().flat_map(|step| [step, "/"]).collect();
    let Found { mut texture, flags, next_frame, .. } = found;
    texture.name.insert_str(0, &prefix);
    let next_frame = next_frame.map(|name| format!("{prefix}{name}"));
    output::write(path, &wal::write(&wal::Wal { texture, flags, next_frame }), log)
}
