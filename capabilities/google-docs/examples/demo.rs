//! A short piece of real work on the emulator, with no Google account: `cargo xtask demo`.

use std::error::Error;

use capsmith::Failure;
use capsmith_native::Host;
use google_docs_emulator::{Emulator, Fault};
use serde_json::{Value, json};

struct Demo {
    google: Emulator,
    host: Host,
    document_id: String,
}

impl Demo {
    fn start() -> Self {
        let google = Emulator::start();
        let host = Host::builder(google_docs::package())
            .isolated()
            .route(google.route())
            .secret("google_runtime_token", "made-up-token")
            .approver(|_tool, _params| true)
            .build();
        Self { document_id: google.create("Launch plan"), google, host }
    }

    /// Calls a tool on the document, and prints the call and what it cost.
    fn call(&self, tool: &str, mut params: Value) -> Result<Value, Failure> {
        let mut shown = params.clone();
        if let Some(markdown) = shown.get_mut("markdown") {
            *markdown = "...".into();
        }
        println!("  {tool} {shown}");
        params["document_id"] = self.document_id.as_str().into();
        self.google.clear_requests();
        let result = self.host.call_json(tool, &params.to_string());
        let totals = self.google.totals();
        println!("    reads: {}, writes applied: {}", totals.reads, totals.writes_applied);
        Ok(result?.parse().expect("a result is JSON"))
    }

    /// Reads as Markdown, and prints it.
    fn show(&self, params: Value) -> Result<Value, Failure> {
        let read = self.call("read_markdown", params)?;
        for line in read["markdown"].as_str().unwrap_or_default().lines() {
            println!("    │ {line}");
        }
        Ok(read)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let demo = Demo::start();
    println!("A Docs emulator is serving a blank document at {}.", demo.google.url());

    println!("\nWrite launch-plan.md as real headings, lists and a table, then read it back:");
    demo.call("write_markdown", json!({"markdown": include_str!("launch-plan.md")}))?;
    demo.show(json!({}))?;

    println!("\nRead one section, change a word, and write it back. Only that word is touched:");
    let status = demo.show(json!({"heading": "Status"}))?;
    let markdown = status["markdown"].as_str().unwrap_or_default().replace("TBD", "Drafted");
    let replace = json!({"mode": "replace", "heading": "Status", "base": status["base"], "markdown": markdown});
    println!("    {}", demo.call("write_markdown", replace)?["changes"]);

    println!("\nAn edit that could mean two places is refused, and says where they are:");
    let vague =
        demo.call("apply_text_edits", json!({"edits": [{"find": "Friday", "replace": "Monday"}]}));
    println!("    {}", vague.err().ok_or("the ambiguous edit went through")?);

    println!("\nA colleague types between our read and our write. Both edits survive:");
    let requests = json!([{"insertText": {"location": {"index": 1}, "text": "Final: "}}]);
    demo.google.inject(Fault::ConcurrentEdit { requests });
    let edits = json!([{"find": "ship on Friday", "replace": "ship on Monday"}]);
    println!(
        "    verified: {}",
        demo.call("apply_text_edits", json!({"edits": edits}))?["verified"]
    );

    println!("\nThe document now:");
    demo.show(json!({}))?;
    Ok(())
}
