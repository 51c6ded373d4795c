//! `login`: the dialogue of a sign-in. The host does the signing in.

use std::path::PathBuf;

use capsmith::Failure;
use capsmith::declaration::{ApiKey, OAuth, Recipe};
use capsmith_native::{Host, Login, OAuthClient, SignIn, SignInOptions};
use serde_json::json;

use super::{grant, prompt};
use crate::{output, source};

#[derive(clap::Args)]
pub struct Options {
    /// Whom to sign in to, if the package knows several
    vendor: Option<String>,
    /// The OAuth client's JSON file, as Google's console downloads it
    #[arg(long, value_name = "FILE")]
    client: Option<PathBuf>,
    /// The loopback port of the OAuth redirect, if the client has a fixed one
    #[arg(long)]
    port: Option<u16>,
    /// Only print the URL to open
    #[arg(long)]
    no_browser: bool,
}

pub fn run(host: &Host, options: Options) -> Result<(), Failure> {
    let Login { vendor, recipe } = choose(host, options.vendor.as_deref())?;
    grant::show_wanted(host);
    let kept = match &recipe {
        Recipe::ApiKey(key) => store_keys(host, key)?,
        Recipe::Oauth2Code(oauth) => {
            finish(start(host, &vendor, oauth, &options)?, options.no_browser)?
        }
        Recipe::DeviceLink { display_name } => {
            let message = format!("only IronClaw can link a device to {display_name}");
            return Err(Failure::operation("unsupported_sign_in", message));
        }
    };
    output::result(&json!({ "signed_in": vendor, "stored_in": kept }).to_string())
}

fn choose(host: &Host, vendor: Option<&str>) -> Result<Login, Failure> {
    let mut logins = host.logins();
    let known: Vec<_> = logins.iter().map(|login| login.vendor.as_str()).collect();
    let message = match &known[..] {
        [] => format!("{} needs no sign-in", host.declaration().id),
        _ => format!("say whom to sign in to: `login {}`", known.join("` or `login ")),
    };
    logins.retain(|login| vendor.is_none_or(|vendor| login.vendor == vendor));
    let only = <[Login; 1]>::try_from(logins);
    only.map(|[login]| login).map_err(|_| Failure::input("unknown_vendor", message))
}

fn explain(instructions: &Option<String>, setup_url: &Option<String>) {
    instructions.iter().chain(setup_url).for_each(|text| output::note(text));
}

fn store_keys(host: &Host, key: &ApiKey) -> Result<String, Failure> {
    explain(&key.instructions, &key.setup_url);
    // Ask for all before storing any, so that giving up leaves the old ones whole.
    let mut answers = Vec::new();
    for field in &key.fields {
        let answer = prompt::ask(&field.label, field.secret)?;
        if answer.is_empty() {
            let message =
                format!("nothing was given for \"{}\", so nothing was stored", field.label);
            return Err(Failure::input("no_answer", message));
        }
        answers.push((&field.handle, answer));
    }
    let mut kept = String::new();
    for (handle, answer) in answers {
        kept = host.store_key(handle, &answer)?.to_string();
    }
    Ok(kept)
}

fn start(host: &Host, vendor: &str, oauth: &OAuth, options: &Options) -> Result<SignIn, Failure> {
    let port = options.port.unwrap_or(0);
    let start = |client| host.start_sign_in(vendor, SignInOptions { client, port });
    let file = options.client.as_deref().map(source::read).transpose()?;
    match start(file.as_deref().map(OAuthClient::from_json).transpose()?) {
        Err(unknown) if unknown.code() == "client_unknown" && prompt::is_interactive() => {
            explain(&oauth.instructions, &oauth.setup_url);
            output::note(
                "Pass your OAuth client's file with `login --client FILE`, or type it in.",
            );
            let id = prompt::ask("Client ID", false)?;
            if id.is_empty() {
                return Err(unknown);
            }
            let secret = prompt::ask("Client secret, if it has one", true)?;
            start(Some(OAuthClient::new(id, (!secret.is_empty()).then_some(secret))))
        }
        started => started,
    }
}

fn finish(sign_in: SignIn, no_browser: bool) -> Result<String, Failure> {
    let url = sign_in.url().to_string();
    output::note(&format!(
        "\nOpen this address to sign in:\n\n{url}\n\n\
         If the browser is on another machine, its last page will not load. \
         Paste that page's address here."
    ));
    // The manifest chose the address, and other schemes start other programs.
    if !no_browser && prompt::is_interactive() && url.starts_with("https://") {
        let _ = open::that_detached(&url);
    }
    let pasting = sign_in.clone();
    std::thread::spawn(move || {
        let lines = std::io::stdin().lines().map_while(Result::ok);
        for line in lines.filter(|line| !line.trim().is_empty()) {
            match pasting.paste(line.trim()) {
                Ok(()) => break,
                Err(wrong) => output::note(wrong.message()),
            }
        }
    });
    Ok(sign_in.wait()?.to_string())
}
