//! Which tools a server offers, and how each is described to a client.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use capsmith::declaration::{Effect, Permission, Tool, Visibility};
use capsmith_native::Host;
use rmcp::model::{self, Implementation, ToolAnnotations};

use crate::{Error, Options, schema};

const MAX_NAME_LENGTH: usize = 64;

pub(crate) struct Catalog {
    pub identity: Implementation,
    pub instructions: String,
    offers: Vec<Arc<Offer>>,
    by_name: HashMap<String, Arc<Offer>>,
}

/// One tool, under its MCP name.
pub(crate) struct Offer {
    pub host: Host,
    name: String,
    index: usize,
    /// Whether the server holds other packages too.
    qualified: bool,
    output: OnceLock<Option<schema::Output>>,
}

impl Catalog {
    pub fn new(hosts: &[Host], options: &Options) -> Result<Self, Error> {
        let offers = select(hosts, options)?;
        let mut by_name = HashMap::new();
        for offer in &offers {
            if offer.name.len() > MAX_NAME_LENGTH {
                return Err(Error::NameTooLong(offer.name.clone()));
            }
            if let Some(other) = by_name.insert(offer.name.clone(), offer.clone()) {
                return Err(Error::NameTaken(other.tool().id.clone(), offer.tool().id.clone()));
            }
        }
        let packages: Vec<_> = hosts.iter().map(Host::declaration).collect();
        let (identity, instructions) = if let [only] = packages[..] {
            let identity = Implementation::new(&only.id, &only.version).with_title(&only.name);
            (identity, only.description.clone())
        } else {
            let lines = packages.iter().map(|one| format!("{}: {}", one.id, one.description));
            let identity = Implementation::new("capsmith", env!("CARGO_PKG_VERSION"));
            (identity, lines.collect::<Vec<_>>().join("\n"))
        };
        Ok(Self { identity, instructions, offers, by_name })
    }

    pub fn find(&self, name: &str) -> Option<&Arc<Offer>> {
        self.by_name.get(name)
    }

    pub fn describe(&self) -> Vec<model::Tool> {
        self.offers.iter().map(|offer| offer.describe()).collect()
    }

    pub fn uses_credentials(&self) -> bool {
        self.offers.iter().any(|offer| !offer.tool().credentials.is_empty())
    }
}

fn select(hosts: &[Host], options: &Options) -> Result<Vec<Arc<Offer>>, Error> {
    let mut offers = Vec::new();
    for host in hosts {
        let indexes = 0..host.declaration().tools.len();
        offers.extend(indexes.map(|index| Arc::new(Offer::new(host, index, hosts.len() > 1))));
    }
    offers.retain(|offer| {
        let tool = offer.tool();
        tool.visibility == Visibility::Model && tool.default_permission != Permission::Deny
    });
    let wanted: Vec<_> = options.tools.iter().map(|name| name.trim()).collect();
    if let Some(name) = wanted.iter().find(|name| !offers.iter().any(|o| o.is_called(name))) {
        let offered = offers.iter().map(|offer| offer.name.clone()).collect();
        return Err(Error::UnknownTool { name: (*name).to_owned(), offered });
    }
    offers.retain(|offer| wanted.is_empty() || wanted.iter().any(|name| offer.is_called(name)));
    offers.retain(|offer| !(options.read_only && offer.tool().writes()));
    if offers.is_empty() { Err(Error::NoTools) } else { Ok(offers) }
}

impl Offer {
    fn new(host: &Host, index: usize, qualified: bool) -> Self {
        let package = host.declaration();
        let mut name = package.tools[index].mcp_name();
        if qualified {
            name = format!("{}__{name}", package.id.replace('.', "_"));
        }
        Self { host: host.clone(), name, index, qualified, output: OnceLock::new() }
    }

    pub fn tool(&self) -> &Tool {
        &self.host.declaration().tools[self.index]
    }

    /// Whether every result goes under [`schema::WRAPPER`], objects too.
    pub fn wraps_results(&self) -> bool {
        self.output().is_some_and(|output| output.wrapped)
    }

    fn output(&self) -> Option<&schema::Output> {
        self.output.get_or_init(|| self.tool().output_schema.as_ref().map(schema::output)).as_ref()
    }

    fn is_called(&self, name: &str) -> bool {
        let tool = self.tool();
        [&self.name, &tool.id, &tool.mcp_name(), &tool.command_name()].iter().any(|n| *n == name)
    }

    fn describe(&self) -> model::Tool {
        let tool = self.tool();
        let prompt = tool.prompt.as_deref().map(str::trim).filter(|page| !page.is_empty());
        let description = prompt.unwrap_or(&tool.description).to_owned();
        let annotations = ToolAnnotations::new()
            .read_only(!tool.writes())
            .destructive(tool.writes() && !tool.hints.additive)
            .idempotent(!tool.writes() || tool.hints.idempotent)
            .open_world(tool.has(Effect::Network));
        let input = Arc::new(schema::input(&tool.input_schema));
        let mut described = model::Tool::new(self.name.clone(), description, input)
            .with_title(self.title())
            .with_annotations(annotations);
        described.output_schema = self.output().map(|output| Arc::new(output.schema.clone()));
        described
    }

    fn title(&self) -> String {
        let mut title = self.tool().command_name().replace('-', " ");
        if let Some(initial) = title.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        if self.qualified { format!("{}: {title}", self.host.declaration().name) } else { title }
    }
}
