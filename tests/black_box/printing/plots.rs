//! `--plot`.

use std::fs;

use roxmltree::{Document, Node};

use crate::lab::{Lab, rows};

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// The shapes of the group with this title.
fn group<'a>(svg: &'a Document, name: &str) -> Vec<Node<'a, 'a>> {
    let title = svg.descendants().find(|it| it.has_tag_name("title") && it.text() == Some(name));
    title.expect(name).next_siblings().skip(1).filter(Node::is_element).collect()
}

/// Where the axes' labels say that a number lies.
fn label(svg: &Document, anchor: &str, text: &str, coordinate: &str) -> f64 {
    let is_it = |it: &Node| it.attribute("text-anchor") == Some(anchor) && it.text() == Some(text);
    number(svg.descendants().find(is_it).expect(text), coordinate)
}

#[test]
fn the_table_can_be_read_back_from_the_staircase() {
    let lab = Lab::new();
    let table = rows(&lab.ok("run staircase dawson --to 26 --format csv --plot dawson.svg"));
    let text = lab.read("dawson.svg");
    let svg = Document::parse(&text).unwrap();
    let [x10, x20] = ["10", "20"].map(|text| label(&svg, "middle", text, "x"));
    // A label's baseline is a little below its rule.
    let [y10, y100] = ["10", "100"].map(|text| label(&svg, "end", text, "y") - 4.2);
    assert_eq!(table.len(), 26);
    for (heap, row) in (1..).zip(&table) {
        let x = x10 + (x20 - x10) * f64::from(heap - 10) / 10.0;
        for (name, column) in [
            ("normal play", "normal_classes"),
            ("misère closure (3, 2)", "misere_classes"),
            ("misère quotient (no bounds)", "quotient_order"),
        ] {
            let corners = group(&svg, name)[0].attribute("points").unwrap().split([' ', ',']);
            let corners: Vec<f64> = corners.map(|it| it.parse().unwrap()).collect();
            let y = corners.chunks(4).find(|tread| tread[0] < x && x < tread[2]).unwrap()[1];
            let drawn = 10f64.powf(1.0 + (y - y10) / (y100 - y10));
            assert_eq!(drawn.round().to_string(), row[column], "{name} at heap {heap}");
        }
        let covers = |it: &Node| (0.0..number(*it, "width")).contains(&(x - number(*it, "x")));
        assert_eq!(group(&svg, "wild heap").iter().any(covers), row["tame"] == "false", "{heap}");
    }
}

#[test]
fn each_census_is_drawn_with_its_results_inside_the_page() {
    let lab = Lab::new();
    for (sweep, shown) in [
        ("staircase 0.354 --to 1", &["The misère staircase of 0.354"][..]),
        ("nim-values kayles grundy --to 20000", &["0.77", "grundy (a sample of 4,500 heaps)"]),
        ("semigroups --genus 0", &["Numerical semigroups"]),
        ("semigroups --frobenius 20", &["irreducible"]),
        ("semigroups --genus 9 --where type=1", &["How many have type = 1"]),
        ("semigroups --genus 9 --where type=0", &["None has type = 0"]),
        ("semigroups --genus 20", &["37,396", "the golden ratio"]),
        ("sylver --genus 12", &["592", "46", "56"]),
        ("cram 1x2..40 3x6 ..#|...", &["3x6: 4", "1x2: 1"]),
        ("cram-sums 2x3+2x3 3x3+3x4", &["3x3+3x4", "nimber 1"]),
        ("cram-sums 2x2..5 3x3 --components 2..3", &["regions"]),
        ("domineering 2x2..4 3x4 .#|..", &["3x4: -3/2", "2x2: +-1"]),
        ("companies --pool day2", &["How many of 22 values each can tell apart"]),
        ("forms --pool day1", &["12.11%", "1.97"]),
        (
            "recipes nim fibonacci-heap",
            &["17 of 66; fails locality", "0 of 78; every clause holds"],
        ),
    ] {
        lab.ok(&format!("run {sweep} --plot plot.svg"));
        let text = lab.read("plot.svg");
        assert!(!text.contains("NaN") && !text.contains("inf") && !text.contains("not finished"));
        let svg = Document::parse(&text).unwrap();
        for wanted in shown {
            assert!(svg.descendants().any(|it| it.text() == Some(wanted)), "{sweep}: {wanted}");
        }
        for (coordinate, size) in
            [("x", "width"), ("y", "height"), ("cx", "width"), ("cy", "height")]
        {
            let page = 0.0..number(svg.root_element(), size);
            let mut placed = svg.descendants().filter(|it| it.has_attribute(coordinate));
            assert_eq!(placed.find(|&it| !page.contains(&number(it, coordinate))), None, "{sweep}");
        }
    }
}

#[test]
fn every_command_that_prints_a_sweep_draws_the_same_plot() {
    let lab = Lab::new();
    let plot = |name: &str| lab.read(name);
    let sweep = "staircase kayles --to 6 --label six";
    lab.ok(&format!("submit {sweep}"));
    lab.ok("results six --plot empty.svg");
    assert!(plot("empty.svg").contains("No rows are finished yet."));
    let tables = lab.ok("resume six --plot resume.svg");
    assert_eq!(lab.ok(&format!("run {sweep}")), tables);
    assert_eq!(lab.ok(&format!("submit {sweep} --store other --plot submit.svg")), tables);
    lab.ok("results six --table classes --format csv --plot \"with space.SVG\"");
    assert!(plot("resume.svg").contains("Kayles"));
    assert_eq!(plot("submit.svg"), plot("resume.svg"));
    assert_eq!(plot("with space.SVG"), plot("resume.svg"));
}

#[test]
fn a_sweep_that_is_damaged_or_out_of_memory_is_drawn_as_far_as_it_goes() {
    let lab = Lab::new();
    let plot = || lab.read("plot.svg");
    let run = "run staircase dawson --to 14 --label it --plot plot.svg";
    lab.ok(run);
    let whole = plot();
    for file in lab.files("gamesweep-store/stages") {
        let mut bytes = fs::read(&file).unwrap();
        bytes["gamesweep stage 1\n".len()] ^= 1;
        fs::write(file, bytes).unwrap();
    }
    lab.ok("results it --plot plot.svg");
    assert!(plot().contains("No rows are finished yet."));
    lab.ok(run);
    assert_eq!(plot(), whole);

    lab.fails("run staircase dawson --to 80 --memory 8M --plot plot.svg", 3, "--memory");
    assert!(plot().contains("The sweep is not finished.") && plot().contains("<polyline"));
}

#[test]
fn a_plot_that_could_not_be_written_is_refused_before_the_sweep() {
    let lab = Lab::new();
    fs::create_dir(lab.path("folder.svg")).unwrap();
    for (file, cause) in [
        ("plot.gif", "plots are SVG, PDF or PNG"),
        ("folder.svg", "it is a folder"),
        ("missing/plot.svg", "no file can be made in \"missing\""),
    ] {
        lab.fails(&format!("run staircase dawson --to 4 --plot {file}"), 2, cause);
    }
    lab.fails("resume --plot plot.svg", 2, "one sweep");
    assert!(!lab.path("gamesweep-store").exists());
}
