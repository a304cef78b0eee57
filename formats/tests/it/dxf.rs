#[test]
fn a_layer_is_named_in_the_drawings_code_page() {
    let layer = |code_page: &str, name: &[u8]| {
        let header = format!("0\nSECTION\n2\nHEADER\n9\n$DWGCODEPAGE\n3\n{code_page}\n0\nENDSEC\n");
        let line = b"0\nSECTION\n2\nENTITIES\n0\nLINE\n10\n0\n20\n0\n11\n5\n21\n0\n8\n";
        let file = [header.as_bytes(), line, name, b"\n0\nENDSEC\n0\nEOF\n"].concat();
        formats::dxf::parse(&file).unwrap().layers.remove(0).name
    };
    assert_eq!(layer("ANSI_1251", b"\xd1\xf2\xe5\xed\xfb"), "Стены");
    assert_eq!(layer("ANSI_1251", "Стены".as_bytes()), "Стены");
    assert_eq!(layer("ansi_932", b"\x95\xc7"), "壁");
    assert_eq!(layer("ANSI_1252", b"W\xe4nde"), "Wände");
}
