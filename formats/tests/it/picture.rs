use formats::picture;

use crate::samples::{indexed_tiff, true_colour_pcx};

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
    let file = true_colour_pcx();
    assert_eq!(picture::decode(&file).unwrap().into_rgb8().into_raw(), [1, 200, 5, 2, 200, 6]);
}
