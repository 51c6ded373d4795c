//! The wasmtime engine: IronClaw's settings, a clock, and compiled code kept on disk.

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use directories_next::BaseDirs;
use wasmtime::{Cache, CacheConfig, Config, Engine};

/// How often a running guest is checked against its deadline.
const TICK: Duration = Duration::from_millis(100);

pub(crate) fn start(cache: Option<&Path>) -> wasmtime::Result<Engine> {
    let cache = cache.and_then(|folder| {
        open_cache(folder)
            .inspect_err(|why| tracing::warn!("not using the cache {}: {why:#}", folder.display()))
            .ok()
    });
    let engine =
        Engine::new(Config::new().consume_fuel(true).epoch_interruption(true).cache(cache))?;

    let ticked = engine.weak();
    thread::Builder::new().name("sandbox-clock".to_owned()).spawn(move || {
        while ticked.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            thread::sleep(TICK);
        }
    })?;
    Ok(engine)
}

pub(crate) fn default_cache() -> Option<PathBuf> {
    match env::var_os("CAPSMITH_CACHE") {
        Some(folder) => (!folder.is_empty()).then(|| folder.into()),
        None => Some(BaseDirs::new()?.cache_dir().join("capsmith")),
    }
}

fn open_cache(parent: &Path) -> wasmtime::Result<Cache> {
    // wasmtime deletes whatever it does not recognise, so it gets a folder to itself.
    let folder = path::absolute(parent.join("compiled-wasm"))?;
    create_private(&folder)?;
    let mut config = CacheConfig::new();
    // Recompressing a busy entry takes longer than a command lives.
    config.with_directory(folder).with_optimized_compression_usage_counter_threshold(u64::MAX);
    Cache::new(config)
}

/// Cached code runs unchecked, so nobody else may be able to write it.
#[cfg(unix)]
fn create_private(folder: &Path) -> wasmtime::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::metadata(folder)?;
    let private = found.uid() == rustix::process::geteuid().as_raw() && found.mode() & 0o077 == 0;
    wasmtime::ensure!(private, "{} must be yours, with mode 700", folder.display());
    Ok(())
}

#[cfg(not(unix))]
fn create_private(folder: &Path) -> wasmtime::Result<()> {
    Ok(fs::create_dir_all(folder)?)
}
