//! Every flag of ericw-tools 2.0, and what becomes of it here.

use super::flags::Effect::{Key, None, Own, Refused};
use super::flags::Takes::{Numbers, OneOf, Words};
use super::flags::{Effect, Flag, Takes};

const SWITCH: Takes = Numbers(0, 1);
const NUMBER: Takes = Numbers(1, 1);
const THREE: Takes = Numbers(3, 3);
const NAME: Takes = Words(1);

const DEBUG: Effect = Refused("it writes that tool's own workings; `bspc explain` shows ours");

pub const COMMON: &[Flag] = &[
    (
        "help h ? verbose quiet noverbose noprogress log nolog logappend defaultpaths nodefaultpaths",
        SWITCH,
        Own,
    ),
    ("threads", NUMBER, Own),
    ("gamedir basedir path logfile", NAME, Own),
    ("filepriority", OneOf(&["loose", "archive"]), Own),
    ("q2rtx", SWITCH, Key),
    ("v nopercent nostat nocolor lowpriority", SWITCH, None),
    ("tex_saturation_boost", NUMBER, Refused("set `_surflight_color`, or `color` in a .wal_json")),
];

pub const QBSP: &[Flag] = &[
    (
        "q2bsp qbism hlbsp hexen2 bsp2 2psb allowupgrade noallowupgrade nofill filldetail nomerge \
         noedgereuse noclip noskip includeskip nodetail splitsky splitspecial litwater splitturb \
         transwater notranswater oldaxis nooldaxis nosubdivide software nosoftware oldrottex \
         wrbrushesonly bmodelcontents notriggermodels notex missing_textures_as_zero_size notjunc \
         noextendedsurfflags omitdetail omitdetailwall omitdetailillusionary omitdetailfence",
        SWITCH,
        Key,
    ),
    ("subdivide lmscale", NUMBER, Key),
    ("filltype", OneOf(&["auto", "inside", "outside"]), Key),
    ("tjunc", OneOf(&["none", "rotate", "retopologize", "mwt"]), Key),
    ("onlyents leaktest keepprt forceprt1 bspxonly", SWITCH, Own),
    ("wadpath xwadpath add aliasdef texturedefs", NAME, Own),
    ("convert", OneOf(&["quake", "quake2", "valve", "bp"]), Own),
    ("maxedges", NUMBER, Own),
    (
        "chop nochop chopfragment forcegoodtree wrbrushes bspx loghulls logbmodels \
         noextendedcontentflags fixupdetailfence",
        SWITCH,
        None,
    ),
    (
        "midsplitsurffraction midsplitbrushfraction maxnodesize leakdist epsilon microvolume worldextent",
        NUMBER,
        None,
    ),
    (
        "outsidedebug debugchop debugleak debugbspbrushes debugleafvolumes debugexpand objexport \
         debug_missing_portal_sides",
        Numbers(0, 6),
        DEBUG,
    ),
    (
        "nomergeacrossliquids",
        SWITCH,
        Refused("use -notranswater, which cuts faces at a liquid's edge"),
    ),
    ("scale", NUMBER, Refused("scale the map in the editor, or as a `misc_external_map`")),
];

pub const VIS: &[Flag] = &[
    (
        "fast noambient noambientsky noambientwater noambientslime noambientlava phsonly",
        SWITCH,
        Key,
    ),
    ("visdist", NUMBER, Key),
    ("nostate autoclean noautoclean", SWITCH, None),
    ("level targetchecks", NUMBER, None),
];

pub const LIGHT: &[Flag] = &[
    (
        "extra extra4 soft lit lux bspxlit bspxlux bspx bspxonly hdr bspxhdr novanilla wrnormals \
         nolighting nolights lightgrid dirtdebug phongdebug bouncedebug addmin bounce bouncestyled \
         dirt dirty minlight_dirt minlight_mottle minlightMottle spotlightautofalloff",
        SWITCH,
        Key,
    ),
    (
        "world_units_per_luxel lmshift lightmap_scale sunsamples surflight_subdivide dist range \
         anglescale anglesense gamma light minlight maxlight compilerstyle_start compilerstyle_max \
         dirtmode dirtdepth dirtscale dirtgain dirtangle phong_angle bouncescale bouncecolorscale \
         bouncelightsubdivision surflightscale surflightskyscale surflightsubdivision choplight \
         surflight_minlight_scale surflight_atten surflight_radiosity sunlight sun_light sun2 \
         sunlight2 sunlight3 sunlight_dirt sunlight2_dirt sunlight_penumbra",
        NUMBER,
        Key,
    ),
    (
        "lightgrid_dist minlight_color mincolor sunlight_color sun_color sun2_color sunlight2_color \
         sunlight_color2 sunlight3_color sunlight_color3 sky_surface sun_surface",
        THREE,
        Key,
    ),
    ("sunlight_mangle sun_mangle sun_angle sun2_mangle", Numbers(2, 3), Key),
    ("emissivequality", OneOf(&["low", "high"]), Key),
    ("onlyents litonly phong debugdirt", SWITCH, Own),
    ("lmscale facestyles", NUMBER, Own),
    ("radlights", NAME, Own),
    ("lightgrid_format", OneOf(&["octree"]), None),
    ("novisapprox arghradcompat", SWITCH, None),
    ("gate", NUMBER, None),
    ("visapprox", OneOf(&["auto", "none", "rays", "vis"]), None),
    (
        "bouncelightsdebug surflight_dump phongdebug_obj debugoccluded debugneighbours debugmottle \
         debugface debugvert highlightseams exportobj debug_lightgrid_octree",
        Numbers(0, 3),
        DEBUG,
    ),
    ("lit2", SWITCH, Refused("only an old FTE reads .lit2; use -lmshift with -bspx")),
    ("surflightskydist", NUMBER, Refused("dim glowing sky with -surflightskyscale")),
];

pub const BSPUTIL: &[Flag] = &[
    (
        "extract-entities extract-textures check modelinfo decompile decompile-geomonly \
         decompile-ignore-brushes",
        Numbers(0, 0),
        Own,
    ),
    ("replace-entities replace-textures remove-bspx-lump convert", NAME, Own),
    ("extract-bspx-lump insert-bspx-lump", Words(2), Own),
    ("decompile-hull", NUMBER, Own),
    ("settexinfo", Numbers(2, 2), Own),
    ("findleaf", THREE, Own),
    ("findfaces", Numbers(6, 6), Own),
    ("scale", THREE, Refused("it spoils the clip hulls; decompile the level, and scale the map")),
    ("svg", SWITCH, Refused("`bspc explain FILE.bsp -o FOLDER` draws a level from above")),
];

/// Their flags that have one of our own.
pub const OURS: &[(&str, &str)] = &[
    ("onlyents", "--only-entities"),
    ("q2bsp", "--target quake2"),
    ("qbism", "--target quake2 --large"),
    ("hlbsp", "--target halflife"),
    ("hexen2", "--target hexen2"),
    ("bsp2", "--large; a level that needs BSP2 gets it anyway"),
    ("wadpath xwadpath path gamedir basedir", "--textures"),
    ("notex", "--external-textures"),
    ("fast level", "--vis fast"),
    ("extra extra4", "--light best"),
    ("nolighting", "--light none"),
    ("lightgrid", "--light-grid"),
    ("wrnormals", "--normals"),
    ("world_units_per_luxel", "--luxel-size"),
    ("threads", "--threads"),
    ("verbose", "--verbose"),
    ("quiet noverbose nopercent noprogress nostat", "--quiet"),
    ("keepprt forceprt1", "--prt"),
    ("convert", "`bspc convert`"),
];
