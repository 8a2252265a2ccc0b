//! Reading and printing values.

use fastrand::Rng;
use gamesweep_shared::partizan::{Form, Notation};

use crate::store;
use crate::twins::trees::{assorted, some};

#[test]
fn every_spelling_is_read_and_printed_in_both_notations() {
    for (spellings, braces, short) in [
        ("-1/2;−1/2;{-1|0};-3/6; - 2/4 ", "-1/2", "-1/2"),
        ("0;{|};{ | };*0;{*|*};1-1;{-5|7}", "0", "0"),
        ("*2;∗2;{0,*|*,0};*3+*", "*2", "*2"),
        ("*;∗;*1;{0|0};+-0;-*", "*", "*"),
        ("^;↑;{0|*};-v;{0||0|0};Tiny(0)", "^", "^"),
        ("v*;↓∗;{0|0,*}", "v*", "v*"),
        ("^^;^2;↑↑;⇑;^+^;{0|^*}", "^^", "^^"),
        ("vvv*2;v3*2", "v3*2", "v3*2"),
        ("1*;1+*;1 + *;{1|1};{0,1|1}", "1*", "1*"),
        ("-1^;^-1;-(1v);^ + -1", "-1^", "-1^"),
        ("+-1;±1;{1|-1};+-(1);+-{1};+/-1", "{1|-1}", "+-1"),
        ("1+-1;1±1;{2|0}", "{2|0}", "{2|0}"),
        ("+-1*;+-(1*)", "{1*|-1*}", "+-(1*)"),
        ("+-{2|1}", "{{2|1}|{-1|-2}}", "+-({2|1})"),
        ("Tiny(2);tiny(2);{0||0|-2};-Miny(2)", "{0|{0|-2}}", "Tiny(2)"),
        ("{0||0|-1};Tiny", "{0|{0|-1}}", "Tiny(1)"),
        ("2Miny(1/2);{5/2|2||2}", "{{5/2|2}|2}", "2Miny(1/2)"),
        ("^[2];^ [ 2 ];^+^<2>;{^|*};-v[2]", "{^|*}", "{^|*}"),
        ("^<2>;↑<2>;{0|v*};^[2]-^[1]", "{0|v*}", "{0|v*}"),
        ("v<3>;^[2] - ^[3]", "{{0,^*|0}|0}", "{0,^*|0||0}"),
        ("1/2v[2]*;1 / 2 v[2] *;1/2+*-^[2]", "{1/2|1/2,1/2v*}", "{1/2|1/2,1/2v*}"),
        ("{ 1 * | 0 };{1*|0}", "{1*|0}", "{1*|0}"),
        ("2 Tiny (1);2Tiny", "{2|{2|1}}", "2Tiny(1)"),
        ("{0,*|1}", "1/2", "1/2"),
        ("{3|2||1}", "{{3|2}|1}", "{3|2||1}"),
        ("{4|3||2|||1}", "{{{4|3}|2}|1}", "{{4|3||2}|1}"),
        ("{999999999|}", "1000000000", "1000000000"),
    ] {
        for spelling in spellings.split(';') {
            let mut values = store();
            let value = values.parse(spelling).unwrap();
            let printed =
                [Notation::Braces, Notation::Short].map(|it| values.print(value, it).unwrap());
            assert_eq!(printed, [braces, short], "{spelling}");
        }
    }
}

#[test]
fn all_that_is_printed_reads_back_and_prints_alike_in_another_store() {
    for seed in 0..20 {
        let (mut values, mut random) = (store(), Rng::with_seed(seed));
        let mut pool = assorted(&mut values, &mut random, 80);
        for _ in 0..40 {
            let [one, other] = [0; 2].map(|_| pool[random.usize(..80)]);
            let negative = values.negative(one).unwrap();
            pool.push(values.sum(one, other).unwrap());
            pool.push(values.value(&Form::new(&[one], &[negative])).unwrap());
        }
        for notation in [Notation::Braces, Notation::Short] {
            for &value in &pool {
                let (text, mut fresh) = (values.print(value, notation).unwrap(), store());
                assert_eq!(values.parse(&text), Ok(value), "{text}");
                let read = fresh.parse(&text).unwrap();
                assert_eq!(fresh.print(read, notation).unwrap(), text);

                let form = Form::new(&some(&mut random, &pool, 3), &some(&mut random, &pool, 3));
                let text = values.print_form(&form, notation).unwrap();
                assert_eq!(values.parse(&text).ok(), values.value(&form).ok(), "{text}");
            }
        }
    }
}

#[test]
fn a_refusal_points_at_the_place() {
    for (text, place, cause) in [
        ("{3|2|1}", 4, "second bar"),
        ("1/3", 2, "not a power of two"),
        ("{0|1/0}", 5, "is 0"),
        ("{0,*|1", 0, "never closed"),
        ("{0|{1|", 3, "never closed"),
        ("{0|1}}", 5, "closes nothing"),
        ("{0,1}", 4, "a bar"),
        ("{0,|1}", 3, "a value should be"),
        ("0|1", 1, "no braces"),
        ("↑ 2", 2, "'2'"),
        ("{0 *|1}", 3, "a comma"),
        ("^[0]", 2, "from 1"),
        ("^[2>", 3, "] should be"),
        ("^<>", 2, "a whole number"),
        ("1+^[99999999999]", 2, "1000 deep"),
        ("0.5", 1, "fraction"),
        ("", 0, "ends"),
        ("up", 0, "'u'"),
        ("*1000000000", 0, "*1023"),
        ("1+^1000000000", 2, "1000"),
        ("99999999999999999999999", 0, "2^30"),
        ("{1073741823|}", 11, "2^30"),
        ("{0|1/1073741824}", 2, "denominator"),
    ] {
        let error = store().parse(text).unwrap_err();
        let message = error.to_string();
        assert_eq!(error.place(), place, "{message}");
        let pointer = format!("\n  {text}\n  {}^\nFor example", " ".repeat(place));
        assert!(message.contains(cause) && message.contains(&pointer), "{message}");
    }
}

#[test]
fn no_text_overflows_a_small_stack_or_runs_on() {
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "0" + &close.repeat(depth);
    let switches: String = (0..28).map(|power| format!("+-{}", 1 << power)).collect();
    let check = move || {
        for (open, close) in [("{", "|}"), ("(", ")"), ("Tiny(", ")"), ("+-{", "}"), ("{", "")] {
            let message = store().parse(&nested(open, close, 100_000)).unwrap_err().to_string();
            assert!(message.contains("1000 deep") && message.len() < 500, "{message}");
        }
        assert!(store().parse(&switches).unwrap_err().to_string().contains("30 million"));
        let mut values = store();
        let deep = values.parse(&nested("{9|", "}", 1000)).unwrap();
        let deep = [
            deep,
            values.parse(&nested("{0|", "}", 1000)).unwrap(),
            values.parse("{*1023|v1000}").unwrap(),
        ];
        for (value, notation) in
            deep.into_iter().zip([Notation::Short, Notation::Braces, Notation::Short])
        {
            let text = values.print(value, notation).unwrap();
            assert_eq!(values.parse(&text), Ok(value));
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}

#[test]
fn any_jumble_of_symbols_is_read_or_refused() {
    let (mut values, mut random) = (store(), Rng::with_seed(0));
    let symbols: Vec<_> =
        "{ { } } | | || , 0 1 2 / * ^ v + - +- ( ) Tiny ± \t [ ] < >".split(' ').collect();
    let mut read = 0;
    for _ in 0..100_000 {
        let text: String =
            (0..random.usize(..9)).map(|_| *random.choice(&symbols).unwrap()).collect();
        match values.parse(&text) {
            Ok(_) => read += 1,
            Err(error) => assert!(error.place() <= text.chars().count(), "{error}"),
        }
    }
    assert!(read > 1000);
}
