//! The wasmtime engine: IronClaw's settings, and a clock.

use std::thread;
use std::time::Duration;

use wasmtime::{Config, Engine};

/// How often a running guest is checked against its deadline.
const TICK: Duration = Duration::from_millis(100);

pub(crate) fn start() -> wasmtime::Result<Engine> {
    let engine = Engine::new(Config::new().consume_fuel(true).epoch_interruption(true))?;

    let ticked = engine.weak();
    thread::Builder::new().name("sandbox-clock".to_owned()).spawn(move || {
        while ticked.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            thread::sleep(TICK);
        }
    })?;
    Ok(engine)
}
