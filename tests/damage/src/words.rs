//! The words of a map that mean something to the compiler or the game.

pub const BRUSH_CLASSES: &str = "func_door func_door_rotating func_door_secret func_water \
    func_button func_plat func_train func_rotating func_trapdoor func_swing func_blade func_crate \
    func_wall func_illusionary func_breakable func_mirage func_veiled trigger_crate trigger_meter \
    trigger_once trigger_multiple trigger_secret trigger_teleport trigger_push trigger_hurt \
    trigger_ladder trigger_camera trigger_changelevel trigger_checkpoint func_group func_detail \
    func_detail_wall func_detail_fence func_detail_illusionary func_illusionary_visblocker \
    func_areaportal";

pub const POINT_CLASSES: &str = "light misc_light info_null info_player_deathmatch \
    info_teleport_destination item_key path_corner enemy_ghoul enemy_monk enemy_knight \
    pickup_health pickup_ammo info_checkpoint misc_model misc_emitter misc_billboard \
    target_speaker info_meter info_look target_meter target_changelevel trigger_relay \
    trigger_always trigger_key func_timer trigger_counter misc_teleporter monster_army item_shells \
    light_torch_small_walltorch ambient_drip";

pub const GAME_KEYS: &str = "additive alpha ammo amount angle angles animation at attenuation \
    becomes camera camera_distance camera_yaw combat count delay distance dmg effect focus gravity \
    harm health height image item jump key killtarget length light limit lip map message model \
    noise origin pathtarget patrol pattern pause period phase scale shift_model sight skin sky solid \
    spawnflags speed start style target targetname team texture time use visible volume wait width";

pub const COMPILER_KEYS: &str = "_anglescale _autominlight _bounce _bouncecolorscale _bouncescale \
    _bouncestyled _chop _chop_order _color _deviance _dirt _dirtangle _dirtdepth _dirtgain \
    _dirtscale _dist _external_map_angles _external_map_scale _falloff _gamma _hulls _light_alpha \
    _light_channel_mask _light_twosided _lightcolorscale _lightignore _litwater _maxlight _minlight \
    _minlight_color _mirrorinside _noclipfaces _nofill _object_channel_mask _phong _phong_angle \
    _project_fov _project_mangle _project_texture _range _samples _shadow _shadowself _softangle \
    _sun _sunlight _sunlight2 _sunlight3 _sunlight_mangle _sunlight_penumbra _suntexture _surface \
    _surface_offset _surface_spotlight _surflight_style _surflightscale _switchableshadow _tb_group \
    _tb_id _tb_layer mangle wad";

/// Textures, and the values of keys that are not numbers.
pub const NAMES: &str = "a b c *1 *2 *0 *99 brick sky1 *water *lava {fence +0a +1a clip hint skip \
    origin trigger fire bell side ../x z";

pub const NUMBERS: &str = "0 -0 1 -1 2 3 -2 0.5 0.001 1e-9 1e-40 64 90 255 256 -360 1000 32767 65536 \
    1e6 -1e6 1e9 2147483647 -2147483648 4294967295 18446744073709551615 3e38 -3e38 1e300 nan inf";
