//! Who may ask, and what a browser may do with the answer.

use std::borrow::Cow;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use super::token::Token;

const TOKEN_PAGE: &str = concat!(include_str!("page/start.html"), include_str!("page/token.html"));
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

/// Stands before every route, and before the answer that there is none.
pub async fn admit(State(token): State<Arc<Token>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&request, &token) {
        Some(refusal) => refusal,
        None => {
            // A token in the address becomes a cookie, so that the page's links need not hold it.
            let cookie =
                token_in_address(&request).filter(|it| token.is(it)).map(|_| token.cookie());
            let cookie = cookie.and_then(|it| HeaderValue::try_from(it).ok());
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

fn refusal(request: &Request, token: &Token) -> Option<Response> {
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        let (status, text) = (StatusCode::METHOD_NOT_ALLOWED, "The dashboard only reads.\n");
        Some((status, [(header::ALLOW, "GET, HEAD")], text).into_response())
    } else if is_made_by_another_site(request) {
        Some((StatusCode::FORBIDDEN, "Another site may not load this.\n").into_response())
    } else {
        let is_open = OPEN_PATHS.contains(&request.uri().path()) || carries(request, token);
        (!is_open).then(|| ask_for_the_token(request))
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

fn token_in_address(request: &Request) -> Option<Cow<'_, str>> {
    let mut pairs = form_urlencoded::parse(request.uri().query()?.as_bytes());
    pairs.find_map(|(name, value)| (name == "token").then_some(value))
}

fn carries(request: &Request, token: &Token) -> bool {
    let is_bearer =
        |(scheme, it): (&str, &str)| scheme.eq_ignore_ascii_case("bearer") && token.is(it);
    // As bytes, since another program's cookie in the same header may be anything. The `cookie`
    // crate would save one line here, and add the parsing and formatting of dates to every build.
    let cookies = request.headers().get(header::COOKIE).map(HeaderValue::as_bytes);
    let cookies = String::from_utf8_lossy(cookies.unwrap_or_default());
    let ours = token.cookie_name();
    field(request, "authorization").split_once(' ').is_some_and(is_bearer)
        || token_in_address(request).is_some_and(|it| token.is(&it))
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
