//! plans.wasm: the same with the reader of floor plans, which is most of its size.

fn main() {
    web::start(web::Session::with_plans);
}
