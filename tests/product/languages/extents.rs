//! Where a symbol ends, whatever its strings hold and however its file was saved.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[track_caller]
fn shown(path: &str, content: impl AsRef<[u8]>, name: &str) -> Value {
    let sandbox = Sandbox::without_git();
    sandbox.write(path, content);
    sandbox.warlock(&["show", "--json", &format!("{path}#{name}")]).succeeds().json()
}

#[test]
fn a_string_of_many_lines_does_not_end_its_function() {
    for (path, before, function) in [
        ("a.php", "<?php\n", "function report() {\n  return <<<SQL\nSELECT '/*'\n}\nSQL;\n}\n"),
        ("a.sh", "", "report() {\n  cat <<END\n}\nfunction next {\nEND\n  return 1\n}\n"),
        ("a.kt", "", "fun report(): String {\n  return \"\"\"\n}\nfun next() {\n\"\"\"\n}\n"),
        ("a.swift", "", "func report() -> String {\n  #\"\"\"\n}\n\"\"\"#\n}\n"),
        ("a.lua", "", "function report()\n  return [==[\nend\n]==]\nend\n"),
        ("a.ps1", "", "function report {\n$text = @\"\n}\nfunction next {\n\"@\n'C:\\'\n}\n"),
        ("a.pl", "", "sub report {\n  print <<~'END';\n}\nEND\n}\n"),
        ("b.pl", "", "sub report {\n  return q{\nsub next {\n}} =~ /\\{/;\n}\n"),
        ("b.ps1", "", "function report\n{\n@'\n}\n'@\n\"a $(\"}\") b\"\n}\n"),
        ("a.zig", "", "pub fn report() void {\n    _ =\n        \\\\}\n    ;\n}\n"),
        (
            "pg.sql",
            "",
            "CREATE FUNCTION \"shop\".\"report\"() RETURNS int AS $f$\nBEGIN\nRETURN 1;\nEND;\n$f$ LANGUAGE plpgsql;\n",
        ),
        ("ms.sql", "GO\n", "CREATE PROC [shop].[report]\nAS\nSELECT 'a;\nGO\n';\nSELECT 2;\n"),
        ("my.sql", "DELIMITER //\n", "CREATE PROCEDURE `shop`.`report`()\nBEGIN\nSELECT 'it\\'s';\nEND //\n"),
    ] {
        let after = if path == "ms.sql" { "GO\n" } else { "\n" };
        let shown = shown(path, format!("{before}{function}{after}"), "report");
        assert_eq!((&shown["text"], &shown["remarks"]), (&json!(function), &json!([])), "{path}");
    }
}

#[test]
fn an_end_that_is_a_guess_is_called_one() {
    for (path, content) in [
        ("a.nim", "proc report() =\n  echo 1\n"),
        ("a.sql", "CREATE PROCEDURE report AS\nSELECT 1;\nCREATE PROCEDURE other AS\nSELECT 2;\n"),
        ("a.kt", "fun report() {\n  print(1)\n"),
    ] {
        let remarks = shown(path, content, "report")["remarks"].to_string();
        assert!(remarks.contains("its end is a guess"), "{path}: {remarks}");
    }
}

#[test]
fn a_file_that_ends_inside_an_annotation_is_read() {
    assert_eq!(shown("a.kt", "class Till\n@Inj", "Till")["kind"], "class");
}

#[test]
fn a_legacy_encoding_loses_no_function_and_is_named() {
    // In Shift-JIS the comment's last byte is a backslash, which would join the next line to it.
    let source = "// 運転の速さを外から変えるための機能\nint set_speed(int rpm) { return rpm; }\n";
    let shown = shown("motor.c", encoding_rs::SHIFT_JIS.encode(source).0, "set_speed");
    assert_eq!(shown["text"], source);
    assert_eq!(shown["remarks"], json!(["not UTF-8; read as Shift_JIS, which is a guess"]));
}
