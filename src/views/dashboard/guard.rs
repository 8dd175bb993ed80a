//! Keeps other sites out: a page on any of them can make the browser call a loopback port.

use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const HEAD_LIMIT: usize = 32 << 10;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";
const REPLY_HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", POLICY),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&request, port) {
        Some(refusal) => refusal.into_response(),
        None => next.run(request).await,
    };
    for (name, value) in REPLY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(request: &Request, port: u16) -> Option<(StatusCode, &'static str)> {
    let values = |name| request.headers().get_all(name).iter().map(|value| value.to_str().unwrap_or(""));
    let is_own = |authority: &str| {
        let (host, named_port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost")) && named_port == port.to_string()
    };
    let headers: usize =
        request.headers().iter().map(|(name, value)| name.as_str().len() + value.len()).sum();
    let from_elsewhere = !values("origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_own))
        // A link may lead to the page, which holds no data.
        || request.uri().path() != "/" && values("sec-fetch-site").any(|site| site.ends_with("-site"));
    if values("host").count() != 1 || !values("host").all(is_own) {
        Some((StatusCode::FORBIDDEN, "Open the address that `warlock ui` printed.\n"))
    } else if from_elsewhere {
        Some((StatusCode::FORBIDDEN, "Only the dashboard's own page may ask for this.\n"))
    } else if headers + request.uri().to_string().len() > HEAD_LIMIT {
        Some((StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "The request is too large.\n"))
    } else if !request.body().is_end_stream() {
        Some((StatusCode::PAYLOAD_TOO_LARGE, "The dashboard takes no request body.\n"))
    } else if ![Method::GET, Method::HEAD].contains(request.method()) {
        Some((StatusCode::METHOD_NOT_ALLOWED, "The dashboard only reads.\n"))
    } else {
        None
    }
}
