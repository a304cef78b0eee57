use formats::search::Builtin;
use game::Simulation;
use game::show::Presenter;
use glam::{Vec2, Vec3};
use hall::{Hall, TARGETS};

use super::*;

fn source(samples: &[f32], place: Vec3) -> Source {
    let recording =
        Arc::new(Recording { rate: Mixer::RATE / 2, samples: samples.to_vec(), loop_start: None });
    Source { recording, place, reach: REACH, volume: 1.0, pitch: 1.0, falloff: 2 }
}

fn mixer(volume: f32) -> Mixer {
    let mixer = Mixer::default();
    mixer.set_volume(volume);
    mixer
}

fn next(mixer: &Mixer, frames: usize) -> Vec<Vec2> {
    let mut samples = vec![9.0; frames * 2];
    mixer.fill(&mut samples);
    samples.chunks(2).map(Vec2::from_slice).collect()
}

#[test]
fn a_sound_is_louder_on_its_own_side_and_fades_with_distance() {
    let heard = |x: f32, y: f32, volume| {
        let mixer = mixer(volume);
        mixer.listen(Listener { place: Vec3::ZERO, yaw: 90.0 }, [].into_iter());
        mixer.play(source(&[0.5; 8], Vec3::new(x, y, 0.0)), None);
        next(&mixer, 1)[0]
    };
    let (left, ahead, right) =
        (heard(-200.0, 0.0, 1.0), heard(0.0, 200.0, 1.0), heard(200.0, 0.0, 1.0));
    assert!(left.x > 5.0 * left.y && right.y > 5.0 * right.x && (ahead.x - ahead.y).abs() < 1e-6);
    assert!((left.length() - ahead.length()).abs() < 1e-6);
    assert!((heard(0.0, 564.0, 1.0).length() - 0.125).abs() < 1e-6);
    assert!((heard(0.0, 0.0, 0.5).length() - 0.25).abs() < 1e-6);
    assert_eq!(heard(0.0, 1100.0, 1.0), Vec2::ZERO);
}

#[test]
fn an_effect_is_resampled_and_ends_but_a_loop_goes_on() {
    let (mixer, ramp) = (mixer(1.0), source(&[0.0, 0.2, 0.4], Vec3::ZERO));
    let tenths = |frames| -> Vec<i32> {
        next(&mixer, frames).iter().map(|frame| (frame.length() * 10.0).round() as i32).collect()
    };
    mixer.play(ramp.clone(), None);
    assert_eq!(tenths(8), [0, 1, 2, 3, 4, 2, 0, 0]);
    mixer.listen(Listener::default(), [(0, &ramp)].into_iter());
    tenths(6000);
    assert_eq!(tenths(12), [0, 1, 2, 3, 4, 2, 0, 1, 2, 3, 4, 2]);
    mixer.listen(Listener::default(), [].into_iter());
    assert_eq!(tenths(6000)[..3], [0, 1, 2], "it fades, and does not click");
    assert_eq!(next(&mixer, 6), [Vec2::ZERO; 6]);
}

#[test]
fn a_din_stays_in_range() {
    let mixer = mixer(1.0);
    (0..1000).for_each(|_| mixer.play(source(&[1.0; 4], Vec3::ZERO), None));
    assert!((0.9..1.0).contains(&next(&mixer, 1)[0].x));
}

#[test]
fn our_sounds_are_audible_and_have_no_click_at_their_ends() {
    let loops = ["wind", "water", "fire", "hum", "drip", "birds", "drone", "whispers"];
    for name in SOUNDS.iter().map(|it| it.1).chain(loops) {
        let samples = voices::make(name).unwrap().samples;
        let peak = samples.iter().fold(0.0, |most, sample| sample.abs().max(most));
        assert!((0.05..0.6).contains(&peak), "{name}: {peak}");
        let steepest = samples.array_windows().fold(0.0, |most, [a, b]| (a - b).abs().max(most));
        assert!((samples[0] - samples[samples.len() - 1]).abs() < steepest, "{name}");
    }
}

#[test]
fn a_speaker_plays_its_file_until_it_is_switched_off() {
    let hall = Hall::new()
        .entity("target_speaker; origin 0 -200 46; noise world/tone; spawnflags 1", [])
        .entity("ambient_generic; origin 0 0 46; noise lost.wav", []);
    let mut game = Simulation::new(hall.compile(TARGETS[1]).into(), Arc::default());
    let header = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x11\x2b\0\0\x11\x2b\0\0\x01\0\x08\0data\x04\0\0\0";
    let (mut search, mut log) = (TextureSearch::in_memory(Builtin::EMPTY), Log::default());
    search.add_file("sound/world/tone.wav", [&header[..], &[192; 4]].concat()).unwrap();
    let (mut sounds, mixer) = (Soundscape::new(&game.level, &mut search, &mut log), mixer(1.0));
    assert_eq!(log.iter().map(|it| it.code).collect::<Vec<_>>(), ["missing-sound"]);
    game.events.clear();
    let mut listen = |game: &Simulation| {
        let mut snapshot = Snapshot::default();
        Presenter::default().show(game, 1.0, Vec2::ZERO, &mut snapshot);
        snapshot.audio.listener = game.state.player.eye(1.0);
        sounds.advance(&mut snapshot, &mixer);
    };
    listen(&game);
    let heard = next(&mixer, 4000)[3999];
    assert!(heard.y > 0.3 && heard.x < 0.1, "{heard}");
    game.state.switched.insert(2);
    listen(&game);
    assert!(next(&mixer, 4000)[3999].length() < 1e-4);
}
