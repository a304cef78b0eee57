//! All that crosses between WebAssembly and JavaScript. `page/worker.js` is the other side.
#![allow(unsafe_code)]

use std::cell::RefCell;

use crate::{News, Page, Session};

#[link(wasm_import_module = "page")]
// SAFETY: the worker only reads through these pointers, and only during the call.
unsafe extern "C" {
    safe fn tell(json: *const u8, json_len: usize, bytes: *const u8, bytes_len: usize);
    safe fn now() -> f64;
}

struct Worker;

impl Page for Worker {
    fn tell_with(&self, news: &News, bytes: &[u8]) {
        let json = serde_json::to_vec(news).expect("news has no map with keys other than text");
        tell(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
    }

    fn now(&self) -> f64 {
        now()
    }
}

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Option<Session<'static>>> = RefCell::default();
}

/// A program's `main` calls this, and the worker calls `main` first.
pub fn start(session: fn(&'static dyn Page) -> Session<'static>) {
    std::panic::set_hook(Box::new(|panic| Worker.tell(&News::Fault { cause: panic.to_string() })));
    SESSION.set(Some(session(&Worker)));
}

/// Room for the bytes that go with the next order, and after them for its JSON.
#[unsafe(no_mangle)]
extern "C" fn inbox(len: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        *inbox = vec![0; len];
        inbox.as_mut_ptr()
    })
}

/// Carries out the order in the inbox, whose JSON starts at `json`.
#[unsafe(no_mangle)]
extern "C" fn obey(json: usize) {
    let mut bytes = INBOX.take();
    let order = bytes.split_off(json);
    SESSION.with_borrow_mut(|session| {
        let session = session.as_mut().expect("`main` has been called");
        session.obey(serde_json::from_slice(&order).expect("the page gives known orders"), bytes);
    });
}
