//! `warlock run` and `warlock expand`.

mod archive;
mod canaries;
mod causes;
#[cfg(unix)]
mod process;

use serde_json::json;

use crate::support::Sandbox;

const FAILURE: &str = "test tax::rounds_half_up ... FAILED\n";

/// One failure among `passes` passing tests, and a byte that is not UTF-8.
fn test_log(passes: usize) -> Vec<u8> {
    let mut lines: Vec<String> = (0..passes).map(|n| format!("test tax::case_{n} ... ok\n")).collect();
    lines.insert(passes / 2, FAILURE.to_owned());
    [lines.concat().as_bytes(), b"caf\xe9"].concat()
}

fn shrunk(output: impl AsRef<[u8]>) -> String {
    Sandbox::without_git().warlock_reading(&["run"], output).succeeds().out
}

#[track_caller]
fn handle_in(shrunk: &str) -> &str {
    let last_line = shrunk.lines().last().unwrap();
    last_line.split_once("warlock expand ").unwrap_or_else(|| panic!("no handle in:\n{shrunk}")).1
}

#[test]
fn the_last_line_says_what_was_left_out() {
    let out = shrunk(test_log(3000));
    let last = "warlock left out 3,000 passing lines; for the original (3,002 lines), run: warlock expand";
    assert_eq!(out, format!("{FAILURE}caf\u{FFFD}\n{last} {}\n", handle_in(&out)));
}

#[test]
fn short_output_diffs_searches_and_binary_data_pass_untouched() {
    let lines = |line: fn(usize) -> String| (0..500).map(line).collect::<String>();
    for output in [
        test_log(50),
        format!("\x1b[1mdiff --git a/log b/log\x1b[m\n{}", lines(|n| format!("+step {n} done\n")))
            .into_bytes(),
        lines(|n| format!("\x1b[35mlogs/app\x1b[m:{n}:step {n} done\n")).into_bytes(),
        lines(|n| format!("cases/{n}/input\n")).into_bytes(),
        [b"\0".to_vec(), test_log(500)].concat(),
    ] {
        assert_eq!(Sandbox::without_git().warlock_reading(&["run"], &output).succeeds().bytes, output);
    }
}

#[test]
fn output_is_given_whole_when_the_last_line_would_outweigh_the_saving() {
    let prose: String = ('a'..='z').map(|c| format!("{}\n", c.to_string().repeat(200))).collect();
    let output = format!("{prose}test one ... ok\n\x1b[1mno line end");
    assert_eq!(shrunk(&output), output);
}

#[test]
fn a_log_loses_its_repeats_and_keeps_each_problem_with_the_line_before_it() {
    let line = |n: usize| match n {
        700 => "2031-04-05 10:11:40 INFO GET /cart/700 503 2ms\n".to_owned(),
        1200..1300 => format!("2031-04-05 10:20:{:02} WARN pool is low\n", n % 60),
        1500 => "2031-04-05 10:25:00 ERROR lost job 1500\n  at run (job.js:4:2)\n".to_owned(),
        _ if n.is_multiple_of(2) => format!("2031-04-05 10:00:00 INFO GET /cart/{n} 200 {}ms\n", n % 9),
        _ => format!("2031-04-05 10:00:00 DEBUG cache key {:x}1 stored\n", n * 7919),
    };
    let out = shrunk((0..2000).map(line).collect::<String>());
    for kept in [line(0), line(700), line(1200), line(1499) + &line(1500), line(1999)] {
        assert!(out.contains(&kept), "{kept} is not in:\n{out}");
    }
    assert!(out.lines().count() < 25, "{out}");
}

#[test]
fn large_json_becomes_smaller_json_and_broken_json_loses_no_error() {
    let row = |id: usize| json!({"id": id, "state": if id == 321 { "error: no disk" } else { "up" }});
    let document = format!("{:#}", json!({"hosts": (0..2000).map(row).collect::<Vec<_>>()}));
    let out = shrunk(&document);
    let (summary, last) = out.trim_end().rsplit_once('\n').unwrap();
    let hosts = serde_json::from_str::<serde_json::Value>(summary).unwrap()["hosts"].take();
    assert!(hosts.as_array().unwrap().contains(&row(321)) && out.len() < 600, "{out}");
    assert!(last.starts_with("warlock left out 1,995 JSON items"), "{last}");
    assert!(shrunk(&document[..document.len() - 9]).contains("error: no disk"));
}
