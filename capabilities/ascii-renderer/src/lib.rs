//! Draws a cat, a dog or a robot in ASCII: the smallest capsmith package.

mod generated;

use capsmith::{Failure, Log, capability};

pub use generated::*;

const CAT: &str = r"  /\___/\
 ( o   o )
 (  =^=  )  _
  )     (  ( )
 (  | |  )_/ /
  (_|_|_)___/";

const DOG: &str = r"   .-----.
 /| o   o |\
(_|  (_)  |_)
   \ \_/ /    ,
   /  U  \___//
  (_|___|_)__)";

const ROBOT: &str = r"      o
   .--|--.
  [| 0 0 |]
   | ### |
 o-+-----+-o
   |_| |_|";

#[capability]
fn draw(input: DrawInput, log: Log) -> Result<DrawOutput, Failure> {
    let wanted = input.subject.unwrap_or_default().trim().to_ascii_lowercase();
    let (subject, art) = match wanted.as_str() {
        "cat" => (Subject::Cat, CAT),
        "dog" => (Subject::Dog, DOG),
        _ => (Subject::Robot, ROBOT),
    };
    log.info(&format!("drew a {}", subject.as_str()));
    Ok(DrawOutput { subject, art: art.to_owned() })
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use capsmith::{Effects, Level, http};

    use super::*;

    #[derive(Default)]
    struct Lines(RefCell<Vec<(Level, String)>>);

    impl Effects for Lines {
        fn send(&self, _: http::Request) -> Result<http::Response, Failure> {
            unreachable!("drawing needs no network")
        }

        fn log(&self, level: Level, message: &str) {
            self.0.borrow_mut().push((level, message.to_owned()));
        }
    }

    #[test]
    fn it_logs_what_it_drew() {
        let lines = Lines::default();
        draw(DrawInput::default(), Log::new(&lines)).unwrap();
        assert_eq!(lines.0.into_inner(), [(Level::Info, "drew a robot".to_owned())]);
    }
}
