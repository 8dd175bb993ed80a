use super::output;
use super::recover::Subject;
use crate::base::{Exit, Result};
use crate::recover::Dossier;
use crate::views::dashboard::Dashboard;

/// Serve the recovery dossier to a browser on this machine
///
/// The page shows what `warlock recover` finds: next steps, claims with their evidence, and diffs. It
/// listens on 127.0.0.1 only, loads nothing from elsewhere, and changes nothing.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  warlock ui
  warlock ui --port 0 --test-log pytest.log")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = 3333)]
    port: u16,
}

pub fn run(args: Args) -> Result<Exit> {
    let (index, options) = args.subject.open()?;
    // A wrong path should fail here, and not in the browser.
    let headline =
        Dossier::capture(&index, &index.snapshot(&output::warnings())?, &options)?.overview.headline;
    let dashboard = Dashboard::bind(index, options, args.port)?;
    output::note(format!("{headline}\nOpen this address; Ctrl-C stops the server."));
    output::print(dashboard.url() + "\n")?;
    dashboard.serve().map(|()| Exit::Done)
}
