//! Every entity class and key that the compiler or the game reads, as an editor offers them.
//! A new one gets a line here, and the FGD follows.

use super::class::{
    Class, Key, Shape, base, brush, choice, color, flags, name, number, point, target, text,
};

const PLAYER: Shape = Shape::Point([-16, -16, -24], [16, 16, 32], [80, 220, 80]);
const ITEM: Shape = Shape::Point([-16, -16, -24], [16, 16, 32], [80, 160, 240]);
const ENEMY: Shape = Shape::Point([-16, -16, -24], [16, 16, 32], [230, 70, 60]);
const LAMP: Shape = Shape::Point([-8; 3], [8; 3], [255, 240, 120]);
const MARK: Shape = Shape::Point([-8; 3], [8; 3], [220, 130, 60]);

const YES_OR_NO: &[(&str, &str)] = &[("-1", "Never"), ("0", "As usual"), ("1", "Always")];
const OFF_OR_ON: &[(&str, &str)] = &[("0", "Off"), ("1", "On")];
const DIRECTION: Key = number("angle", "", "Direction: a yaw, -1 for up or -2 for down");

/// All of them, each after the classes whose keys it takes.
#[rustfmt::skip]
pub const CLASSES: &[Class] = &[
    base("Named", &[], &[name("targetname", "The name by which others set it off")]),
    base("Signal", &["Named"], &[
        target("target", "What it sets off"),
        target("killtarget", "What it removes"),
        number("delay", "", "Seconds before it does either"),
        text("message", "Words for the player"),
    ]),
    base("Enemy", &["Signal"], &[
        number("angle", "0", "Yaw"),
        number("health", "", "Health"),
        number("dmg", "", "The damage of its blow and of its bolt"),
        number("speed", "", "Units a second, in a chase"),
        number("sight", "1024", "How far it sees"),
        target("patrol", "The first path_corner of its round"),
        text("model", "Another model, with the clips idle, walk, run, melee, shoot, flinch and die"),
        flags(&[(1, "Deaf"), (2, "Appears when set off"), (4, "Holds its place")]),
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
        choice("visible", "1", "Is drawn", OFF_OR_ON),
    ]),
    base("Mover", &["Model", "Signal"], &[
        number("speed", "", "Units or degrees a second"),
        number("dmg", "2", "Damage to what is in its way"),
    ]),
    base("Door", &["Mover"], &[
        number("wait", "3", "Seconds before it shuts; -1 for never"),
        text("key", "The key that it needs, such as gold"),
        choice("use", "0", "Opens only by the use key", OFF_OR_ON),
        text("team", "Doors with the same team open together"),
    ]),

    base("Exit", &["Signal"], &[
        text("map", "The next level"),
        text("title", "The heading of the last screen"),
        text("ending", "Words for the last screen"),
    ]),
    base("Pendulum", &["Model", "Named"], &[
        number("angle", "0", "The yaw along which it swings"),
        number("distance", "35", "Degrees to each side"),
        number("period", "", "Seconds there and back; if left out, as gravity has it"),
        number("phase", "0", "Where it starts and stops: 0 as built, 0.25 at the far end, 0.75 at the near one"),
    ]),

    brush("worldspawn", "The world", &["Lit", "Camera"], &[
        text("message", "The level's title"),
        text("wad", "Texture WADs, with ; between them"),
        text("sky", "The name of a sky box"),
        choice("combat", "0", "Combat", &[("-1", "Never"), ("0", "If there is an enemy_ or a pickup_"), ("1", "Always, with Quake's monsters and items")]),
        number("ammo", "24", "The shots that the player starts with, up to 99"),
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
        text("pattern", "For a light with a name: a letter for each tenth of a second, from a (dark) to z"),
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
        number("style", "0", "Flicker or pulse, as for a light"),
        target("target", "The first path_corner of its way"),
        number("speed", "100", "Units a second"),
        flags(&[(1, "Starts off")]),
    ]),
    point("info_null", "A place for a spot to point at", MARK, &["Named"], &[]),
    point("info_notnull", "A place for a trigger_push to throw the player through", MARK, &["Named"], &[]),

    point("info_player_start", "Where the player starts", PLAYER, &[], &[number("angle", "0", "Yaw")]),
    point("info_player_deathmatch", "Where one of several players starts", PLAYER, &[], &[number("angle", "0", "Yaw")]),
    point("info_teleport_destination", "Where a teleporter leads", MARK, &["Named"], &[number("angle", "0", "Yaw")]),
    point("item_key", "A key", ITEM, &["Signal"], &[text("key", "Its name, such as gold")]),
    point("path_corner", "A stop on the way of a train, a light or an enemy", MARK, &["Named"], &[
        target("target", "The next stop"),
        target("pathtarget", "What it sets off on arrival"),
        number("wait", "0", "Seconds to stay; -1 until it is set off again"),
    ]),

    point("enemy_ghoul", "An enemy that runs up and claws; it fires when it dies", ENEMY, &["Enemy"], &[]),
    point("enemy_monk", "An enemy that throws bolts from afar; it fires when it dies", ENEMY, &["Enemy"], &[]),
    point("enemy_knight", "A slow, strong enemy with a mace; it fires when it dies", ENEMY, &["Enemy"], &[]),
    point("pickup_health", "Health; it fires when it is taken", ITEM, &["Signal"], &[number("count", "25", "How much"), number("wait", "0", "Seconds until it is back; 0 is never")]),
    point("pickup_ammo", "Shots; it fires when it is taken", ITEM, &["Signal"], &[number("count", "12", "How many"), number("wait", "0", "Seconds until it is back; 0 is never")]),
    point("info_checkpoint", "A shrine that the player comes back to after death", ITEM, &["Signal"], &[number("angle", "0", "The way that they then face")]),
    brush("trigger_checkpoint", "A checkpoint that is not seen; the player comes back in its middle", &["Signal"], &[number("angle", "0", "The way that they then face")]),

    point("misc_model", "A model", MARK, &[], &[
        text("model", "A .glb, .gltf, .obj, .3ds, .mdl, .md2 or .md5mesh, or a built-in name such as chair"),
        text("angles", "Pitch, yaw and roll"),
        number("scale", "1", "Multiplies its size"),
        number("height", "", "Scales it to this height, and stands it on its origin"),
        text("animation", "The name of an animation, or none"),
        number("speed", "1", "How fast the animation plays"),
        number("skin", "0", "Which of its skins it wears"),
        color("_color", "The colour of a built-in model's cloth"),
        text("shift_model", "What it changes to as the meter rises, in place of its name with ~ after it; or none"),
        choice("solid", "0", "Is solid, by its triangles", OFF_OR_ON),
        choice("visible", "1", "Is drawn", OFF_OR_ON),
    ]),
    point("misc_emitter", "A stream of particles", MARK, &["Named"], &[
        choice("effect", "fire", "Kind", &[("fire", "Fire"), ("smoke", "Smoke"), ("sparks", "Sparks"), ("fountain", "Fountain"), ("motes", "Motes"), ("snow", "Snow")]),
        number("scale", "1", "Multiplies its size"),
        number("count", "", "How many particles there are at a time"),
        color("_color", "Colour"),
        flags(&[(1, "Starts off")]),
    ]),
    point("misc_billboard", "A picture that faces the eye", MARK, &["Named"], &[
        text("image", "A picture file; a soft glow if left out"),
        number("height", "32", "Height"),
        number("width", "", "Width, if it is not the same"),
        color("_color", "Colour"),
        number("alpha", "1", "Opacity, from 0 to 1"),
        choice("additive", "0", "Adds its light to what is behind", OFF_OR_ON),
        flags(&[(1, "Starts off")]),
    ]),
    point("misc_sign", "A line of text on a plate that faces the eye", MARK, &[], &[
        text("message", "What it says"),
        number("height", "", "Height; 10 or less if left out"),
    ]),
    point("target_speaker", "A sound that loops, or plays when it is set off", MARK, &["Named"], &[
        text("noise", "A .wav or .ogg, or wind, water, fire, hum, drip or birds"),
        number("volume", "1", "From 0 to 1"),
        number("attenuation", "1", "It carries 1000 units divided by this; -1 is heard everywhere"),
        flags(&[(1, "Loops, and starts on"), (2, "Loops, and starts off")]),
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
    brush("func_water", "Water that moves when it is set off", &["Mover"], &[DIRECTION, number("lip", "0", "How much of it is left in place")]),
    brush("func_button", "A button", &["Mover"], &[
        DIRECTION,
        number("wait", "1", "Seconds before it comes back; -1 for never"),
        number("lip", "4", "How much of it is left showing"),
        choice("use", "0", "Works only by the use key", OFF_OR_ON),
    ]),
    brush("func_plat", "A lift, built at the top of its way", &["Mover"], &[number("height", "", "How far it travels")]),
    brush("func_train", "Follows the path_corners that it targets", &["Mover"], &[]),
    brush("func_rotating", "Turns about its origin brush", &["Mover"], &[
        flags(&[(1, "Starts on"), (2, "Turns the other way"), (4, "About x"), (8, "About y")]),
    ]),

    brush("func_trapdoor", "A floor that drops open when it is stood on, or if it has a name, when it is set off", &["Door"], &[
        number("angle", "0", "The side that its hinge is on"),
        number("distance", "90", "Degrees to drop; it lifts if this is negative"),
        number("pause", "", "Seconds for which it creaks first; 0.4 if it has no name"),
        flags(&[(1, "Starts open"), (32, "Stays until set off again")]),
    ]),
    brush("func_swing", "A platform that swings; a signal starts or stops it", &["Pendulum"], &[
        number("length", "256", "How far above it hangs from"),
        number("dmg", "2", "Damage to what is in its way"),
        flags(&[(1, "Starts on"), (2, "Tilts about its top or its origin brush"), (4, "Is not solid")]),
    ]),
    brush("func_blade", "A blade that swings from its top or its origin brush; a signal starts or stops it", &["Pendulum"], &[
        number("dmg", "25", "Damage of one stroke"),
        flags(&[(1, "Starts on")]),
    ]),
    brush("func_crate", "Is pushed in steps of 32, and falls; a signal puts it back", &["Model", "Named"], &[
        number("speed", "96", "Units a second, up to 120"),
        flags(&[(1, "Hangs until it is set off")]),
    ]),
    brush("trigger_crate", "Fires when a crate comes to stand in it, and again when it has gone", &["Signal"], &[flags(&[(1, "Fires once")])]),

    point("info_meter", "Gives the level a deterioration meter; a signal switches it", MARK, &["Named"], &[
        number("time", "120", "Seconds from empty to full; 0 if time does not raise it"),
        number("harm", "0.3", "Percent for each point of damage"),
        number("jump", "3", "How many times as high the player jumps at the top"),
        number("focus", "4", "Seconds of focus in one breath"),
        number("start", "0", "The percentage at the start, and after a checkpoint"),
        flags(&[(1, "Starts off")]),
    ]),
    point("info_look", "Chooses a texture's second look", MARK, &[], &[
        text("texture", "A texture of the level"),
        text("becomes", "What it changes to as the meter rises, in place of its name with ~ after it"),
    ]),
    point("target_meter", "Moves the meter when it is set off", MARK, &["Signal"], &[
        number("amount", "10", "Percent to add; it may be negative"),
        number("limit", "", "The percentage that it will not go past"),
    ]),
    brush("trigger_meter", "Moves the meter while the player is in it; a signal switches it", &["Named"], &[
        number("amount", "10", "Percent to add in a second; it may be negative"),
        number("limit", "", "The percentage that it will not go past"),
        flags(&[(1, "Starts off")]),
    ]),
    brush("func_mirage", "Is seen only in the shifted world, and is never solid", &["Model", "Named"], &[number("at", "30", "The percentage at which it is all there")]),
    brush("func_veiled", "Is seen only in the true world, and is always solid", &["Model", "Named"], &[number("at", "30", "The percentage at which it is gone")]),

    brush("trigger_once", "Fires when the player first enters", &["Signal"], &[]),
    brush("trigger_multiple", "Fires whenever the player enters", &["Signal"], &[
        number("wait", "0.2", "Seconds before it can fire again"),
        choice("use", "0", "Fires only by the use key", OFF_OR_ON),
    ]),
    brush("trigger_secret", "Counts as a secret", &["Signal"], &[]),
    brush("trigger_teleport", "Moves the player to its target", &["Signal"], &[]),
    brush("trigger_push", "Throws the player", &["Signal"], &[DIRECTION, number("speed", "1000", "A tenth of the speed that it gives")]),
    brush("trigger_hurt", "Hurts the player", &["Named"], &[number("dmg", "5", "Damage")]),
    brush("trigger_ladder", "Can be climbed", &["Named"], &[]),
    brush("trigger_camera", "Changes the camera while the player is in it", &["Named", "Camera"], &[]),
    brush("trigger_changelevel", "Ends the level", &["Exit"], &[]),
    point("target_changelevel", "Ends the level when it is set off", MARK, &["Exit"], &[]),
    point("trigger_relay", "Passes a signal on", MARK, &["Signal"], &[]),
    point("trigger_always", "Fires when play begins", MARK, &["Signal"], &[]),
    point("trigger_key", "Passes a signal on if the player has a key", MARK, &["Signal"], &[text("item", "The key, such as gold")]),
    point("func_timer", "Fires again and again; a signal switches it", MARK, &["Signal"], &[
        number("wait", "1", "Seconds from one time to the next"),
        flags(&[(1, "Starts on")]),
    ]),
    point("trigger_counter", "Fires when it has been set off often enough", MARK, &["Signal"], &[number("count", "2", "How often")]),
];

impl Class {
    /// The one in [`CLASSES`] with this name, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        CLASSES.iter().find(|class| class.name.eq_ignore_ascii_case(name))
    }

    /// Its own keys, then those of its bases, from the last base to the first.
    pub fn all_keys(&self) -> Vec<&'static Key> {
        let bases = self.bases.iter().rev().filter_map(|name| Self::named(name));
        self.keys.iter().chain(bases.flat_map(Self::all_keys)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_comes_once_and_after_its_bases() {
        for (index, class) in CLASSES.iter().enumerate() {
            let earlier = |name: &str| CLASSES[..index].iter().any(|it| it.name == name);
            assert!(!earlier(class.name) && class.bases.iter().all(|it| earlier(it)), "{class}");
        }
    }
}
