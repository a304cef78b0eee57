//! Every entity class and key that the compiler or the game reads, as an editor offers them.
//! A new one gets a line here, and the FGD follows.

use super::fgd::{
    Class, Key, Shape, base, brush, choice, color, flags, name, number, point, target, text,
};

const PLAYER: Shape = Shape::Point([-16, -16, -24], [16, 16, 32], [80, 220, 80]);
const ITEM: Shape = Shape::Point([-16, -16, -24], [16, 16, 32], [80, 160, 240]);
const LAMP: Shape = Shape::Point([-8; 3], [8; 3], [255, 240, 120]);
const MARK: Shape = Shape::Point([-8; 3], [8; 3], [220, 130, 60]);

const YES_OR_NO: &[(&str, &str)] = &[("-1", "Never"), ("0", "As usual"), ("1", "Always")];
const OFF_OR_ON: &[(&str, &str)] = &[("0", "Off"), ("1", "On")];
const DIRECTION: Key = number("angle", "", "Direction: a yaw, -1 for up or -2 for down");

#[rustfmt::skip]
pub(super) const CLASSES: &[Class] = &[
    base("Named", &[], &[name("targetname", "The name by which others set it off")]),
    base("Signal", &["Named"], &[
        target("target", "What it sets off"),
        target("killtarget", "What it removes"),
        number("delay", "", "Seconds before it does either"),
        text("message", "Words for the player"),
    ]),
    base("Camera", &[], &[
        choice("camera", "first", "Camera", &[("first", "First person"), ("third", "Third person"), ("side", "Side view")]),
        number("camera_yaw", "90", "Side view: the way that the camera looks"),
        number("camera_distance", "288", "Side view: how far away the camera is"),
    ]),
    base("Lit", &[], &[
        number("_minlight", "", "The least light on its faces"),
        color("_minlight_color", "The colour of that light"),
        number("_maxlight", "", "The most light on its faces"),
        choice("_phong", "0", "Smooth shading", OFF_OR_ON),
        number("_phong_angle", "89", "Faces that meet at less than this angle are shaded as one"),
        number("_phong_angle_concave", "", "The same for hollow joints"),
        number("_phong_group", "0", "Is shaded as one only with faces of this number"),
        text("_minlight_exclude", "A texture that gets no least light"),
        choice("_litwater", "1", "Quake 1: liquids have lightmaps", OFF_OR_ON),
        choice("_shadow", "0", "Casts shadows", YES_OR_NO),
        choice("_dirt", "0", "Gathers dirt in its corners", YES_OR_NO),
    ]),
    base("Brushes", &["Lit"], &[
        choice("_mirrorinside", "0", "Is also drawn from inside", OFF_OR_ON),
        choice("_noclipfaces", "0", "Keeps the faces where its brushes touch", OFF_OR_ON),
        number("_chop_order", "0", "Where faces lie on each other, the highest is drawn"),
        number("_hulls", "0", "Quake 1: the sum of 1 (drawn), 2 (player) and 4 (large monster); 0 for all"),
        choice("_lightignore", "0", "Has only its least light", OFF_OR_ON),
        choice("_bounce", "0", "Bounces light", YES_OR_NO),
        choice("_light_twosided", "0", "Is lit from behind too", OFF_OR_ON),
        number("_light_alpha", "", "Makes it glass that colours light this much, 0 to 1"),
        number("_lightcolorscale", "1", "The saturation of its light; 0 is grey"),
        number("_object_channel_mask", "1", "The lighting channels that it is on, one bit each"),
        number("_surflight_group", "0", "Glows only by a _surface light of this number"),
        color("_surflight_color", "The colour that it glows with"),
        number("_surflight_style", "", "The light style that it glows with"),
    ]),
    base("Model", &["Brushes"], &[
        choice("_shadowself", "0", "Casts shadows on itself", OFF_OR_ON),
        choice("_shadowworldonly", "0", "Casts shadows on the world, and not on models", OFF_OR_ON),
        choice("_autominlight", "0", "Has its mean light as its least", YES_OR_NO),
        choice("_switchableshadow", "0", "Casts a shadow that the game can switch off", OFF_OR_ON),
        number("alpha", "1", "Opacity, from 0 to 1"),
    ]),
    base("Mover", &["Model", "Signal"], &[
        number("speed", "", "Units or degrees a second"),
        number("dmg", "2", "Damage to what is in its way"),
    ]),
    base("Door", &["Mover"], &[
        number("wait", "3", "Seconds before it shuts; -1 for never"),
        text("key", "The key that it needs, such as gold"),
        choice("use", "0", "Opens only by the use key", OFF_OR_ON),
    ]),

    brush("worldspawn", "The world", &["Lit", "Camera"], &[
        text("message", "The level's title"),
        text("wad", "Texture WADs, with ; between them"),
        text("sky", "The name of a sky box"),
        number("gravity", "800", "Gravity"),
        number("_sunlight", "", "The sun's brightness; it shines through sky faces"),
        color("_sunlight_color", "The sun's colour"),
        text("_sunlight_mangle", "The way that the sun shines: yaw, pitch (-90 is down), 0"),
        number("_sunlight_penumbra", "0", "The sun's width in degrees, which softens its shadows"),
        number("_sunlight2", "", "The brightness of the whole sky"),
        color("_sunlight2_color", "The sky's colour"),
        number("_sunlight3", "", "The brightness of the sky below the horizon"),
        color("_sunlight3_color", "Its colour"),
        number("_anglescale", "0.5", "How much darker slanted faces are, 0 to 1"),
        number("_surflightscale", "", "Scales the light of glowing faces"),
        choice("_bouncestyled", "0", "Flickering and switchable light bounces", OFF_OR_ON),
        number("_bounce", "", "How often light bounces"),
        number("_bouncescale", "1", "The brightness of bounced light"),
        number("_bouncecolorscale", "", "How much colour a bounce takes from the texture, 0 to 1"),
        number("_dirtdepth", "128", "How far dirt reaches from a corner"),
        number("_dirtscale", "1", "How dark dirt is"),
        number("_dirtgain", "1", "Dirt's exponent; below 1 it reaches farther"),
        number("_dirtangle", "88", "How wide dirt looks, in degrees"),
        number("_range", "", "Scales the brightness of all lights"),
        number("_dist", "1", "Scales how fast all lights fade"),
        number("_gamma", "1", "The gamma of the lightmaps"),
    ]),
    brush("func_group", "World brushes that share keys", &["Brushes"], &[]),
    brush("func_detail", "Solid, but hides nothing from vis and does not seal", &["Brushes"], &[]),
    brush("func_detail_wall", "Detail that does not cut the faces it stands on", &["Brushes"], &[]),
    brush("func_detail_fence", "Detail that can be seen through", &["Brushes"], &[]),
    brush("func_detail_illusionary", "Detail that can be walked through", &["Brushes"], &[]),
    brush("func_illusionary_visblocker", "Can be walked through, but vis takes it for a wall", &["Brushes"], &[]),
    brush("func_areaportal", "Quake 2: hides all that is behind a shut door", &["Named"], &[]),

    point("light", "A light, baked into the lightmaps", LAMP, &["Named"], &[
        number("light", "300", "Brightness; a negative one darkens"),
        color("_color", "Colour"),
        number("wait", "1", "How fast it fades with distance"),
        choice("delay", "0", "How it fades", &[("0", "Linear"), ("1", "1/x"), ("2", "1/x^2"), ("3", "Not at all"), ("4", "As a local minimum"), ("5", "1/x^2, soft close by")]),
        choice("style", "0", "Pattern", &[("0", "Steady"), ("1", "Flicker"), ("2", "Slow pulse"), ("3", "Candle"), ("4", "Fast strobe"), ("5", "Gentle pulse"), ("9", "Slow strobe"), ("10", "Fluorescent")]),
        target("target", "Makes it a spot that points at this"),
        text("mangle", "Makes it a spot that points this way: yaw, pitch (-90 is down), 0"),
        number("angle", "40", "A spot's width in degrees"),
        number("_softangle", "", "The width of a spot's bright middle"),
        number("_anglescale", "0.5", "How much darker slanted faces are, 0 to 1"),
        number("_deviance", "", "Its radius, which softens its shadows"),
        text("_surface", "Puts a copy of it on every face with this texture"),
        number("_surface_offset", "2", "How far before the face each copy is"),
        choice("_surface_spotlight", "0", "Each copy is a spot that points away from its face", OFF_OR_ON),
        number("_surflight_group", "0", "Copies go only on brushes of this number"),
        number("_samples", "16", "How many lights _deviance splits it into"),
        number("_falloff", "", "The distance at which a linear light ends"),
        number("_bouncescale", "1", "The share of it that bounces"),
        number("_light_channel_mask", "1", "The lighting channels that it shines on, one bit each"),
        text("_project_texture", "A texture of the level that it projects"),
        text("_project_mangle", "The way that it projects: yaw, pitch, roll"),
        number("_project_fov", "90", "The width of the projection in degrees"),
        target("_switchableshadow_target", "Gives no light, and switches the shadow of this model"),
        choice("_sunlight2", "0", "Makes it the light of the whole sky", OFF_OR_ON),
        text("_suntexture", "As a sun or a sky, it shines only through this texture"),
        choice("_sun", "0", "Makes it a sun", OFF_OR_ON),
        choice("_dirt", "0", "Is dimmed in corners", YES_OR_NO),
        flags(&[(1, "Starts off")]),
    ]),
    point("misc_light", "A light that can move; it is not baked", LAMP, &["Named"], &[
        number("light", "200", "Radius"),
        color("_color", "Colour"),
        target("target", "The first path_corner of its way"),
        number("speed", "100", "Units a second"),
        flags(&[(1, "Starts off")]),
    ]),
    point("info_null", "A place for a spot to point at", MARK, &["Named"], &[]),

    point("info_player_start", "Where the player starts", PLAYER, &[], &[number("angle", "0", "Yaw")]),
    point("info_player_deathmatch", "Where one of several players starts", PLAYER, &[], &[number("angle", "0", "Yaw")]),
    point("info_teleport_destination", "Where a teleporter leads", MARK, &["Named"], &[number("angle", "0", "Yaw")]),
    point("item_key", "A key", ITEM, &["Signal"], &[text("key", "Its name, such as gold")]),
    point("path_corner", "A stop on the way of a train or a light", MARK, &["Named"], &[
        target("target", "The next stop"),
        target("pathtarget", "What it sets off on arrival"),
        number("wait", "0", "Seconds to stay; -1 until it is set off again"),
    ]),

    brush("func_wall", "A brush model that stays where it is", &["Model", "Named"], &[]),
    brush("func_illusionary", "A brush model that can be walked through", &["Model"], &[]),
    brush("func_breakable", "Breaks when it is hit or set off", &["Model", "Signal"], &[]),
    brush("func_door", "A door that slides", &["Door"], &[
        DIRECTION,
        number("lip", "8", "How much of it is left showing"),
        flags(&[(1, "Starts open"), (32, "Stays until set off again")]),
    ]),
    brush("func_door_rotating", "A door that turns about its origin brush", &["Door"], &[
        number("distance", "90", "Degrees to turn"),
        flags(&[(1, "Starts open"), (2, "Turns the other way"), (32, "Stays until set off again"), (64, "About x"), (128, "About y")]),
    ]),
    brush("func_door_secret", "A wall that steps back and slides aside", &["Mover"], &[
        number("angle", "0", "The way that it slides"),
        flags(&[(1, "Opens once"), (2, "Steps left"), (4, "Steps down")]),
    ]),
    brush("func_button", "A button", &["Mover"], &[
        DIRECTION,
        number("wait", "1", "Seconds before it comes back; -1 for never"),
        number("lip", "4", "How much of it is left showing"),
    ]),
    brush("func_plat", "A lift, built at the top of its way", &["Mover"], &[number("height", "", "How far it travels")]),
    brush("func_train", "Follows the path_corners that it targets", &["Mover"], &[]),
    brush("func_rotating", "Turns about its origin brush", &["Mover"], &[
        flags(&[(1, "Starts on"), (2, "Turns the other way"), (4, "About x"), (8, "About y")]),
    ]),

    brush("trigger_once", "Fires when the player first enters", &["Signal"], &[]),
    brush("trigger_multiple", "Fires whenever the player enters", &["Signal"], &[number("wait", "0.2", "Seconds before it can fire again")]),
    brush("trigger_secret", "Counts as a secret", &["Signal"], &[]),
    brush("trigger_teleport", "Moves the player to its target", &["Signal"], &[]),
    brush("trigger_push", "Throws the player", &["Signal"], &[DIRECTION, number("speed", "1000", "A tenth of the speed that it gives")]),
    brush("trigger_hurt", "Hurts the player", &["Named"], &[number("dmg", "5", "Damage")]),
    brush("trigger_ladder", "Can be climbed", &["Named"], &[]),
    brush("trigger_camera", "Changes the camera while the player is in it", &["Named", "Camera"], &[]),
    brush("trigger_changelevel", "Ends the level", &["Signal"], &[text("map", "The next level")]),
    point("trigger_relay", "Passes a signal on", MARK, &["Signal"], &[]),
    point("trigger_counter", "Fires when it has been set off often enough", MARK, &["Signal"], &[number("count", "2", "How often")]),
];
