//! What is served at each path.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use gamesweep_proto::access::Access;
use tonic::{Code, Status};

use super::allowance::Allowance;
use super::download::{Downloads, download};
use super::guard;
use super::overview::{self, Lookout};
use super::previews::{Form, Previews, preview};
use super::token::Token;
use super::{aside, metrics};
use crate::client::session::Client;
use crate::client::table_reader::tables_of;
use crate::failure::Failure;

const JSON: &str = "application/json";
const SVG: &str = "image/svg+xml";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 7] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/page.css", "text/css; charset=utf-8", include_str!("page/page.css")),
    ("/icon.svg", SVG, include_str!("page/icon.svg")),
    ("/page.js", SCRIPT, include_str!("page/page.js")),
    ("/elements.js", SCRIPT, include_str!("page/elements.js")),
    ("/views.js", SCRIPT, include_str!("page/views.js")),
    ("/wording.js", SCRIPT, include_str!("page/wording.js")),
];

/// What every request may use.
pub struct Site {
    reader: Access,
    pub lookout: Lookout,
    pub allowance: Allowance,
    pub previews: Previews,
    pub downloads: Downloads,
}

impl Site {
    pub async fn new(reader: Access) -> Result<Self, Failure> {
        Ok(Self {
            lookout: Lookout::new(Client::dial(reader.clone()).await?),
            reader,
            allowance: Allowance::new(),
            previews: Previews::default(),
            downloads: Downloads::new(),
        })
    }

    /// Each table gets a connection, since one that is read slowly would fill a shared window.
    pub async fn dial(&self) -> Result<Client, Status> {
        Client::dial(self.reader.clone())
            .await
            .map_err(|failure| Status::unavailable(failure.message))
    }
}

pub fn router(site: Arc<Site>, token: Token) -> Router {
    let file = |router: Router<_>, (path, kind, text): (&str, &'static str, &'static str)| {
        router.route(path, get(move || async move { typed(kind, text) }))
    };
    (FILES.into_iter().fold(Router::new(), file))
        .route("/status.json", get(status))
        .route("/metrics", get(metrics))
        .route("/sweeps/{sweep}/{file}", get(file_of_a_sweep))
        .fallback(async || Refusal(Status::not_found("there is no such page")))
        .layer(from_fn_with_state(Arc::new(token), guard::admit))
        .with_state(site)
}

fn typed(kind: &'static str, body: impl IntoResponse) -> Response {
    ([(header::CONTENT_TYPE, kind)], body).into_response()
}

async fn status(State(site): State<Arc<Site>>) -> Result<Response, Refusal> {
    Ok(typed(JSON, site.lookout.overview().await?.json.clone()))
}

async fn metrics(State(site): State<Arc<Site>>) -> Result<Response, Refusal> {
    let overview = site.lookout.overview().await?;
    Ok(typed(metrics::CONTENT_TYPE, aside(move || metrics::metrics(&overview)).await?))
}

async fn file_of_a_sweep(
    State(site): State<Arc<Site>>,
    Path((name, file)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    let overview = site.lookout.overview().await?;
    let sweep = overview.sweep(&name)?;
    let tables = tables_of(sweep)?;
    let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
    let table = tables.iter().map(|table| table.name).find(|&name| name == stem);
    Ok(match (stem, extension, table) {
        ("status", "json", _) => typed(JSON, overview::details(sweep, &tables).to_string()),
        ("plot", "svg", _) => typed(SVG, preview(site, sweep, tables[0].name, Form::Plot).await?),
        (_, "json", Some(table)) => typed(JSON, preview(site, sweep, table, Form::Rows).await?),
        (_, "csv", Some(table)) => download(site, sweep, table).await?,
        _ => {
            let files: String = tables.iter().map(|it| format!(", {}.csv", it.name)).collect();
            Err(Status::not_found(format!("there is no {file:?}; try one of: plot.svg{files}")))?
        }
    })
}

struct Refusal(Status);

impl From<Status> for Refusal {
    fn from(status: Status) -> Self {
        Self(status)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let code = match self.0.code() {
            Code::NotFound | Code::InvalidArgument => StatusCode::NOT_FOUND,
            Code::Unavailable | Code::DataLoss => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (code, format!("{}\n", self.0.message())).into_response()
    }
}
