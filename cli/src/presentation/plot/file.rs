//! `--plot FILE`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use gamesweep_census::Schema;
use tonic::{Code, Status};

use super::conversion::ImageFormat;
use super::page;
use crate::client::session::Client;
use crate::client::table_reader::{Excerpt, TableReader, tables_of};
use crate::failure::Failure;
use crate::files::{draft_beside, why_unwritable};

#[derive(Args)]
pub struct PlotArguments {
    /// Also draw the results, as .svg, .pdf or .png. With submit or resume, it implies --wait
    #[arg(long, global = true, value_name = "FILE")]
    #[arg(help_heading = "Output")]
    plot: Option<PathBuf>,
}

impl PlotArguments {
    pub fn is_wanted(&self) -> bool {
        self.plot.is_some()
    }

    /// Before the sweep, so that hours of work do not end in a mistyped folder.
    pub fn check(&self) -> Result<(), Failure> {
        let Some(path) = &self.plot else { return Ok(()) };
        let cause = if ImageFormat::of(path).is_none() {
            "plots are SVG, PDF or PNG, so name a file such as staircase.pdf".into()
        } else if let Some(cause) = why_unwritable(path) {
            cause
        } else {
            return Ok(());
        };
        Err(Failure::bad_input(format!("cannot plot to {path:?}: {cause}")))
    }

    pub async fn draw(&self, client: &mut Client, sweep: &str) -> Result<(), Failure> {
        if !self.is_wanted() {
            return Ok(());
        }
        // Each read that fails in this way has had one damaged stage set aside, so this ends.
        let excerpt = loop {
            match plotted_table(client, sweep).await {
                Err(status) if status.code() == Code::DataLoss => {}
                outcome => break outcome?,
            }
        };
        self.save(&page::draw(&excerpt))
    }

    pub fn save(&self, svg: &str) -> Result<(), Failure> {
        let Some(path) = &self.plot else { return Ok(()) };
        let image = ImageFormat::of(path).unwrap_or(ImageFormat::Svg).convert(svg);
        let image =
            image.map_err(|error| Failure::failed(format!("cannot draw {path:?}: {error}")))?;
        write(path, &image)
            .map_err(|error| Failure::failed(format!("cannot write {path:?}: {}", error.kind())))
    }
}

async fn plotted_table(client: &mut Client, name: &str) -> Result<Excerpt, Status> {
    let sweeps = client.status(name).await?.sweeps;
    let (Some(sweep), false) = (sweeps.first(), name.is_empty()) else {
        return Err(Status::not_found(format!("there is no sweep {name:?}")));
    };
    TableReader::open(client, &sweep.id, Schema::plotted(&tables_of(sweep)?).name)
        .await?
        .excerpt(page::ROWS)
        .await
}

/// An earlier plot stays until the new one is whole.
fn write(path: &Path, image: &[u8]) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    draft.write_all(image)?;
    draft.persist(path).map(drop).map_err(|error| error.error)
}
