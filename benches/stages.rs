//! The time of each stage of the compiler, as its observer sees it within a whole compile.

mod maps;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use bspc::{LightQuality, Observer, Options, Stage, VisQuality};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use formats::Log;
use formats::map::Map;
use formats::search::TextureSearch;

const STAGES: [Stage; 8] = [
    Stage::Brushes,
    Stage::Tree,
    Stage::Portals,
    Stage::Flood,
    Stage::Faces,
    Stage::Hulls,
    Stage::Vis,
    Stage::Light,
];

/// When each stage started.
#[derive(Default)]
struct Stopwatch(Mutex<Vec<(Stage, Instant)>>);

impl Observer for Stopwatch {
    fn stage(&self, stage: Stage) {
        self.0.lock().unwrap().push((stage, Instant::now()));
    }
}

fn time_in(stage: Stage, map: &Map) -> Duration {
    let mut options = Options::default();
    if stage != Stage::Light {
        options.light = LightQuality::None;
        options.vis = if stage == Stage::Vis { VisQuality::Full } else { VisQuality::None };
    }
    let (mut search, watch) = (TextureSearch::in_memory(halfspace::BUILTIN), Stopwatch::default());
    let _compiled = bspc::compile(map, &mut search, &options, &watch, &mut Log::default()).unwrap();
    let (end, starts) = (Instant::now(), watch.0.into_inner().unwrap());
    let ends = starts.iter().skip(1).map(|&(_, next)| next).chain([end]);
    let spans = starts.iter().zip(ends).filter(|((started, _), _)| *started == stage);
    spans.map(|((_, start), end)| end - *start).sum()
}

fn stages(criterion: &mut Criterion) {
    for (name, map) in [("rooms", maps::rooms(10, 10)), ("hills", maps::hills(12))] {
        let mut group = criterion.benchmark_group(name);
        // Each sample of a stage costs a whole compile.
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
        let text = map.to_text();
        group.bench_function("parse", |bencher| {
            bencher.iter(|| formats::map::parse(text.as_bytes(), &mut Log::default()).unwrap());
        });
        for stage in STAGES {
            group.bench_function(stage.name(), |bencher| {
                bencher.iter_custom(|times| (0..times).map(|_| time_in(stage, &map)).sum());
            });
        }
    }
}

criterion_group!(benches, stages);
criterion_main!(benches);
