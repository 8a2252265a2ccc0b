//! `launch`: starting workers on other machines, through ssh or Slurm.

mod access;
mod binary;
mod here;
mod hosts;
mod login;
mod shell;
mod slurm;
mod ssh;

use clap::Subcommand;

use crate::failure::Failure;

#[derive(Subcommand)]
pub enum LaunchArguments {
    /// Start a worker on each host, or leave or upgrade the one that is there
    #[command(after_help = "\
Examples:
  gamesweep launch ssh 'lab[01-12]' me@server
  gamesweep launch ssh --hosts lab.txt --tunnel --watch
  gamesweep launch ssh --hosts lab.txt --stop")]
    Ssh(ssh::SshArguments),
    /// Submit a job array of workers, and print its id
    #[command(after_help = "\
Example:
  gamesweep launch slurm --jobs 20 -- --cpus-per-task 8 --mem 16G --time 4:00:00")]
    Slurm(slurm::SlurmArguments),
    /// Internal: what `launch ssh` runs on a host
    #[command(hide = true)]
    Here,
}

pub async fn launch(arguments: LaunchArguments) -> Result<(), Failure> {
    match arguments {
        LaunchArguments::Ssh(arguments) => ssh::launch(arguments).await,
        LaunchArguments::Slurm(arguments) => slurm::launch(arguments).await,
        LaunchArguments::Here => here::carry_out_order().await,
    }
}
