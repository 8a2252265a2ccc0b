//! Who may ask, and what a browser may do with the answer.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use super::token::Token;

const TOKEN_PAGE: &str = include_str!("page/token.html");
/// What the page that asks for the token needs. They hold nothing of the store.
const OPEN_PATHS: [&str; 2] = ["/page.css", "/icon.svg"];

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

pub enum Guard {
    /// Anybody on this machine may read. It holds the host that `--dashboard` named.
    Loopback(String),
    Token(Token),
}

/// Stands before every route, and before the answer that there is none.
pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(refusal) => refusal,
        None => {
            let cookie = guard.cookie(&request).and_then(|it| HeaderValue::try_from(it).ok());
            let mut response = next.run(request).await;
            response.headers_mut().extend(cookie.map(|cookie| (header::SET_COOKIE, cookie)));
            response
        }
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

impl Guard {
    fn refusal(&self, request: &Request) -> Option<Response> {
        let forbid = |text| Some((StatusCode::FORBIDDEN, text).into_response());
        match self {
            _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
                let (status, text) =
                    (StatusCode::METHOD_NOT_ALLOWED, "The dashboard only reads.\n");
                Some((status, [(header::ALLOW, "GET, HEAD")], text).into_response())
            }
            _ if is_made_by_another_site(request) => forbid("Another site may not load this.\n"),
            Self::Loopback(name) if !names_this_machine(field(request, "host"), name) => forbid(
                "With no token, the dashboard answers only as localhost. To reach it by another \
                 name, start it with --require-token.\n",
            ),
            Self::Token(token)
                if !OPEN_PATHS.contains(&request.uri().path()) && !carries(request, token) =>
            {
                Some(ask_for_the_token(request))
            }
            _ => None,
        }
    }

    /// A token in the address becomes a cookie, so that the page's links need not hold it.
    fn cookie(&self, request: &Request) -> Option<String> {
        let Self::Token(token) = self else { return None };
        token_in_address(request).is_some_and(|it| token.is(it)).then(|| token.cookie())
    }
}

fn field<'a>(request: &'a Request, name: &str) -> &'a str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Another site could not read the answer, but could keep the coordinator busy. It may link here.
fn is_made_by_another_site(request: &Request) -> bool {
    matches!(field(request, "sec-fetch-site"), "cross-site" | "same-site")
        && field(request, "sec-fetch-dest") != "document"
}

/// A site that points its own name at loopback still has to send that name. The port is free,
/// since a tunnel changes it.
fn names_this_machine(host: &str, own_name: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let host = authority.host().trim_matches(['[', ']']);
    host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
        || ["localhost", own_name].iter().any(|name| host.eq_ignore_ascii_case(name))
}

/// A token needs no decoding, but the spaces that were pasted around it arrive as `+`.
fn token_in_address(request: &Request) -> Option<&str> {
    let value = request.uri().query()?.split('&').find_map(|pair| pair.strip_prefix("token="))?;
    Some(value.trim_matches('+'))
}

fn carries(request: &Request, token: &Token) -> bool {
    let is_bearer =
        |(scheme, it): (&str, &str)| scheme.eq_ignore_ascii_case("bearer") && token.is(it);
    // As bytes, since another program's cookie in the same header may be anything.
    let cookies = request.headers().get(header::COOKIE).map(HeaderValue::as_bytes);
    let cookies = String::from_utf8_lossy(cookies.unwrap_or_default());
    let ours = token.cookie_name();
    field(request, "authorization").split_once(' ').is_some_and(is_bearer)
        || token_in_address(request).is_some_and(|it| token.is(it))
        || (cookies.split(';').filter_map(|cookie| cookie.trim().split_once('=')))
            .any(|(name, it)| name == ours && token.is(it))
}

fn ask_for_the_token(request: &Request) -> Response {
    let (code, head) = (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")]);
    if request.uri().path() != "/" {
        let text = "Send the token from the store's file dashboard-token, as ?token=TOKEN or as \
                    \"Authorization: Bearer TOKEN\".\n";
        return (code, head, text).into_response();
    }
    let verdict = if token_in_address(request).is_some() { "That is not the token." } else { "" };
    (code, head, Html(TOKEN_PAGE.replace("{verdict}", verdict))).into_response()
}

#[test]
fn only_names_that_no_site_can_own_are_this_machine() {
    for host in ["localhost", "LocalHost:9", "127.0.0.1:8080", "127.0.1.1", "[::1]:80", "lab7:80"] {
        assert!(names_this_machine(host, "lab7"), "{host}");
    }
    for host in ["", "example.org", "localhost.example.org", "127.0.0.1.example.org:80", "a b"] {
        assert!(!names_this_machine(host, "lab7"), "{host}");
    }
}
