//! Clocks, memory, and medians of repeated runs.

use std::io;
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// What something took, in seconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
}

impl Cost {
    /// Runs `work` on `subject`, whose CPU time so far `cpu` tells.
    pub fn of<S: ?Sized, T>(
        subject: &mut S,
        cpu: fn(&S) -> Result<Duration>,
        work: impl FnOnce(&mut S) -> Result<T>,
    ) -> Result<(T, Self)> {
        let (before, started) = (cpu(subject)?, Instant::now());
        let outcome = work(subject)?;
        let wall = started.elapsed().as_secs_f64();
        Ok((outcome, Self { wall, cpu: cpu(subject)?.saturating_sub(before).as_secs_f64() }))
    }

    pub fn per(self, calls: usize) -> Self {
        Self { wall: self.wall / calls as f64, cpu: self.cpu / calls as f64 }
    }

    /// The medians of `runs` runs.
    pub fn median(runs: usize, mut run: impl FnMut() -> Result<Self>) -> Result<Self> {
        let costs = (0..runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
        let middle = |part: fn(&Self) -> f64| {
            let mut values = Vec::from_iter(costs.iter().map(part));
            *values.select_nth_unstable_by(runs / 2, f64::total_cmp).1
        };
        Ok(Self { wall: middle(|it| it.wall), cpu: middle(|it| it.cpu) })
    }
}

/// User and system time of all the threads that a process has had.
#[expect(unsafe_code, reason = "/proc counts this in steps of 10 ms")]
pub fn process_cpu(pid: u32) -> Result<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call writes only to the local that it is lent.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.try_into()?, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    ensure!(read, "process {pid} has gone");
    Ok(Duration::new(time.tv_sec.try_into()?, time.tv_nsec.try_into()?))
}

/// User and system time of the children that have been waited for.
#[expect(unsafe_code, reason = "/proc counts this in steps of 10 ms")]
pub fn children_cpu() -> Result<Duration> {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: `getrusage` fills `usage` whenever it returns 0.
    let usage = unsafe {
        let filled = libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()) == 0;
        ensure!(filled, io::Error::last_os_error());
        usage.assume_init()
    };
    let micros = [usage.ru_utime, usage.ru_stime].map(|it| it.tv_sec * 1_000_000 + it.tv_usec);
    Ok(Duration::from_micros((micros[0] + micros[1]).try_into()?))
}

/// This process's CPU time, less that of the emulator's thread.
pub fn own_cpu() -> Result<Duration> {
    static EMULATOR: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let mut tasks = fs_err::read_dir("/proc/self/task").ok()?.flatten().map(|it| it.path());
        tasks.find(|it| fs_err::read(it.join("comm")).is_ok_and(|it| it == b"docs-emulator\n"))
    });
    let emulator = EMULATOR.as_ref().context("the emulator has no thread")?.join("schedstat");
    let emulator = Duration::from_nanos(first_number(&fs_err::read_to_string(emulator)?)?);
    Ok(process_cpu(std::process::id())?.saturating_sub(emulator))
}

pub fn resident_bytes(pid: u32) -> Result<u64> {
    let status = fs_err::read_to_string(format!("/proc/{pid}/status"))?;
    Ok(first_number(status.split_once("VmRSS:").context("the process has gone")?.1)? * 1024)
}

fn first_number(text: &str) -> Result<u64> {
    Ok(text.split_whitespace().next().unwrap_or_default().parse()?)
}
