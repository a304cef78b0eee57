use formats::sound::decode;

use crate::samples::{longs, wav};

fn chunk(id: &str, len: u32, body: &[u8]) -> Vec<u8> {
    [id.as_bytes(), &len.to_le_bytes(), body].concat()
}

/// One channel of `bits`, at 11,025 a second, with `chunks` after its format.
fn wav_with(bits: u8, chunks: &[Vec<u8>]) -> Vec<u8> {
    let format = [1, 0, 1, 0, 0x11, 0x2b, 0, 0, 0, 0, 0, 0, bits / 8, 0, bits, 0];
    [chunk("RIFF", u32::MAX, b"WAVE"), chunk("fmt ", 16, &format), chunks.concat()].concat()
}

#[test]
fn a_wav_is_mixed_to_one_channel_and_is_whole_or_refused() {
    let file = wav();
    let recording = decode(&file).unwrap();
    assert_eq!((recording.rate, recording.samples), (8000, vec![0.25, -1.0]));
    assert!((0..file.len()).all(|len| decode(&file[..len]).is_err()));
}

#[test]
fn a_wav_loads_as_editors_and_pipes_write_it() {
    let data = |len| chunk("data", len, &[0xc0, 0x00, 0x80]);
    for file in [
        wav_with(8, &[chunk("LIST", 3, b"abc\0"), data(3)]),
        wav_with(8, &[chunk("LIST", 3, b"abc"), data(3)]),
        wav_with(8, &[data(u32::MAX)]),
        wav_with(8, &[data(0x7FFF_F000)]),
        wav_with(8, &[data(0)]),
        wav_with(24, &[chunk("data", 9, &[0, 0, 0x40, 0, 0, 0x80, 0, 0, 0])]),
    ] {
        assert_eq!(decode(&file).unwrap().samples, [0.5, -1.0, 0.0]);
    }
}

#[test]
fn a_cue_point_starts_the_loop() {
    let (data, cue) = (chunk("data", 4, &[0; 4]), longs(&[1, 1, 0, 0, 0, 0, 2]));
    assert_eq!(decode(&wav_with(8, std::slice::from_ref(&data))).unwrap().loop_start, None);
    assert_eq!(decode(&wav_with(8, &[data, chunk("cue ", 28, &cue)])).unwrap().loop_start, Some(2));
}
