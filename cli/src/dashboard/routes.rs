//! What is served at each path.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use gamesweep_census::Schema;
use gamesweep_proto::access::Access;
use tonic::{Code, Status};

use super::download::download;
use super::previews::{Preview, Previews};
use super::reader::{Reader, blocking};
use super::token::Token;
use super::{guard, metrics, overview};
use crate::client::table_reader::tables_of;
use crate::failure::Failure;

const JSON: &str = "application/json";
const SVG: &str = "image/svg+xml";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const INDEX: &str = concat!(include_str!("page/start.html"), include_str!("page/index.html"));
const FILES: [(&str, &str, &str); 7] = [
    ("/", "text/html; charset=utf-8", INDEX),
    ("/page.css", "text/css; charset=utf-8", include_str!("page/page.css")),
    ("/icon.svg", SVG, include_str!("page/icon.svg")),
    ("/page.js", SCRIPT, include_str!("page/page.js")),
    ("/elements.js", SCRIPT, include_str!("page/elements.js")),
    ("/views.js", SCRIPT, include_str!("page/views.js")),
    ("/wording.js", SCRIPT, include_str!("page/wording.js")),
];

/// What every request may use.
#[derive(Clone)]
struct Site {
    reader: Arc<Reader>,
    previews: Previews,
}

pub async fn router(access: Access, token: Token) -> Result<Router, Failure> {
    let site =
        Site { reader: Arc::new(Reader::dial(access).await?), previews: Previews::default() };
    let file = |router: Router<_>, (path, kind, text): (&str, &'static str, &'static str)| {
        router.route(path, get(move || async move { typed(kind, text) }))
    };
    Ok((FILES.into_iter().fold(Router::new(), file))
        .route("/status.json", get(status))
        .route("/metrics", get(metrics))
        .route("/sweeps/{sweep}/{file}", get(file_of_a_sweep))
        .fallback(async || ErrorPage(Status::not_found("there is no such page")))
        .layer(from_fn_with_state(Arc::new(token), guard::admit))
        .with_state(site))
}

fn typed(kind: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, kind)], body).into_response()
}

async fn status(State(site): State<Site>) -> Result<Response, ErrorPage> {
    Ok(typed(JSON, site.reader.overview().await?.json.clone()))
}

async fn metrics(State(site): State<Site>) -> Result<Response, ErrorPage> {
    let overview = site.reader.overview().await?;
    Ok(typed(metrics::CONTENT_TYPE, blocking(move || metrics::metrics(&overview)).await?))
}

async fn file_of_a_sweep(
    State(Site { reader, previews }): State<Site>,
    Path((name, file)): Path<(String, String)>,
) -> Result<Response, ErrorPage> {
    let overview = reader.overview().await?;
    let sweep = overview.sweep(&name)?;
    let tables = tables_of(sweep)?;
    let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
    let table = tables.iter().map(|table| table.name).find(|&name| name == stem);
    Ok(match (stem, extension, table) {
        ("status", "json", _) => typed(JSON, overview::details(sweep, &tables).to_string()),
        ("plot", "svg", _) => typed(
            SVG,
            previews.get(reader, sweep, Schema::plotted(&tables).name, Preview::Plot).await?,
        ),
        (_, "json", Some(table)) => {
            typed(JSON, previews.get(reader, sweep, table, Preview::Rows).await?)
        }
        (_, "csv", Some(table)) => download(reader, sweep, table).await?,
        _ => {
            let files: String = tables.iter().map(|it| format!(", {}.csv", it.name)).collect();
            Err(Status::not_found(format!("there is no {file:?}; try one of: plot.svg{files}")))?
        }
    })
}

struct ErrorPage(Status);

impl From<Status> for ErrorPage {
    fn from(status: Status) -> Self {
        Self(status)
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let code = match self.0.code() {
            Code::NotFound | Code::InvalidArgument => StatusCode::NOT_FOUND,
            Code::Unavailable | Code::DataLoss => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (code, format!("{}\n", self.0.message())).into_response()
    }
}
