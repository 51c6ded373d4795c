#[cfg(target_os = "linux")]
use capsmith_bench::main;

#[cfg(not(target_os = "linux"))]
fn main() -> Result<(), &'static str> {
    Err("the benchmark reads other processes' CPU time and memory, which it can do only on Linux")
}
