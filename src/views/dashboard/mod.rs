//! The recovery dossier of one repository, served to a browser on this machine.

mod guard;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Mutex;

use crate::base::{Error, Result, Warnings, runtime};
use crate::live::{LiveRepo, Update};
use crate::map::index::Index;
use crate::recover::{self, CaptureOptions, Dossier};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const ASSETS: [(&str, &str, &str); 8] = [
    ("/", "text/html; charset=utf-8", include_str!("../../../assets/dashboard/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../../../assets/dashboard/style.css")),
    ("/icon.svg", "image/svg+xml", include_str!("../../../assets/dashboard/icon.svg")),
    ("/app.js", SCRIPT, include_str!("../../../assets/dashboard/app.js")),
    ("/dom.js", SCRIPT, include_str!("../../../assets/dashboard/dom.js")),
    ("/list.js", SCRIPT, include_str!("../../../assets/dashboard/list.js")),
    ("/records.js", SCRIPT, include_str!("../../../assets/dashboard/records.js")),
    ("/views.js", SCRIPT, include_str!("../../../assets/dashboard/views.js")),
];

pub struct Dashboard {
    listener: TcpListener,
    port: u16,
    subject: Subject,
}

struct Subject {
    live: LiveRepo,
    options: CaptureOptions,
    activity: Arc<Activity>,
}

#[derive(Default)]
struct Activity {
    /// Counts the repository's updates, so that a page can tell when to load again.
    updates: AtomicU64,
    /// Held during a capture, so that many tabs cannot start many at once.
    turn: Mutex<()>,
}

impl Activity {
    fn note(&self, update: &Update) {
        // Without watches every capture causes an update, which must not cause the next capture.
        let is_echo = update.is_polled && !update.edited && self.turn.try_lock().is_err();
        self.updates.fetch_add(u64::from(!is_echo), Ordering::Relaxed);
    }
}

impl Subject {
    fn capture(&self) -> Result<Dossier> {
        let _turn = self.activity.turn.blocking_lock();
        let warnings = Warnings::default();
        let mut dossier =
            Dossier::capture(self.live.index(), &self.live.snapshot(&warnings)?, &self.options)?;
        dossier.add_warnings(warnings.take());
        Ok(dossier)
    }
}

impl Dashboard {
    /// Port 0 takes any free port.
    pub fn bind(index: Index, options: CaptureOptions, port: u16) -> Result<Self> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?.port(), listener))
        });
        let (port, listener) = bound.map_err(|cause| {
            let cause =
                if cause.kind() == ErrorKind::AddrInUse { "it is in use".into() } else { cause.to_string() };
            Error::input(format!("cannot listen on port {port}: {cause}; choose another with --port"))
        })?;
        let activity = Arc::new(Activity::default());
        let told = Arc::clone(&activity);
        let live = LiveRepo::with_subscriber(index, move |update| told.note(&update));
        recover::test_run_files(live.index()).into_iter().for_each(|file| live.follow(file));
        options.test_logs.iter().flat_map(std::path::absolute).for_each(|log| live.follow(log));
        let options = CaptureOptions { awaits_logs: true, ..options };
        Ok(Self { listener, port, subject: Subject { live, options, activity } })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Serves until the process ends.
    pub fn serve(self) -> Result<()> {
        let mut router = Router::new()
            .route("/revision", get(revision))
            .route("/name", get(name))
            .route("/dossier.json", get(|subject| report(subject, "application/json", Dossier::json)))
            .route(
                "/dossier.md",
                get(|subject| report(subject, "text/markdown; charset=utf-8", Dossier::markdown)),
            );
        for (path, media_type, body) in ASSETS {
            router =
                router.route(path, get(move || async move { ([(header::CONTENT_TYPE, media_type)], body) }));
        }
        let router = router
            .fallback(async || (StatusCode::NOT_FOUND, "There is no such page.\n"))
            .layer(axum::middleware::from_fn_with_state(self.port, guard::guard))
            .with_state(Arc::new(self.subject));
        let serve = async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await };
        let served = runtime::block_on(serve)?;
        served.map_err(|cause| Error::incomplete(format!("the dashboard stopped: {cause}; start it again")))
    }
}

async fn revision(State(subject): State<Arc<Subject>>) -> String {
    format!("{}-{}", std::process::id(), subject.activity.updates.load(Ordering::Relaxed))
}

async fn name(State(subject): State<Arc<Subject>>) -> String {
    subject.live.index().repo().root().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

async fn report(
    State(subject): State<Arc<Subject>>,
    media_type: &'static str,
    render: fn(&Dossier) -> String,
) -> Response {
    let capture = tokio::task::spawn_blocking(move || subject.capture().map(|dossier| render(&dossier)));
    match capture.await.unwrap_or_else(|cause| Err(Error::incomplete(cause))) {
        Ok(body) => ([(header::CONTENT_TYPE, media_type)], body).into_response(),
        Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response(),
    }
}
