//! Reads text from a file or stdin, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use capsmith::Failure;

/// The path that means standard input.
pub const STDIN: &str = "-";

/// Well above what any host accepts as params; it only keeps an endless source from filling memory.
const MOST_MIB: u64 = 64;

/// The text at `path`, without a byte-order mark and with `\n` line ends.
pub fn read(path: &Path) -> Result<String, Failure> {
    let (name, text) = if path == Path::new(STDIN) {
        ("stdin".to_owned(), decode(io::stdin()))
    } else {
        (path.display().to_string(), File::open(path).and_then(decode))
    };
    text.map_err(|error| Failure::input("unreadable_file", format!("cannot read {name}: {error}")))
}

fn decode(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if source.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes)? as u64 > MOST_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than {MOST_MIB} MiB")));
    }
    if let [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] = bytes[..] {
        return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
    }
    let text = str::from_utf8(&bytes)
        .map_err(|error| io::Error::other(format!("it is not UTF-8 text: {error}")))?;
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n"))
}
