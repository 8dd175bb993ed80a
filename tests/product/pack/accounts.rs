use super::pack;
use crate::support::Sandbox;

#[test]
fn each_kind_of_noise_is_named_once_with_its_signal() {
    let sandbox = Sandbox::new();
    let kinds = [
        (".env", "KEY=plum\n".to_owned(), ".env", "secret file (its name)"),
        ("logo.png", "\0\0".to_owned(), "logo.png", "binary file (NUL bytes)"),
        (
            "deps.json",
            "{\n\"lockfileVersion\": 3\n}".to_owned(),
            "deps.json",
            "lock file (a lock file's header)",
        ),
        (
            "app.js",
            "function a(){return 1};".repeat(99),
            "app.js",
            "minified file (very long lines of punctuation)",
        ),
        ("env/pyvenv.cfg", "home = /usr\n".to_owned(), "env/", "dependency tree (it holds pyvenv.cfg)"),
        ("node_modules/a/a.js", "stamp\n".to_owned(), "node_modules/", "dependency tree (its name)"),
        ("out/a/A.class", "\0".to_owned(), "out/", "build output (mostly compiled files)"),
        ("tmp/deep/a.py", "stamp\n".to_owned(), "tmp/", "ignored by .gitignore:1 (tmp/)"),
        ("private.py", "stamp\n".to_owned(), "private.py", "ignored by .warlockignore"),
        ("inner/.git/HEAD", "ref: refs/heads/main\n".to_owned(), "inner/", "a repository of its own"),
    ];
    kinds.iter().for_each(|(path, content, ..)| sandbox.write(path, content));
    sandbox.git(&["init", "-q", "inner"]);
    sandbox.write("env/.env", "KEY=plum\n");
    sandbox.write(".gitignore", "tmp/\n");
    sandbox.write(".warlockignore", "private.py\n");
    sandbox.write("src/rwlock.rs", "pub struct Lock;\n");
    sandbox.write("说明.md", "发票总额\n");

    let packed = pack(&sandbox, "stamp", 5000, &[]);
    kinds.iter().for_each(|(_, _, entry, reason)| assert_eq!(packed.reason(entry), *reason));
    assert_eq!(packed.reason(".git/"), "git's own data");
    assert_eq!(packed.paths("excluded").len(), kinds.len() + 1);
    assert_eq!(packed.paths("included"), ["src/rwlock.rs", "说明.md", ".gitignore", ".warlockignore"]);
}

#[cfg(unix)]
#[test]
fn links_pipes_and_odd_names_are_accounted_for() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::with_sample();
    sandbox.write(sandbox.outside().join("private.txt"), "stamp canary\n");
    std::os::unix::fs::symlink("../private.txt", sandbox.path("link")).unwrap();
    assert!(sandbox.command("mkfifo", &["shop/pipe"]).status().unwrap().success());
    std::fs::create_dir(sandbox.path("hollow")).unwrap();
    let is_allowed =
        std::fs::write(sandbox.path(std::ffi::OsStr::from_bytes(b"caf\xe9.py")), "stamp = 1\n").is_ok();

    for flags in [&[][..], &["--no-ignore"]] {
        let packed = pack(&sandbox, "stamp", 5000, flags);
        assert_eq!(packed.paths("excluded"), [".git/", "hollow/", "link", "shop/pipe"]);
        assert_eq!(packed.paths("included").contains(&r"caf\xe9.py"), is_allowed);
        assert!(!packed.text.contains("canary"));
    }
}

#[test]
fn an_ancestors_rules_hold_until_they_are_set_aside() {
    for (sandbox, rules) in [(Sandbox::new(), ".gitignore"), (Sandbox::without_git(), "shop/.gitignore")] {
        sandbox.write(rules, "*.log\ncache/\n");
        for path in ["shop/a.py", "shop/run.log", "shop/cache/b.py", "shop/cache/.env"] {
            sandbox.write(path, "stamp = 1\n");
        }
        assert_eq!(
            pack(&sandbox, "stamp", 2000, &["--path", "shop"]).paths("excluded"),
            ["cache/", "run.log"]
        );
        let packed = pack(&sandbox, "stamp", 2000, &["--path", "shop", "--no-ignore"]);
        assert_eq!(packed.paths("excluded"), ["cache/.env"]);
        assert!(packed.text.contains("## cache/b.py") && packed.text.contains("## run.log"));
    }
}

#[test]
fn its_own_outputs_and_pages_are_never_packed() {
    let sandbox = Sandbox::with_sample();
    sandbox.warlock(&["pact"]).succeeds();
    let args = [
        "pack",
        "--path",
        ".",
        "--task",
        "stamp",
        "--budget",
        "900",
        "--out",
        "p.md",
        "--manifest",
        "p.json",
    ];
    let run = || {
        assert_eq!(sandbox.warlock(&args).succeeds().err, "");
        (sandbox.read("p.md"), sandbox.read("p.json"))
    };
    assert_eq!(run(), run());
    let later = pack(&sandbox, "stamp", 9000, &[]);
    assert_eq!(["p.md", "p.json"].map(|path| later.reason(path)), ["an output of `warlock pack`"; 2]);
    assert_eq!(later.reason("shop/WARLOCK.md"), "a page of warlock's map");
}

#[test]
fn without_a_manifest_the_summary_goes_to_stderr() {
    let sandbox = Sandbox::with_sample();
    let run = sandbox.warlock(&["pack", "--path", "shop", "--task", "stamp", "--budget", "900"]).succeeds();
    assert_eq!(
        run.err,
        format!("used {}/900 tokens, 3 included, 0 excluded\n", run.out.chars().count().div_ceil(4))
    );
    assert!(run.out.contains("| 1 | `mail/stamp.ts` |"), "{}", run.out);
}

#[test]
fn an_empty_directory_gives_an_empty_pack() {
    assert_eq!(pack(&Sandbox::without_git(), "stamp", 900, &[]).text, "");
}
