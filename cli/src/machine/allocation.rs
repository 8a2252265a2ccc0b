//! The part of a machine that Slurm has given to this process.

/// Those that [`Allocation`] reads. A job passes them on to the jobs that it submits.
pub const SLURM_VARIABLES: [&str; 5] = [
    "SLURM_CPUS_ON_NODE",
    "SLURM_CPUS_PER_TASK",
    "SLURM_MEM_PER_CPU",
    "SLURM_MEM_PER_NODE",
    "SLURM_STEP_TASKS_PER_NODE",
];

/// What Slurm has allocated on this node. Many clusters do not enforce it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    pub cores: Option<u64>,
    pub memory: Option<u64>,
}

impl Allocation {
    pub fn of_this_process() -> Self {
        Self::from_variables(|name| std::env::var(name).ok())
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        // A memory of 0 means all of the node's.
        let number = |name| variable(name)?.parse::<u64>().ok().filter(|&number| number > 0);
        // Under srun, several tasks share the node's part. The variable reads like `2(x3),1`.
        let tasks = variable("SLURM_STEP_TASKS_PER_NODE").unwrap_or_default();
        let tasks = tasks.split(',').filter_map(|it| it.split('(').next()?.parse::<u64>().ok());
        let tasks = tasks.max().unwrap_or(1).max(1);
        let share = |name| Some((number(name)? / tasks).max(1));
        let cores = number("SLURM_CPUS_PER_TASK").or_else(|| share("SLURM_CPUS_ON_NODE"));
        let mebibytes = share("SLURM_MEM_PER_NODE")
            .or_else(|| Some(number("SLURM_MEM_PER_CPU")?.saturating_mul(cores?)));
        Self { cores, memory: mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allocation_is_read_however_it_was_asked_for() {
        for (variables, cores, mebibytes) in [
            ("", None, None),
            ("CPUS_ON_NODE=4 CPUS_PER_TASK=3 MEM_PER_NODE=500", Some(3), Some(500)),
            ("CPUS_ON_NODE=4 MEM_PER_CPU=100", Some(4), Some(400)),
            ("CPUS_ON_NODE=64 MEM_PER_NODE=0", Some(64), None),
            ("CPUS_ON_NODE=8 MEM_PER_NODE=800 STEP_TASKS_PER_NODE=4(x2),3", Some(2), Some(200)),
            ("CPUS_PER_TASK=many MEM_PER_CPU=100", None, None),
        ] {
            let variable = |name: &str| {
                let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                pairs.find(|(key, _)| name == format!("SLURM_{key}")).map(|(_, it)| it.into())
            };
            let expected = Allocation { cores, memory: mebibytes.map(|it: u64| it << 20) };
            assert_eq!(Allocation::from_variables(variable), expected, "{variables}");
        }
    }
}
