//! The web page's session: the files of a case are dropped on it, and then its orders are given.

use web::{News, Order, Page, Session};

use super::{Outcome, refusal};
use crate::Case;

struct Deaf;

impl Page for Deaf {
    fn tell_with(&self, news: &News, _: &[u8]) {
        serde_json::to_string(news).expect("news can be told");
    }

    fn now(&self) -> f64 {
        0.0
    }
}

pub fn run(case: &Case) -> Outcome {
    let orders = serde_json::Deserializer::from_slice(case.find(".json").unwrap_or_default());
    let orders: Vec<Order> = orders.into_iter().collect::<Result<_, _>>().map_err(refusal)?;
    let mut session = Session::with_plans(&Deaf);
    for (name, bytes) in case.files().filter(|(name, _)| !name.ends_with(".json")) {
        session.obey(Order::File { name: name.to_owned(), batch: 0 }, bytes.to_vec());
    }
    session.obey(
        Order::Open { level: None, fresh: Some(0), drafts: Default::default(), alone: false },
        Vec::new(),
    );
    for order in orders {
        let order = match order {
            // These take seconds by design, and the page keeps its own frames to a size.
            Order::Open { .. } | Order::Bench { .. } | Order::Swatches => continue,
            Order::Frame { seconds, width, height } => {
                Order::Frame { seconds, width: width % 256, height: height % 256 }
            }
            order => order,
        };
        session.obey(order, Vec::new());
    }
    Ok(())
}
