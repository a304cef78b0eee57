//! `bspc texture`: pictures to a WAD or a folder of .wal files.

use std::path::{Path, PathBuf};

use formats::indexed::{self, Conversion, Indexer, Style};
use formats::search::{Found, TextureSearch};
use formats::wad::Wad;
use formats::words::counted;
use formats::{Diagnostic, Log, file, picture, wad, wal};
use glam::UVec2;
use halfspace::BUILTIN;
use halfspace::cli::terminal;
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
    let old = match args.append && is_wad && args.output.exists() {
        true => Some(Wad::parse(file::read(&args.output)?).map_err(|e| e.in_file(&args.output))?),
        false => None,
    };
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
    if args.builtin {
        let ours = BUILTIN.textures(&palette);
        textures.extend(ours.filter(|found| !names.contains(&found.texture.name)));
    }
    let count = counted(textures.len(), "texture");
    match game.target().layout {
        Layout::Quake1 => {
            if !args.append {
                back_up(&args.output, &textures, log)?;
            }
            write_wad(&args.output, textures, old, &palette)?;
        }
        Layout::Quake2 if is_wal => {
            let folder = args.output.parent().unwrap_or(Path::new(""));
            write_wals(folder, textures, |_| args.output.clone())?;
        }
        Layout::Quake2 => {
            let path = |name: &str| args.output.join(name.replace('*', "#") + ".wal");
            write_wals(&args.output, textures, path)?;
        }
    }
    if let Some(path) = &args.save_palette {
        file::write(path, palette.colors.as_flattened())?;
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
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        // Not every editor and compiler can quote a name.
        let mut name = stem.replace(|c: char| c.is_whitespace() || c == '"', "_");
        if game.target().layout == Layout::Quake1 {
            name = name.strip_prefix('#').map_or(name.clone(), |liquid| format!("*{liquid}"));
        }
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

/// Keeps a copy of the WAD at `path`, if it has textures that would be lost with it.
fn back_up(path: &Path, new: &[Found], log: &mut Log) -> Result<(), Diagnostic> {
    let old = path.is_file().then(|| file::read(path).and_then(Wad::parse));
    let Some(Ok(old)) = old else { return Ok(()) };
    let is_new =
        |old: &Texture| new.iter().any(|it| it.texture.name.eq_ignore_ascii_case(&old.name));
    let lost = old.textures().filter(|old| !old.as_ref().is_ok_and(is_new)).count();
    if lost == 0 {
        return Ok(());
    }
    let mut copies = (1u32..).map(|number| path.with_added_extension(format!("old{number}")));
    let copy = copies.find(|copy| !copy.exists()).unwrap_or_default();
    file::write(&copy, &file::read(path)?)?;
    let message = format!("the WAD is replaced by one that lacks {}", counted(lost, "old texture"));
    let warning = Diagnostic::warning("wad-replaced", message).in_file(path);
    let note = format!("the old one is kept as {}", copy.display());
    log.push(warning.with_note(note).with_help("--append adds to a WAD"));
    Ok(())
}

fn write_wad(
    path: &Path,
    new: Vec<Found>,
    old: Option<Wad>,
    palette: &Palette,
) -> Result<(), Diagnostic> {
    let kept: Result<Vec<Texture>, _> = old.iter().flat_map(Wad::textures).collect();
    let mut textures = kept.map_err(|error| error.in_file(path))?;
    textures.retain(|old| !new.iter().any(|new| new.texture.name.eq_ignore_ascii_case(&old.name)));
    textures.extend(new.into_iter().map(|found| found.texture));
    file::write(path, &wad::write(&textures, palette))
}

fn write_wals(
    folder: &Path,
    textures: Vec<Found>,
    path: impl Fn(&str) -> PathBuf,
) -> Result<(), Diagnostic> {
    // Quake 2 knows a texture by its path below `textures/`.
    let steps: Vec<_> = folder.iter().map(|step| step.to_string_lossy()).collect();
    let top = steps.iter().rposition(|step| step.eq_ignore_ascii_case("textures"));
    let below = top.map_or(&[][..], |top| &steps[top + 1..]);
    let prefix: String = below.iter().flat_map(|step| [step, "/"]).collect();
    textures.into_iter().try_for_each(|Found { mut texture, flags, next_frame, .. }| {
        let path = path(&texture.name);
        texture.name.insert_str(0, &prefix);
        let next_frame = next_frame.map(|name| format!("{prefix}{name}"));
        file::write(&path, &wal::write(&wal::Wal { texture, flags, next_frame }))
    })
}
