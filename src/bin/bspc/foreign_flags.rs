//! ericw-tools' flags, given to one of our own commands by habit.
//!
//! They have one dash, so `-onlyents` would be read as `-o nlyents`, and give a stale level.

use std::ffi::OsString;

/// Their flags, and what to write instead.
const ADVICE: &[(&str, &str)] = &[
    ("onlyents", "use --only-entities"),
    ("q2bsp", "use --target quake2"),
    ("qbism", "use --target quake2 --large"),
    ("hlbsp", "use --target halflife"),
    ("hexen2", "use --target hexen2"),
    ("bsp2 2psb", "use --large; a level that needs BSP2 gets it anyway"),
    ("wadpath xwadpath path gamedir basedir", "use --textures"),
    ("fast level", "use --vis fast"),
    ("extra extra4 soft sunsamples emissivequality", "use --light best"),
    ("nolighting", "use --light none"),
    ("threads", "use --threads"),
    ("verbose", "use --verbose"),
    ("quiet noverbose nopercent noprogress nostat", "use --quiet"),
    ("nofill", "use --allow-leak"),
    ("keepprt forceprt1", "use --prt"),
    (
        "bounce bouncescale bouncecolorscale bouncestyled dirt dirtdepth dirtscale dirtgain dirtangle \
         addmin minlight maxlight range dist gamma anglescale sunlight sunlight2 sunlight3 light \
         surflightscale surflightskyscale phong",
        "use --set _KEY=VALUE, with the key of worldspawn that has its name",
    ),
    (
        "leaktest lit litwater splitturb splitspecial transwater wrbrushes bspx allowupgrade chop \
         software oldaxis filldetail defaultpaths tjunc nolog nocolor nostate",
        "leave it out: this is what bspc does anyway",
    ),
    (
        "add aliasdef arghradcompat bmodelcontents bouncedebug bouncelightsdebug bspxhdr bspxlit \
         bspxlux bspxonly chopfragment convert debugbspbrushes debugchop debugexpand debugface \
         debugleafvolumes debugleak debugmottle debugneighbours debugoccluded debugvert dirtdebug \
         epsilon exportobj facestyles filepriority filltype forcegoodtree gate hdr highlightseams \
         includeskip leakdist lightgrid lightgrid_dist lightgrid_format lit2 litonly lmscale lmshift \
         log logbmodels loghulls lowpriority lux maxedges maxnodesize microvolume \
         midsplitbrushfraction midsplitsurffraction missing_textures_as_zero_size noallowupgrade \
         noambient noambientlava noambientsky noambientslime noambientwater noautoclean nochop \
         noclip nodefaultpaths nodetail noedgereuse noextendedsurfflags nolights nomerge nooldaxis \
         noskip nosoftware nosubdivide notex notjunc notranswater notriggermodels novanilla \
         novisapprox objexport oldrottex omitdetail omitdetailfence omitdetailillusionary \
         omitdetailwall outsidedebug phongdebug phongdebug_obj phsonly q2rtx radlights splitsky \
         subdivide surflight_dump surflight_subdivide texturedefs visapprox visdist \
         world_units_per_luxel worldextent wrbrushesonly wrnormals",
        "`bspc compile --help` lists ours",
    ),
];

/// What to say of the first of `arguments` that is one of their flags.
pub fn complaint(arguments: impl Iterator<Item = OsString>) -> Option<String> {
    arguments.take_while(|argument| argument != "--").find_map(|argument| {
        let name = argument.to_str()?.strip_prefix('-')?;
        let is_it = |theirs: &str| theirs.eq_ignore_ascii_case(name);
        let (_, advice) = ADVICE.iter().find(|(names, _)| names.split_whitespace().any(is_it))?;
        Some(format!("`-{name}` is a flag of ericw-tools: {advice}"))
    })
}
