//! A guest that misbehaves fails its own call, and says how.

use std::time::Duration;

use capsmith_run::{Limits, Usage};

use crate::fixture::{ECHO, Files, LINES, assert_has, failure};

const PAGE: usize = 65_536;

/// Runs `body`, then succeeds.
fn run(body: &str, limits: Limits) -> (Result<String, String>, Usage) {
    let (host, usages) = Files::new("0.4.1", &format!("{body} {ECHO}"), &[]).metered(limits);
    let result = host.build().call_json("compute", "{}");
    (result.map_err(|failure| failure.to_string()), usages.recv().unwrap())
}

/// Aborts if it is refused, as an allocator does.
fn grow(memory: &str, pages: usize) -> String {
    format!(
        "(if (i32.eq (memory.grow {memory} (i32.const {pages})) (i32.const -1)) (then unreachable))"
    )
}

#[test]
fn a_trap_fails_that_call_alone() {
    let body = format!(
        "(if (i32.gt_u (local.get $params_length) (i32.const 2)) (then unreachable)) {ECHO}"
    );
    for line in LINES {
        let host = Files::new(line, &body, &[]).host().build();
        let failure = failure(host.call_json("compute", r#"{"count":1}"#));
        assert_has(&failure, "executor/trap: the tool crashed");
        assert_has(&failure, "unreachable");
        assert_eq!(host.call_json("compute", "{}").unwrap(), "{}");
    }
}

#[test]
fn endless_recursion_and_wild_pointers_are_traps() {
    let recurse = "(drop (call $execute (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0)))";
    let wild = "(call $succeed (i32.const -8) (i32.const 4)) (return (i32.const 0))";
    for body in [recurse, wild] {
        assert_has(&run(body, Limits::default()).0.unwrap_err(), "executor/trap");
    }
}

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    let (result, usage) = run("(loop (br 0))", Limits { fuel: 100_000, ..Limits::default() });
    assert_eq!(result.unwrap_err(), "executor/out_of_fuel: the tool used up its 100000 fuel");
    assert_eq!(usage.fuel, 100_000);
}

#[test]
fn fuel_counts_instructions_and_copied_bytes() {
    let fuel = |body: &str| run(body, Limits::default()).1.fuel;
    let copy =
        |bytes| format!("(memory.copy (i32.const 2048) (i32.const 9000) (i32.const {bytes}))");
    assert_eq!(fuel("(local.set $count (i32.const 1))") - fuel(""), 2);
    assert_eq!(fuel(&copy(5000)) - fuel(&copy(4000)), 1000);
}

#[test]
fn the_deadline_ends_a_loop_and_a_sleep() {
    let limits = Limits { fuel: u64::MAX, time: Duration::from_millis(50), ..Limits::default() };
    let sleep = "(call $block (call $timer (i64.const -1)))";
    for body in ["(loop (br 0))", sleep, &format!("(loop {sleep} (br 0))")] {
        let failure = run(body, limits).0.unwrap_err();
        assert_eq!(failure, "executor/timeout: the tool did not finish within 50ms");
    }
    assert!(run("(call $block (call $timer (i64.const 1000)))", Limits::default()).0.is_ok());
}

#[test]
fn all_memories_together_get_160_pages() {
    let up_to = |pages: usize| format!("{} {}", grow("0", 98), grow("$second", pages - 100));
    let (result, usage) = run(&up_to(160), Limits::default());
    assert_eq!((result.is_ok(), usage.memory_bytes), (true, 160 * PAGE));

    let (result, usage) = run(&up_to(161), Limits::default());
    let expected = "executor/out_of_memory: the tool needs more than its 10 MiB of memory";
    assert_eq!((result.unwrap_err().as_str(), usage.memory_bytes), (expected, 100 * PAGE));

    let raised = Limits { memory_bytes: 161 * PAGE, ..Limits::default() };
    assert!(run(&up_to(161), raised).0.is_ok());
}

#[test]
fn a_guest_may_cope_with_refused_memory_but_must_fit_at_the_start() {
    assert!(run("(drop (memory.grow (i32.const 1000)))", Limits::default()).0.is_ok());
    let tiny = Limits { memory_bytes: PAGE, ..Limits::default() };
    assert_has(&run("", tiny).0.unwrap_err(), "executor/out_of_memory");
}

#[test]
fn tables_and_handles_are_bounded() {
    let table = |entries| {
        let grow = format!("(table.grow $table (ref.null func) (i32.const {entries}))");
        run(&format!("(if {grow} (then unreachable))"), Limits::default()).0
    };
    assert!(table(10_000).is_ok());
    assert!(table(10_001).is_err());
    let hoard = "(loop (drop (call $timer (i64.const 0))) (br 0))";
    assert_has(&run(hoard, Limits::default()).0.unwrap_err(), "executor/trap");
}
