//! `--columns`, b-files, and plots as PDF and PNG.

use crate::lab::Lab;

const SWEEP: &str = "run staircase dawson --to 3";

#[test]
fn columns_are_chosen_and_ordered_in_every_format() {
    let lab = Lab::new();
    let chosen = format!("{SWEEP} --columns misere_classes,heap");
    assert_eq!(lab.ok(&format!("{chosen} --format csv")), "misere_classes,heap\n2,1\n2,2\n6,3\n");
    let json = lab.json(&chosen);
    assert_eq!(json["tables"]["steps"][2].to_string(), r#"{"misere_classes":6,"heap":3}"#);
    assert_eq!(
        json["columns"].to_string(),
        r#"{"steps":{"misere_classes":"count","heap":"count"}}"#
    );
    for format in ["table", "latex", "gap"] {
        let text = lab.ok(&format!("{chosen} --format {format}"));
        assert!(text.contains("heap") && !text.contains("grundy"), "{text}");
    }
    assert_eq!(lab.ok("solve cram 3x6 --columns value --format csv"), "value\n4\n");
}

#[test]
fn a_b_file_has_an_index_and_a_term_on_each_line() {
    let lab = Lab::new();
    assert_eq!(lab.ok("run semigroups --genus 3 --format bfile"), "0 1\n1 1\n2 2\n3 4\n");
    assert_eq!(lab.ok(&format!("{SWEEP} --columns heap,grundy --format bfile")), "1 1\n2 1\n3 2\n");
    for (columns, cause) in [("heap,genus", "whole numbers"), ("grundy,heap", "goes from 1 to 1")] {
        let command = format!("{SWEEP} --columns {columns} --format bfile");
        assert_eq!(lab.fails(&command, 2, cause).stdout, "");
    }
}

#[test]
fn wrong_columns_are_refused_before_the_sweep() {
    let lab = Lab::new();
    lab.fails(&format!("{SWEEP} --columns heap,clases"), 2, "try: heap, grundy,");
    lab.fails(&format!("{SWEEP} --format bfile"), 2, "--columns INDEX,TERM");
    lab.fails(&format!("{SWEEP} --columns heap --table steps --table classes"), 2, "one table");
    assert!(!lab.path("gamesweep-store").exists());
}

#[test]
fn a_plot_is_written_as_its_name_says() {
    let lab = Lab::new();
    let written = |command: &str, name: &str| {
        lab.ok(&format!("{command} --plot {name}"));
        String::from_utf8_lossy(&std::fs::read(lab.path(name)).unwrap()).into_owned()
    };
    for command in [SWEEP, "solve form {3|-1}"] {
        let pdf = written(command, "plot.pdf");
        assert!(pdf.starts_with("%PDF-") && pdf.contains("DejaVuSans"), "its text needs a font");
        assert!(written(command, "plot.PNG").contains("PNG\r\n"));
    }
}
