//! halfspace.wasm: all that playing needs.

fn main() {
    web::start(web::Session::new);
}
