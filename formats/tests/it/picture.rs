use formats::picture;

/// Three pixels by two of 4 bits, with the indices 1 2 3 and 15 0 1. Colour n is (n, 2n, 3n).
fn indexed_tiff(big_endian: bool) -> Vec<u8> {
    let short = |n: u16| if big_endian { n.to_be_bytes() } else { n.to_le_bytes() };
    let long = |n: u32| if big_endian { n.to_be_bytes() } else { n.to_le_bytes() };
    let (pixels, table, directory) = (8, 12, 12 + 96);
    let mut file = [if big_endian { *b"MM" } else { *b"II" }, short(42)].concat();
    file.extend(long(directory));
    file.extend([0x12, 0x30, 0xF0, 0x10]);
    file.extend((1..=3).flat_map(|channel| (0..16).flat_map(move |n| short(channel * n * 257))));
    let tags =
        [(256, 3), (257, 2), (258, 4), (259, 1), (262, 3), (273, pixels), (278, 2), (279, 4)];
    file.extend(short(tags.len() as u16 + 1));
    for (tag, value) in tags {
        file.extend([&short(tag)[..], &short(3), &long(1), &short(value), &[0; 2]].concat());
    }
    file.extend([&short(320)[..], &short(3), &long(48), &long(table), &long(0)].concat());
    file
}

#[test]
fn an_indexed_tiff_takes_its_colours_from_its_table() {
    for file in [false, true].map(indexed_tiff) {
        let picture = picture::decode(&file).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (3, 2));
        assert_eq!(picture.into_raw(), [1, 2, 3, 15, 0, 1].map(|n| [n, 2 * n, 3 * n]).concat());
        assert!((0..file.len() - 4).all(|len| picture::decode(&file[..len]).is_err()));
    }
}

#[test]
fn a_24_bit_pcx_has_a_row_for_each_channel() {
    let mut file = vec![0; 128];
    file[..4].copy_from_slice(&[0x0A, 5, 1, 8]);
    (file[8], file[65], file[66]) = (1, 3, 2);
    file.extend([1, 2, 0xC2, 200, 5, 6]);
    assert_eq!(picture::decode(&file).unwrap().into_rgb8().into_raw(), [1, 200, 5, 2, 200, 6]);
}
